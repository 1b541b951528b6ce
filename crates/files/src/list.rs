//! Makes the file list.

use apex_model::limits::LARGEST_FILE;
use apex_model::{Reason, path};
use rayon::prelude::*;

use crate::classifier::Classifier;
use crate::content::Content;
use crate::file::{File, Kind};
use crate::files::{Files, Target};
use crate::git::Git;
use crate::listing::ListOptions;
use crate::location::Location;
use crate::{commit_listing, work_tree};

/// The files of the work tree or the commit that `location` names, each with its role.
pub fn list(location: &Location, options: &ListOptions) -> std::io::Result<Files> {
    let listing =
        if location.reads_commit { commit_listing::list(location) } else { work_tree::list(location, options) };
    Ok(with_roles(Files::new(location, listing?, options.cache.clone()), options))
}

/// The files as they would be with `text` saved at `path`. Nothing is written.
pub fn with_edit(
    files: &Files,
    location: &Location,
    options: &ListOptions,
    path: &str,
    text: &str,
) -> Result<Files, Reason> {
    let wanted = path::join("", path).filter(|_| !path.starts_with('/')).ok_or(Reason::OutsideLink)?;
    let real = match files.resolve(&wanted) {
        _ if text.len() as u64 > LARGEST_FILE => return Err(Reason::TooLarge),
        Target::File(real) => real,
        Target::Missing => wanted,
        Target::Folder(_) => return Err(Reason::NotSupported),
        Target::Unknown => return Err(Reason::OutsideLink),
    };
    let file = File {
        kind: Kind::Regular,
        size: text.len() as u64,
        id: Git::blob_id(location.git.as_ref().ok(), text.as_bytes()),
        content: Content::Held(text.into()),
        ..files.get(&real).cloned().unwrap_or_else(|| File::new(real, Kind::Regular))
    };
    Ok(with_roles(files.with_file(location, file), options))
}

fn with_roles(mut files: Files, options: &ListOptions) -> Files {
    let mut skipped = Vec::new();
    let classifier = Classifier::new(&files, &options.exclude, &mut skipped);
    let roles = files.all().par_iter().map(|file| classifier.role(file)).collect();
    files.assign(roles, skipped);
    files
}
