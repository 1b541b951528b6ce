//! What the rules about history look at.

use std::collections::{BTreeMap, BTreeSet};

use apex_commands::Commands;
use apex_files::{Files, Role};
use apex_guides::{Catalogue, Told};
use apex_history::{Commit, History};
use apex_model::time::DAY;
use apex_model::{Availability, Evidence, Regex};
use apex_syntax::Sources;
use apex_workspace::Workspace;

/// Enough commits to show a pattern; the statistic beside them gives the total.
pub const CITED_COMMITS: usize = 5;
/// The patterns that rules report show about monthly or more.
const LONG_PAST_DAYS: i64 = 30;

pub struct Facts<'a> {
    pub files: &'a Files,
    pub history: &'a History,
    pub context: &'a Catalogue,
    pub commands: &'a Commands,
    pub told: &'a Told,
    pub sources: &'a Sources,
    /// The deliberate changes in the window, newest first.
    pub work: Vec<&'a Commit>,
}

impl<'a> Facts<'a> {
    pub fn collect(workspace: &'a Workspace) -> Availability<Self> {
        let history = workspace.history()?;
        Ok(Self {
            files: &workspace.files,
            history,
            context: workspace.context()?,
            commands: workspace.commands()?,
            told: workspace.told()?,
            sources: workspace.sources()?,
            work: history.work().collect(),
        })
    }

    pub fn is_source(&self, file: &str) -> bool {
        self.files.role(file) == Some(Role::Source) && self.is_citable(file)
    }

    /// The work on the source files directly in each folder, the root apart.
    pub fn work_by_folder(&self) -> BTreeMap<&'a str, Vec<&'a Commit>> {
        let mut by_folder: BTreeMap<&str, Vec<&Commit>> = BTreeMap::new();
        for &commit in &self.work {
            let folders: BTreeSet<&str> = commit
                .touched
                .iter()
                .filter(|file| self.is_source(file))
                .map(|file| apex_model::path::parent(file))
                .collect();
            folders
                .into_iter()
                .filter(|folder| !folder.is_empty())
                .for_each(|folder| by_folder.entry(folder).or_default().push(commit));
        }
        by_folder
    }

    /// Whether a guide, or something that it sends agents to, has text that matches.
    pub fn is_stated(&self, statement: &Regex) -> bool {
        self.context.leads_to(self.files, statement)
    }

    /// Whether a pattern that last showed in `commit` has had time to show again.
    pub fn is_long_past(&self, commit: &Commit) -> bool {
        self.history.end.saturating_sub(commit.time) >= LONG_PAST_DAYS * DAY
    }

    /// Whether a reader can open it.
    pub fn is_citable(&self, file: &str) -> bool {
        self.files.is_scanned(file) && self.files.get(file).is_some_and(|file| file.kind == apex_files::Kind::Regular)
    }
}

/// The newest few of `commits`, and how many were left out.
pub fn cite_commits(commits: &[&Commit], detail: &str) -> Vec<Evidence> {
    Evidence::first_few(commits.iter().map(|commit| commit.cite(detail)), CITED_COMMITS, "earlier commit")
}

/// How many standard deviations `hits` of `trials` lies above what `base_rate` predicts.
pub fn surprise(hits: usize, trials: usize, base_rate: f64) -> f64 {
    let (expected, rate) = (trials as f64 * base_rate, base_rate.clamp(0.02, 0.98));
    (hits as f64 - expected) / (trials as f64 * rate * (1.0 - rate)).sqrt()
}

/// Whether `commits` are spread over `weeks` separate weeks, and so are no single episode. A short history needs fewer.
pub fn recur(commits: &[&Commit], weeks: usize, all: &[&Commit]) -> bool {
    let spread =
        |commits: &[&Commit]| commits.iter().map(|commit| commit.time / (7 * DAY)).collect::<BTreeSet<_>>().len();
    let own = spread(commits);
    own >= weeks || own >= spread(all) / 6
}

/// Whether it says that it reshapes the code, after which the history before it may no longer apply.
pub fn is_refactoring(commit: &Commit) -> bool {
    apex_model::regex!(
        r"(?i)\b(refactor|rewrit|extract|de-?dup|unif[yi]|consolidat|centrali[sz]|decoupl|single source)"
    )
    .is_match(&commit.subject)
        && !commit.is_fix()
}
