//! The agent-logs analyzer: what happened to agents here?
//!
//! Logs are found (`find`), streamed into one event model (`read`, `session`) and boiled down (`digest`) to single
//! observations, one report for each contributor (`report`). A scan checks those against the repository ([`review`]),
//! and the merger judges them across the team ([`conclude`]). Each rule takes part in all three steps.
//!
//! This crate is internal to apex. Its interface changes without notice.

mod digest;
mod facts;
mod options;
mod prohibitions;
mod pushback;
mod report;
mod review;
mod rules;
mod setup;
mod skill_use;
mod team;
mod versions;

use std::collections::HashSet;
use std::sync::OnceLock;

use apex_model::digest::revision;
use apex_model::rule::RuleInfo;
use apex_model::{Analysis, Availability, Gap, Reason, Source, words};
use apex_sessions::find::{self, Found, WorkTrees};
use apex_sessions::session::EventId;
use apex_workspace::{Analyzer, Contribution, Input, Needs, Scan};
use rayon::prelude::*;

use crate::review::{review_with, window_start};
use digest::Reading;
use facts::Facts;
use report::Harvest;
use rules::RULES;

pub use options::{CHECKPOINTS, Options};
pub use report::count_sessions;
pub use review::review;
pub use rules::conclude;
pub use skill_use::{SkillUse, skill_uses};
pub use team::{Conclusion, Witness};

pub const NAME: &str = "agent-logs";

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
        let (own, in_git) = find::all(&options.paths, &options.homes, location, &scan.repo.files, &trees);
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
        window_start.map_or(String::new(), |start| format!(" since {} (see --since)", apex_model::time::date(start)));
    let places =
        if tried.is_empty() { "there is no home folder to look in".to_owned() } else { format!("tried {tried}") };
    let faults: String = gaps.iter().map(|gap| format!("; {}", gap.detail)).collect();
    Gap::new(Reason::NoLogs, format!("no agent sessions of this repository{since}; {places}{faults}"))
}
