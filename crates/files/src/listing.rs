//! What a walk of the work tree, or of a commit, is given and what it finds.

use std::collections::BTreeMap;
use std::sync::Arc;

use apex_model::Skipped;

use crate::cache::Cache;
use crate::file::File;
use crate::git::Entry;
use crate::ignores::Ignores;

#[derive(Clone, Default)]
pub struct ListOptions {
    /// Paths that exist but are not analyzed.
    pub exclude: globset::GlobSet,
    /// The output folder, when it is inside the repository.
    pub output: Option<String>,
    pub cache: Arc<Cache>,
}

pub struct Listing {
    pub files: Vec<File>,
    pub ignores: Ignores,
    pub skipped: Vec<Skipped>,
    pub committed: BTreeMap<String, Entry>,
}
