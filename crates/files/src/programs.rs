//! Finds the programs that the user has installed.

use std::path::{Path, PathBuf};

/// A program that the scanned repository brings along is never found, whatever `PATH` says.
pub fn on_path(name: &str, repository_root: &Path) -> Option<PathBuf> {
    let is_foreign = |program: &PathBuf| {
        // A virtual environment in the repository holds links to programs outside, and they load its code.
        let places = [Some(program.as_path()), program.parent()].into_iter().flatten();
        places.map(dunce::canonicalize).all(|real| real.is_ok_and(|real| !real.starts_with(repository_root)))
    };
    std::env::split_paths(&std::env::var_os("PATH")?)
        .filter(|folder| folder.is_absolute())
        .flat_map(|folder| [std::env::consts::EXE_SUFFIX, ""].map(|suffix| folder.join(format!("{name}{suffix}"))))
        .find(|program| program.is_file() && is_foreign(program))
}
