//! The agent-logs analyzer: what happened to agents here?
//!
//! Logs are found (`find`), streamed into one event model (`read`, `session`) and boiled down (`digest`) to single
//! observations, one report for each contributor (`report`). A scan checks those against the repository ([`review`]),
//! and the merger judges them across the team ([`conclude`]). Each rule takes part in all three steps.
//!
//! This crate is internal to apex. Its interface changes without notice.

mod checkout;
mod digest;
mod facts;
mod find;
mod prohibitions;
mod pushback;
mod quote;
mod read;
mod report;
mod rules;
mod session;
mod setup;
mod shell;
mod skill_use;
mod team;
mod versions;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::OnceLock;

use apex_core::analyzer::{Analyzer, Availability, Contribution, Input, Scan};
use apex_core::digest::revision;
use apex_core::model::{Analysis, Gap, Reason, Source, Standing};
use apex_core::repo::{Needs, Repo};
use apex_core::rule::RuleInfo;
use apex_core::time::Window;
use apex_core::words;
use rayon::prelude::*;

use digest::Reading;
use facts::Facts;
pub use find::Homes;
use find::{Found, WorkTrees};

pub use quote::{quote, scrub, without_identity};
use report::Harvest;
pub use report::count_sessions;
use rules::RULES;
use session::EventId;
pub use skill_use::{SkillUse, skill_uses};
pub use team::{Conclusion, Witness, conclude};

pub const NAME: &str = "agent-logs";
/// The contributor of the transcripts in git, which are everybody's.
pub const CHECKPOINTS: &str = "entire-checkpoints";

#[derive(Clone, Debug)]
pub struct Options {
    /// Read these, and discover nothing.
    pub paths: Vec<PathBuf>,
    pub homes: Homes,
    pub contributor: String,
    pub quotes: bool,
    pub window: Window,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            paths: Vec::new(),
            homes: Homes::default(),
            contributor: "local".to_owned(),
            quotes: true,
            window: Window::default(),
        }
    }
}

pub struct AgentLogs {
    options: Options,
    /// Logs grow while agents work, so they are read once: the revision, and what they hold.
    read: OnceLock<(String, Availability<Vec<Contribution>>)>,
}

impl Analyzer for AgentLogs {
    fn name(&self) -> &'static str {
        NAME
    }

    fn source(&self) -> Source {
        Source::AgentLogs
    }

    fn needs(&self) -> Needs {
        Needs { history: true, context: true, commands: true, ..Needs::default() }
    }

    fn rules(&self) -> Vec<&'static RuleInfo> {
        RULES.iter().map(|rule| rule.info).collect()
    }

    /// The insights that these logs give by themselves. A scan stores the contributions instead.
    fn analyze(&self, scan: &Scan) -> Availability<Analysis> {
        let contributions = self.contributions(scan)?;
        let witnesses: Vec<Witness> = (contributions.iter())
            .map(|part| Witness {
                contributor: part.contributor.as_deref().unwrap_or(""),
                observations: &part.analysis.observations,
            })
            .collect();
        let insights = conclude(&witnesses).into_iter().map(|conclusion| conclusion.insight).collect();
        Ok(Analysis { insights, ..Analysis::default() })
    }

    fn resolve(&self, scan: &Scan) -> Vec<Input> {
        vec![Input { id: NAME, revision: self.read_once(scan).0.clone() }]
    }

    fn contributions(&self, scan: &Scan) -> Availability<Vec<Contribution>> {
        self.read_once(scan).1.clone()
    }
}

impl AgentLogs {
    pub fn new(options: Options) -> Self {
        Self { options, read: OnceLock::new() }
    }

    fn read_once(&self, scan: &Scan) -> &(String, Availability<Vec<Contribution>>) {
        self.read.get_or_init(|| {
            let mut contents = Vec::new();
            let contributions = self.read(scan, &mut contents);
            let revision = if contents.is_empty() { "none".to_owned() } else { revision(format!("{contents:?}")) };
            (revision, contributions)
        })
    }

    fn read(&self, scan: &Scan, contents: &mut Vec<(String, EventId)>) -> Availability<Vec<Contribution>> {
        let (options, location) = (&self.options, &scan.repo.location);
        let trees = WorkTrees::of(location);
        let (own, in_git) = find_logs(options, scan.repo, &trees);
        let tried = words::list(own.tried.iter().chain(&in_git.tried), usize::MAX);
        if [&own, &in_git].iter().all(|found| found.logs.is_empty() && found.skipped.is_empty()) {
            return Err(no_logs(&tried, None, Vec::new()));
        }
        let facts = Facts::collect(scan)?;
        let reading = Reading { facts: &facts, options, trees: &trees, start: window_start(scan, &options.window) };
        let mut counted = HashSet::new();
        let (mut parts, empty): (Vec<_>, Vec<_>) = [(options.contributor.as_str(), own), (CHECKPOINTS, in_git)]
            .into_iter()
            .map(|(contributor, found)| {
                report::contribution(contributor, harvest(&reading, found, contents), &mut counted)
            })
            .partition(|part| !part.analysis.sessions.is_empty());
        let was_any_read = empty.iter().any(|part| part.analysis.scope.metric("logs_read") > Some(0));
        let gaps: Vec<Gap> = empty.into_iter().flat_map(|part| part.analysis.scope.gaps).collect();
        let Some(first) = parts.first_mut() else {
            return Err(no_logs(&tried, was_any_read.then_some(reading.start), gaps));
        };
        first.analysis.scope.gaps.extend(gaps);
        parts.iter_mut().for_each(|part| review_with(&facts, &mut part.analysis));
        Ok(parts)
    }
}

/// This person's logs, and the transcripts in git.
fn find_logs(options: &Options, repo: &Repo, trees: &WorkTrees) -> (Found, Found) {
    match options.paths.is_empty() {
        true => (
            find::discover(&options.homes, trees, &repo.files),
            repo.location.git.as_ref().map(find::checkpoints).unwrap_or_default(),
        ),
        false => (find::exported(&options.paths), Found::default()),
    }
}

/// Checks reports that were made elsewhere or earlier against the repository as it is now.
pub fn review<'a>(
    scan: &Scan,
    options: &Options,
    analyses: impl IntoIterator<Item = &'a mut Analysis>,
) -> Availability<()> {
    let (facts, start) = (Facts::collect(scan)?, window_start(scan, &options.window));
    for analysis in analyses {
        analysis.sessions.retain(|session| session.time.as_second() >= start);
        for observation in &mut analysis.observations {
            observation.sightings.retain(|sighting| sighting.time.as_second() >= start);
        }
        if !options.quotes {
            strip_quotes(analysis);
        }
        review_with(&facts, analysis);
    }
    Ok(())
}

/// Takes out of an adopted report what the settings would have kept out of one made here.
fn strip_quotes(analysis: &mut Analysis) {
    let needs_quotes = |id: &str| RULES.iter().any(|rule| rule.info.id == id && rule.needs_quotes);
    analysis.observations.retain(|observation| !needs_quotes(&observation.rule));
    for sighting in analysis.observations.iter_mut().flat_map(|observation| &mut observation.sightings) {
        (sighting.snippet, sighting.remedy) = (None, None);
    }
}

fn review_with(facts: &Facts, analysis: &mut Analysis) {
    analysis.observations.retain_mut(|observation| {
        let rule = RULES.iter().find(|rule| rule.info.id == observation.rule && !observation.sightings.is_empty());
        let Some(standing) = rule.and_then(|rule| (rule.review)(facts, observation)) else { return false };
        observation.standing = Standing { guide: Some(facts.context.main_guide_path().to_owned()), ..standing };
        true
    });
}

fn window_start(scan: &Scan, window: &Window) -> i64 {
    scan.repo.history().map_or_else(|_| window.start(scan.now).as_second(), |history| history.start)
}

fn harvest(reading: &Reading, found: Found, contents: &mut Vec<(String, EventId)>) -> Harvest {
    let read: Vec<_> = found.logs.par_iter().with_max_len(1).map(|log| reading.digest(log)).collect();
    let mut harvest = Harvest { skipped: found.skipped, ..Harvest::default() };
    for (log, (digests, tally, content)) in found.logs.into_iter().zip(read) {
        contents.extend(content.map(|content| (log.name.clone(), content)));
        harvest.digests.extend(digests);
        harvest.tallies.push((log.name, tally));
    }
    harvest
}

fn no_logs(tried: &str, window_start: Option<i64>, gaps: Vec<Gap>) -> Gap {
    let since =
        window_start.map_or(String::new(), |start| format!(" since {} (see --since)", apex_core::time::date(start)));
    let places =
        if tried.is_empty() { "there is no home folder to look in".to_owned() } else { format!("tried {tried}") };
    let faults: String = gaps.iter().map(|gap| format!("; {}", gap.detail)).collect();
    Gap::new(Reason::NoLogs, format!("no agent sessions of this repository{since}; {places}{faults}"))
}
