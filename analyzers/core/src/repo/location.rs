//! Finds the repository that a path belongs to.

use std::io;
use std::path::{Path, PathBuf};

use crate::analyzer::Availability;
use crate::git::Git;
use crate::model::{Gap, Reason};

pub struct Location {
    /// The git root, or the scanned folder where there is no git.
    pub root: PathBuf,
    /// The scanned folder, from the root.
    pub folder: String,
    pub git: Availability<Git>,
}

impl Location {
    pub fn find(scanned: &Path) -> io::Result<Self> {
        let scanned = scanned.canonicalize()?;
        if !scanned.is_dir() {
            return Err(io::Error::other("it is a file, and apex scans folders"));
        }
        // The root is where `.git` is. `core.worktree` could name any folder, so it is not asked.
        let Some(root) = scanned.ancestors().find(|folder| folder.join(".git").exists()) else {
            let gap = Gap::new(Reason::NoGit, "the folder is not in a git work tree");
            return Ok(Self { root: scanned, folder: String::new(), git: Err(gap) });
        };
        let folder = Self::below(root, &scanned).unwrap_or_default();
        Ok(Self { root: root.to_owned(), folder, git: Git::open(root) })
    }

    /// `absolute` as a repository path, when it is inside the repository.
    pub fn relative(&self, absolute: &Path) -> Option<String> {
        Self::below(&self.root, absolute)
    }

    fn below(root: &Path, absolute: &Path) -> Option<String> {
        let parts: Vec<_> = absolute.strip_prefix(root).ok()?.iter().map(|part| part.to_string_lossy()).collect();
        Some(parts.join("/"))
    }

    /// `owner/name` from the remote, else the folder's name.
    pub fn name(&self) -> String {
        match self.git.as_ref().ok().and_then(Git::remote) {
            Some(remote) => remote.path,
            None => self.root.file_name().map_or_else(|| "/".to_owned(), |name| name.to_string_lossy().into_owned()),
        }
    }
}
