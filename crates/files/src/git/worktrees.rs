//! The work trees that share one repository.

use std::path::{Path, PathBuf};

use super::repository::Git;

impl Git {
    /// The main work tree and the linked ones, including those that were deleted but not yet pruned.
    pub fn work_trees(&self) -> Vec<PathBuf> {
        let repository = self.local();
        let Ok(common) = repository.common_dir().canonicalize() else { return Vec::new() };
        // What `.git` says about a folder is believed only if that folder's own `.git` agrees.
        let points_back = |folder: &Path| {
            let theirs = Self::open(folder).ok().and_then(|git| git.local().common_dir().canonicalize().ok());
            theirs.is_some_and(|theirs| theirs == common)
        };
        let linked = repository.worktrees().unwrap_or_default();
        (linked.iter().filter_map(|tree| tree.base().ok()))
            .chain(common.parent().filter(|_| common.ends_with(".git")).map(Path::to_owned))
            .filter(|folder| !folder.exists() || folder.join(".git") == common || points_back(folder))
            .map(|folder| folder.canonicalize().unwrap_or(folder))
            .collect()
    }
}
