//! Decides whether a folder on this machine belongs to the scanned repository.

use std::path::{Path, PathBuf};

use apex_files::Location;
use apex_files::git::{self, Git, Remote};

use crate::session::Session;

/// Every repository has one of these, so they tie a session to none.
const COMMON_BRANCHES: [&str; 6] = ["main", "master", "develop", "dev", "trunk", "HEAD"];

pub struct WorkTrees {
    /// The deepest first, since one work tree may lie inside another.
    pub roots: Vec<PathBuf>,
    remote: Option<Remote>,
    git: Option<Git>,
}

impl WorkTrees {
    pub fn of(location: &Location) -> Self {
        let git = location.git.as_ref().ok();
        let mut roots = git.map(Git::work_trees).unwrap_or_default();
        roots.push(location.root.clone());
        roots = roots.into_iter().map(as_typed).collect();
        roots.sort_by(|a, b| b.cmp(a));
        roots.dedup();
        Self { roots, remote: git.and_then(Git::remote), git: git.cloned() }
    }

    /// A folder inside a submodule, or inside another clone below this one, is not this repository's.
    pub fn hold(&self, folder: &Path) -> bool {
        let real = folder.canonicalize().map_or_else(|_| folder.to_owned(), as_typed);
        self.roots.iter().find(|root| real.starts_with(root)).is_some_and(|root| {
            real.ancestors().take_while(|above| above != root).all(|above| !above.join(".git").exists())
        })
    }

    /// The recorded remote also finds other clones, and work trees that are long gone.
    pub fn own(&self, session: &Session) -> bool {
        let recorded = session.remote.as_deref().and_then(git::parse_remote);
        let folder = session.folder.as_deref().map(Path::new).filter(|folder| folder.is_absolute());
        (recorded.is_some() && recorded == self.remote)
            || folder.is_some_and(|folder| self.hold(folder) || self.was_work_tree(folder, session))
    }

    /// Git forgets a removed work tree. It was one if it is gone, is named after this one, and its branch is here.
    fn was_work_tree(&self, folder: &Path, session: &Session) -> bool {
        let is_named_after = |root: &PathBuf| folder.to_string_lossy().starts_with(&*root.to_string_lossy());
        let is_here = |branch: &str| {
            let places = [format!("refs/heads/{branch}"), format!("refs/remotes/origin/{branch}")];
            places.iter().any(|place| self.git.clone().and_then(|git| git.at(place)).is_some())
        };
        let is_telling = |branch: &&str| !COMMON_BRANCHES.contains(branch) && !branch.contains(['^', '~', ':', '@']);
        self.roots.iter().any(is_named_after)
            && !folder.exists()
            && session.branch.as_deref().filter(is_telling).is_some_and(is_here)
    }
}

/// On Windows a canonical path starts with `\\?\`, which no harness records.
fn as_typed(path: PathBuf) -> PathBuf {
    path.to_str().and_then(|text| text.strip_prefix(r"\\?\")).map(PathBuf::from).unwrap_or(path)
}
