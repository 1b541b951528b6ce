//! What the rules about history look at.

use std::collections::{BTreeMap, BTreeSet};

use apex_commands::Commands;
use apex_files::{File, Files, Kind, Role};
use apex_guides::{Catalogue, Told};
use apex_history::{Commit, History};
use apex_model::time::DAY;
use apex_model::{Availability, Evidence, Regex, path};
use apex_syntax::Sources;
use apex_workspace::Workspace;
use foldhash::HashMap;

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
    /// The work on the source files directly in each folder, the root apart.
    pub work_by_folder: BTreeMap<&'a str, Vec<&'a Commit>>,
    /// In how many weeks there was any work.
    weeks: usize,
}

impl<'a> Facts<'a> {
    pub fn collect(workspace: &'a Workspace) -> Availability<Self> {
        let history = workspace.history()?;
        let work: Vec<&Commit> = history.work().collect();
        let facts = Self {
            files: &workspace.files,
            history,
            context: workspace.context()?,
            commands: workspace.commands()?,
            told: workspace.told()?,
            sources: workspace.sources()?,
            work_by_folder: BTreeMap::new(),
            weeks: weeks_of(&work),
            work,
        };
        Ok(Self { work_by_folder: facts.work_in_each_folder(), ..facts })
    }

    pub fn is_source(&self, file: &str) -> bool {
        self.citable(file).is_some_and(|file| file.role == Role::Source)
    }

    fn work_in_each_folder(&self) -> BTreeMap<&'a str, Vec<&'a Commit>> {
        let mut by_folder: HashMap<&str, Vec<&Commit>> = HashMap::default();
        for &commit in &self.work {
            for file in commit.touched.iter().filter(|file| file.contains('/') && self.is_source(file)) {
                let commits = by_folder.entry(path::parent(file)).or_default();
                if commits.last().is_none_or(|last| last.id != commit.id) {
                    commits.push(commit);
                }
            }
        }
        by_folder.into_iter().collect()
    }

    /// Whether `commits` are spread over `weeks` separate weeks, and so are no single episode. A short history needs fewer.
    pub fn recur(&self, commits: &[&Commit], weeks: usize) -> bool {
        weeks_of(commits) >= weeks.min(self.weeks / 6)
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
        self.citable(file).is_some()
    }

    fn citable(&self, file: &str) -> Option<&File> {
        self.files.get(file).filter(|found| found.kind == Kind::Regular && self.files.is_scanned(file))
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

fn weeks_of(commits: &[&Commit]) -> usize {
    commits.iter().map(|commit| commit.time / (7 * DAY)).collect::<BTreeSet<_>>().len()
}

/// Whether it says that it reshapes the code, after which the history before it may no longer apply.
pub fn is_refactoring(commit: &Commit) -> bool {
    apex_model::regex!(
        r"(?i)\b(refactor|rewrit|extract|de-?dup|unif[yi]|consolidat|centrali[sz]|decoupl|single source)"
    )
    .is_match(&commit.subject)
        && !commit.is_fix()
}
