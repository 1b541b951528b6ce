//! The folder in which an external analyzer finds the scanned files.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use apex_files::{Files, Target};
use apex_model::{Availability, Gap, Reason};
use apex_workspace::Workspace;
use tempfile::TempDir;

pub enum Checkout {
    WorkTree(PathBuf),
    /// A commit's files, for as long as the scan lasts.
    Exported(TempDir),
}

impl Checkout {
    pub fn of(workspace: &Workspace) -> Availability<Self> {
        if !workspace.location.reads_commit {
            return Ok(Self::WorkTree(workspace.location.root.clone()));
        }
        let failed = |error: io::Error| {
            Gap::new(Reason::Unreadable, format!("the commit's files could not be written for it: {}", error.kind()))
        };
        export(&workspace.files).map(Self::Exported).map_err(failed)
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::WorkTree(root) => root,
            Self::Exported(folder) => folder.path(),
        }
    }
}

/// A link to a file becomes a copy of it, so that nothing leads out of the folder.
fn export(files: &Files) -> io::Result<TempDir> {
    let folder = tempfile::tempdir()?;
    let is_plain = |path: &str| Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
    for file in files.all().iter().filter(|file| is_plain(&file.path)) {
        let Target::File(real) = files.resolve(&file.path) else { continue };
        let (Ok(bytes), copy) = (files.bytes(&real), folder.path().join(&file.path)) else { continue };
        fs::create_dir_all(copy.parent().unwrap_or(folder.path()))?;
        fs::write(copy, bytes)?;
    }
    Ok(folder)
}
