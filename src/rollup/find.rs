//! Finds the scans below the folders that the user named.

use std::path::{Path, PathBuf};

use apex_model::Findings;

use crate::store;
use crate::store::DEFAULT_OUT;

/// Enough for `downloads/owner/name/.apex`, without crawling a whole disk.
const DEEPEST: usize = 3;

/// The scans, and what was wrong with the others. One bad file does not stop the rest.
pub fn read_all(named: &[PathBuf]) -> (Vec<Findings>, Vec<String>) {
    let (mut scans, mut unreadable) = (Vec::new(), Vec::new());
    for path in named {
        let files = if path.is_dir() { below(path, 0) } else { vec![path.clone()] };
        if files.is_empty() {
            unreadable.push(format!("{} holds no {}", path.display(), store::FINDINGS));
        }
        for file in files {
            match if file == *path { store::read_named_findings(&file) } else { store::read(&file) } {
                Ok(findings) => scans.push(findings),
                Err(error) => unreadable.push(format!("{error:#}")),
            }
        }
    }
    (scans, unreadable)
}

/// Links are not followed, and a repository is not searched past its own output folder.
fn below(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let own =
        [folder.join(DEFAULT_OUT), folder.to_owned()].into_iter().filter(|out| out == folder || !out.is_symlink());
    if let Some(file) = own.map(|out| out.join(store::FINDINGS)).find(|file| file.exists()) {
        return vec![file];
    }
    if depth == DEEPEST || (depth > 0 && folder.join(".git").exists()) {
        return Vec::new();
    }
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut folders: Vec<PathBuf> =
        entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())).map(|entry| entry.path()).collect();
    folders.sort();
    folders.iter().flat_map(|folder| below(folder, depth + 1)).collect()
}
