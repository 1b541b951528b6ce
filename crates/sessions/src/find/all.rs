//! Chooses where to look.

use std::path::PathBuf;

use apex_files::{Files, Location};

use super::exported::exported;
use super::found::{Found, checkpoints};
use super::homes::Homes;
use super::places::discover;
use super::work_trees::WorkTrees;

/// This person's logs, and the transcripts in git. With `paths`, only the logs there.
pub fn all(paths: &[PathBuf], homes: &Homes, location: &Location, files: &Files, trees: &WorkTrees) -> (Found, Found) {
    match paths.is_empty() {
        true => (discover(homes, trees, files), location.git.as_ref().map(checkpoints).unwrap_or_default()),
        false => (exported(paths), Found::default()),
    }
}
