//! Finds the repository that a path belongs to.

use std::io;
use std::path::{Component, Path, PathBuf};

use apex_model::{Availability, Gap, Reason};

use crate::git::{Git, ObjectId};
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
    /// Where the files are, when `git` stands at the commit on which a change builds.
    pub(crate) changed: Option<Changed>,
}

/// The files of a change.
#[derive(Clone)]
pub enum Changed {
    WorkTree,
    /// Those of git's index, or of the index in this file.
    Staged(Option<PathBuf>),
    Commit(ObjectId),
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
                changed: None,
            });
        }
        let Some(root) = root else { return Ok(Self::without_git(scanned, "the folder is not in a git work tree")) };
        let (folder, git) = (Self::below(root, &scanned).unwrap_or_default(), Git::open(root));
        // A home folder that is a repository of dotfiles ignores every project in it.
        if !folder.is_empty() && git.as_ref().is_ok_and(|git| is_disowned(root, &folder, git)) {
            return Ok(Self::without_git(scanned, "the repository around the folder ignores it"));
        }
        Ok(Self { root: root.to_owned(), folder, git, reads_commit: false, revision: None, changed: None })
    }

    fn without_git(root: PathBuf, why: &str) -> Self {
        let git = Err(Gap::new(Reason::NoGit, why));
        Self { root, folder: String::new(), git, reads_commit: false, revision: None, changed: None }
    }

    /// The same place as it was in another commit.
    pub fn at(self, revision: &str) -> Result<Self, String> {
        let git = self.git.map_err(|gap| gap.detail)?;
        let git = git.at(revision).ok_or_else(|| format!("`{revision}` names no commit in this repository"))?;
        Ok(Self { git: Ok(git), reads_commit: true, revision: Some(revision.to_owned()), ..self })
    }

    /// The files of a change, seen from the commit on which it builds: all that differs counts as uncommitted.
    pub fn with_change(self, base: Option<ObjectId>, changed: Changed) -> Self {
        let reads_commit = !matches!(changed, Changed::WorkTree);
        Self { git: self.git.map(|git| git.at_commit(base)), reads_commit, changed: Some(changed), ..self }
    }

    /// The commit on which a change builds.
    pub fn before_change(&self) -> Self {
        // The change may have made the folder.
        Self { folder: String::new(), reads_commit: true, changed: None, ..self.clone() }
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

    /// Like [`Self::relative`], for a path that may hold links and `..`, and whose end need not exist.
    pub fn path_of(&self, absolute: &Path) -> Option<String> {
        let (real, rest) = absolute
            .ancestors()
            .find_map(|start| Some((dunce::canonicalize(start).ok()?, absolute.strip_prefix(start).ok()?)))?;
        let is_plain = rest.components().all(|part| matches!(part, Component::Normal(_)));
        self.relative(&real.join(rest)).filter(|_| is_plain)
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
