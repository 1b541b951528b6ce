//! Makes the file list.

use rayon::prelude::*;

use crate::classifier::Classifier;
use crate::files::Files;
use crate::listing::ListOptions;
use crate::location::Location;
use crate::{commit_listing, work_tree};

/// The files of the work tree or the commit that `location` names, each with its role.
pub fn list(location: &Location, options: &ListOptions) -> std::io::Result<Files> {
    let listing =
        if location.reads_commit { commit_listing::list(location) } else { work_tree::list(location, options) };
    let mut files = Files::new(location, listing?, options.cache.clone());
    let mut skipped = Vec::new();
    let classifier = Classifier::new(&files, &options.exclude, &mut skipped);
    let roles = files.all().par_iter().map(|file| classifier.role(file)).collect();
    files.assign(roles, skipped);
    Ok(files)
}
