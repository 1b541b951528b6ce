//! Finds the programs that the user has installed.

use std::path::{Path, PathBuf};

/// A program that the scanned repository brings along is never found, whatever `PATH` says.
pub fn on_path(name: &str, repository_root: &Path) -> Option<PathBuf> {
    let is_foreign = |program: &PathBuf| {
        // A virtual environment in the repository holds links to programs outside, and they load its code.
        let places = [Some(program.as_path()), program.parent()].into_iter().flatten();
        places.map(dunce::canonicalize).all(|real| real.is_ok_and(|real| !real.starts_with(repository_root)))
    };
    which::which_all_global(name).ok()?.find(|program| program.is_absolute() && is_foreign(program))
}
