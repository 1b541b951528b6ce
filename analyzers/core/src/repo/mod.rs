//! The view of a repository that all analyzers share. They read files through it alone.

mod commit_listing;
mod content;
mod files;
mod ignores;
mod listing;
mod location;
mod roles;

use std::collections::BTreeMap;
use std::sync::Arc;

use globset::GlobSet;
use rayon::prelude::*;

pub use files::{File, Files, Kind, Target};
pub use location::Location;
pub use roles::{Role, has_generated_header, is_lockfile, role_by_path};

use crate::analyzer::{Availability, isolated};
use crate::cache::Cache;
use crate::commands::Commands;
use crate::context::Catalogue;
use crate::git::{Entry, History};
use crate::model::{Gap, Reason, Skipped};
use crate::source::Sources;
use crate::time::Window;

/// The optional parts of the view.
#[derive(Clone, Copy, Debug, Default)]
pub struct Needs {
    pub history: bool,
    pub sources: bool,
    pub commands: bool,
    pub context: bool,
}

impl Needs {
    pub const ALL: Self = Self { history: true, sources: true, commands: true, context: true };

    pub fn union(self, other: Self) -> Self {
        Self {
            history: self.history || other.history,
            sources: self.sources || other.sources,
            commands: self.commands || other.commands,
            context: self.context || other.context,
        }
    }
}

#[derive(Default)]
pub struct ViewOptions {
    pub window: Window,
    /// Paths that exist but are not analyzed.
    pub exclude: GlobSet,
    /// The output folder, when it is inside the repository.
    pub output: Option<String>,
    pub cache: Arc<Cache>,
}

/// What a walk of the work tree, or of a commit, found.
struct Listing {
    files: Vec<File>,
    ignores: ignores::Ignores,
    skipped: Vec<Skipped>,
    committed: BTreeMap<String, Entry>,
}

pub struct Repo {
    pub location: Location,
    pub files: Files,
    history: Availability<History>,
    sources: Availability<Sources>,
    commands: Availability<Commands>,
    context: Availability<Catalogue>,
}

impl Repo {
    /// Builds every needed part up front: a lazy initialiser that uses rayon inside rayon can deadlock.
    pub fn build(location: Location, options: &ViewOptions, needs: Needs) -> std::io::Result<Self> {
        let files = list(&location, options)?;
        let read_history = || History::read(location.git.as_ref().map_err(Gap::clone)?, &files, &options.window);
        let ((history, sources), (commands, context)) = rayon::join(
            || rayon::join(|| part(needs.history, read_history), || part(needs.sources, || Ok(Sources::read(&files)))),
            || {
                (
                    part(needs.commands, || Ok(Commands::read(&files))),
                    part(needs.context, || Ok(Catalogue::read(&files))),
                )
            },
        );
        Ok(Self { location, files, history, sources, commands, context })
    }

    pub fn history(&self) -> Availability<&History> {
        self.history.as_ref().map_err(Gap::clone)
    }

    pub fn sources(&self) -> Availability<&Sources> {
        self.sources.as_ref().map_err(Gap::clone)
    }

    pub fn commands(&self) -> Availability<&Commands> {
        self.commands.as_ref().map_err(Gap::clone)
    }

    pub fn context(&self) -> Availability<&Catalogue> {
        self.context.as_ref().map_err(Gap::clone)
    }
}

fn list(location: &Location, options: &ViewOptions) -> std::io::Result<Files> {
    let listing = if location.reads_commit { commit_listing::list(location) } else { listing::list(location, options) };
    let mut files = Files::new(location, listing?, options.cache.clone());
    let mut skipped = Vec::new();
    let classifier = roles::Classifier::new(&files, &options.exclude, &mut skipped);
    let roles = files.all().par_iter().map(|file| classifier.role(file)).collect();
    files.assign(roles, skipped);
    Ok(files)
}

fn part<T>(is_needed: bool, build: impl FnOnce() -> Availability<T>) -> Availability<T> {
    if is_needed { isolated(build) } else { Err(Gap::new(Reason::NotRun, "no chosen analyzer needs this")) }
}
