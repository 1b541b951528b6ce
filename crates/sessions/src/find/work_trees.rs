//! Decides whether a folder on this machine belongs to the scanned repository.

use std::path::{Path, PathBuf};

use apex_files::Location;
use apex_files::git::{self, Remote};

use crate::session::Session;

pub struct WorkTrees {
    /// The deepest first, since one work tree may lie inside another.
    pub roots: Vec<PathBuf>,
    remote: Option<Remote>,
}

impl WorkTrees {
    pub fn of(location: &Location) -> Self {
        let git = location.git.as_ref().ok();
        let mut roots = git.map(git::Git::work_trees).unwrap_or_default();
        roots.push(location.root.clone());
        roots = roots.into_iter().map(as_typed).collect();
        roots.sort_by(|a, b| b.cmp(a));
        roots.dedup();
        Self { roots, remote: git.and_then(git::Git::remote) }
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
        (recorded.is_some() && recorded == self.remote)
            || session
                .folder
                .as_ref()
                .is_some_and(|folder| Path::new(folder).is_absolute() && self.hold(Path::new(folder)))
    }
}

/// On Windows a canonical path starts with `\\?\`, which no harness records.
fn as_typed(path: PathBuf) -> PathBuf {
    path.to_str().and_then(|text| text.strip_prefix(r"\\?\")).map(PathBuf::from).unwrap_or(path)
}
