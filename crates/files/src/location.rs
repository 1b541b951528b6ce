//! Finds the repository that a path belongs to.

use std::io;
use std::path::{Path, PathBuf};

use apex_model::{Availability, Gap, Reason};

use crate::git::Git;
use crate::ignores::is_disowned;

#[derive(Clone)]
pub struct Location {
    /// The git root, a bare repository, or the scanned folder where there is no git.
    pub root: PathBuf,
    /// The scanned folder, from the root.
    pub folder: String,
    pub git: Availability<Git>,
    /// Whether files come from the commit, and not from the work tree.
    pub reads_commit: bool,
    /// The revision that was asked for, in place of HEAD.
    revision: Option<String>,
}

impl Location {
    pub fn find(scanned: &Path) -> io::Result<Self> {
        let scanned = dunce::canonicalize(scanned)?;
        if !scanned.is_dir() {
            return Err(io::Error::other("it is a file, and apex scans folders"));
        }
        // The root is where `.git` is. `core.worktree` could name any folder, so it is not asked.
        let root = scanned.ancestors().find(|folder| folder.join(".git").exists());
        if root != Some(&scanned) && is_git_directory(&scanned) {
            return Ok(Self {
                git: Git::open(&scanned),
                root: scanned,
                folder: String::new(),
                reads_commit: true,
                revision: None,
            });
        }
        let Some(root) = root else { return Ok(Self::without_git(scanned, "the folder is not in a git work tree")) };
        let (folder, git) = (Self::below(root, &scanned).unwrap_or_default(), Git::open(root));
        // A home folder that is a repository of dotfiles ignores every project in it.
        if !folder.is_empty() && git.as_ref().is_ok_and(|git| is_disowned(root, &folder, git)) {
            return Ok(Self::without_git(scanned, "the repository around the folder ignores it"));
        }
        Ok(Self { root: root.to_owned(), folder, git, reads_commit: false, revision: None })
    }

    fn without_git(root: PathBuf, why: &str) -> Self {
        let git = Err(Gap::new(Reason::NoGit, why));
        Self { root, folder: String::new(), git, reads_commit: false, revision: None }
    }

    /// The same place as it was in another commit.
    pub fn at(self, revision: &str) -> Result<Self, String> {
        let git = self.git.map_err(|gap| gap.detail)?;
        let git = git.at(revision).ok_or_else(|| format!("`{revision}` names no commit in this repository"))?;
        Ok(Self { git: Ok(git), reads_commit: true, revision: Some(revision.to_owned()), ..self })
    }

    /// The same place as it is now: HEAD, or a branch that was asked for, may have moved.
    pub fn again(&self) -> io::Result<Self> {
        let found = Self::find(&self.root.join(&self.folder))?;
        match &self.revision {
            Some(revision) => found.at(revision).map_err(io::Error::other),
            None => Ok(found),
        }
    }

    /// `absolute` as a repository path, when it is inside the repository.
    pub fn relative(&self, absolute: &Path) -> Option<String> {
        Self::below(&self.root, dunce::simplified(absolute))
    }

    fn below(root: &Path, absolute: &Path) -> Option<String> {
        let parts: Vec<_> = absolute.strip_prefix(root).ok()?.iter().map(|part| part.to_string_lossy()).collect();
        Some(parts.join("/"))
    }

    /// `owner/name` from the remote, else the folder's name.
    pub fn name(&self) -> String {
        if let Some(remote) = self.git.as_ref().ok().and_then(Git::remote) {
            return remote.path;
        }
        let name = self.root.iter().rfind(|name| *name != ".git").unwrap_or_default().to_string_lossy();
        name.strip_suffix(".git").unwrap_or(&name).to_owned()
    }
}

fn is_git_directory(folder: &Path) -> bool {
    folder.join("HEAD").is_file() && folder.join("objects").is_dir() && folder.join("refs").is_dir()
}
