//! What the rules about the code look at.

use apex_core::analyzer::Availability;
use apex_core::commands::Commands;
use apex_core::context::Catalogue;
use apex_core::git::History;
use apex_core::heat;
use apex_core::model::Evidence;
use apex_core::repo::{File, Files, Repo};
use apex_core::source::Sources;
use apex_core::words::count;

/// Structure is judged in this many of the hottest files, and cold code stays quiet.
const HOT_FILES: usize = 20;

pub struct Facts<'a> {
    pub files: &'a Files,
    pub sources: &'a Sources,
    pub commands: &'a Commands,
    pub context: &'a Catalogue,
    pub history: Option<&'a History>,
    /// Hottest first.
    pub hot_files: Vec<&'a File>,
}

impl<'a> Facts<'a> {
    pub fn collect(repo: &'a Repo) -> Availability<Self> {
        Ok(Self {
            files: &repo.files,
            sources: repo.sources()?,
            commands: repo.commands()?,
            context: repo.context()?,
            history: repo.history().ok(),
            hot_files: heat::ranking(repo).into_iter().take(HOT_FILES).map(|(file, _)| file).collect(),
        })
    }

    /// How often `file` changes, where history is known.
    pub fn activity(&self, file: &str) -> Option<Evidence> {
        let history = self.history?;
        let seen = history.activity(file);
        Some(Evidence::statistic(
            file,
            format!("{} {}, with {}", count(seen.commits, "commit"), history.since(), count(seen.fixes, "bug fix")),
        ))
    }
}
