//! Opens a workspace as the settings say.

use std::sync::Arc;

use anyhow::{Context, Result};
use apex_files::cache::Cache;
use apex_files::{ListOptions, Location};
use apex_workspace::{Needs, OpenOptions, Workspace};

use crate::settings::Settings;

/// The parts of the repository that `needs` names, under these settings.
pub fn open(location: Location, settings: &Settings, needs: Needs) -> Result<Workspace> {
    let (options, root) = (options(&location, settings), location.root.display().to_string());
    Workspace::open(location, &options, needs).with_context(|| format!("cannot read {root}"))
}

pub fn options(location: &Location, settings: &Settings) -> OpenOptions {
    let output = settings.out_folder(location).canonicalize().ok().and_then(|out| location.relative(&out));
    let cache = settings.cache.as_ref().map(|folder| Cache::open(folder, &location.root, &crate::build::hash()));
    let cache = cache.map(Arc::new).inspect(Cache::serve_patterns).unwrap_or_default();
    let files = ListOptions { exclude: settings.exclude.clone(), output, cache };
    OpenOptions { window: settings.since.clone(), files }
}
