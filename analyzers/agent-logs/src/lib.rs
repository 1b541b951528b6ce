//! The agent-logs analyzer: what happened to agents here?
//!
//! The sessions that `apex-sessions` reads are reduced (`digest`) to single
//! observations, one report for each contributor (`report`). A scan checks those against the repository (`review`),
//! and the merger judges them across the team. Each rule takes part in all three steps.
//!
//! This crate is internal to apex. Its interface changes without notice.

mod checks;
mod cost;
mod digest;
mod facts;
mod interventions;
mod lint;
mod options;
mod prohibitions;
mod pushback;
mod report;
mod review;
mod rules;
mod setup;
mod skill_use;
mod usage;
mod versions;

use std::ops::RangeInclusive;

use apex_model::digest::revision;
use apex_model::rule::{RuleAcrossSources, RuleInfo};
use apex_model::{Analysis, Availability, Gap, Reason, Source, time, words};
use apex_sessions::find::{self, Found, WorkTrees};
use apex_sessions::session::EventId;
use apex_workspace::{Analyzer, Contribution, Needs, Prepared, Scan, TeamAnalyzer};
use foldhash::HashSet;
use rayon::prelude::*;
use tracing::debug;

use crate::review::{period, review_with};
use digest::Reading;
use facts::Facts;
use report::LogsRead;
use rules::RULES;

pub use options::{CHECKPOINTS, Options};
pub use skill_use::{SkillUse, skill_uses};

pub const NAME: &str = "agent-logs";

pub struct AgentLogs {
    options: Options,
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

    /// Logs grow while agents work, so the snapshot and the reports come from one reading.
    fn prepare<'a>(&'a self, scan: &'a Scan) -> Prepared<'a> {
        let mut contents = Vec::new();
        let read = self.read(scan, &mut contents);
        let contributors = read.iter().flatten().filter_map(|part| part.contributor.clone()).collect();
        let mut prepared = Prepared::new(|| read);
        prepared.contributors = contributors;
        prepared.having_read(if contents.is_empty() { "none".to_owned() } else { revision(format!("{contents:?}")) })
    }

    fn rules_across_sources(&self) -> Vec<RuleAcrossSources> {
        RULES.iter().map(|rule| RuleAcrossSources { info: rule.info, check: rule.check }).collect()
    }

    fn quoting_rules(&self) -> Vec<(&'static str, apex_model::rule::Quoted)> {
        let quoting = RULES.iter().filter(|rule| rule.needs_quotes);
        quoting.map(|rule| (rule.info.id, apex_model::rule::Quoted::InKey)).collect()
    }

    fn team(&self) -> Option<&dyn TeamAnalyzer> {
        Some(self)
    }
}

impl TeamAnalyzer for AgentLogs {
    fn review(&self, scan: &Scan, analyses: Vec<&mut Analysis>) -> Availability<()> {
        review::review(scan, &self.options, analyses)
    }
}

impl AgentLogs {
    pub fn new(options: Options) -> Self {
        Self { options }
    }

    fn read(&self, scan: &Scan, contents: &mut Vec<(String, EventId)>) -> Availability<Vec<Contribution>> {
        let (options, location) = (&self.options, &scan.workspace.location);
        let trees = WorkTrees::of(location);
        let (mut own, mut in_git) = find::all(&options.paths, &options.homes, location, &scan.workspace.files, &trees);
        // A log with no times of its own may have been copied since, and is no later than the scan.
        own.logs.iter_mut().chain(&mut in_git.logs).for_each(|log| log.time = log.time.min(scan.now.as_second()));
        let tried = words::list(own.tried.iter().chain(&in_git.tried), usize::MAX);
        if [&own, &in_git].iter().all(|found| found.logs.is_empty() && found.skipped.is_empty()) {
            return Err(no_logs(&tried, None, Vec::new()));
        }
        let mut facts = Facts::collect(scan)?;
        let reading = Reading { facts: &facts, options, trees: &trees, period: period(scan, options) };
        let mut counted = HashSet::default();
        let (mut parts, empty): (Vec<_>, Vec<_>) = [(options.contributor.as_str(), own), (CHECKPOINTS, in_git)]
            .into_iter()
            .map(|(contributor, found)| {
                report::contribution(contributor, read_logs(&reading, found, contents), &mut counted)
            })
            .partition(|part| !part.analysis.sessions.is_empty());
        let was_any_read = empty.iter().any(|part| part.analysis.scope.metric("logs_read") > Some(0));
        let gaps: Vec<Gap> = empty.into_iter().flat_map(|part| part.analysis.scope.gaps).collect();
        let Some(first) = parts.first_mut() else {
            return Err(no_logs(&tried, was_any_read.then_some(&reading.period), gaps));
        };
        first.analysis.scope.gaps.extend(gaps);
        parts.iter_mut().for_each(|part| review_with(&mut facts, &mut part.analysis));
        Ok(parts)
    }
}

fn read_logs(reading: &Reading, found: Found, contents: &mut Vec<(String, EventId)>) -> LogsRead {
    let digested: Vec<_> = found.logs.par_iter().with_max_len(1).map(|log| reading.digest(log)).collect();
    let mut read = LogsRead { skipped: found.skipped, ..LogsRead::default() };
    for (log, (digests, tally, content)) in found.logs.into_iter().zip(digested) {
        debug!("{}: {} records, {} of them malformed", log.name, tally.records, tally.malformed);
        contents.extend(content.map(|content| (log.name.clone(), content)));
        read.digests.extend(digests);
        read.tallies.push((log.name, tally));
    }
    read
}

fn no_logs(tried: &str, period: Option<&RangeInclusive<i64>>, gaps: Vec<Gap>) -> Gap {
    let since = period.map_or(String::new(), |period| {
        format!(" since {} (see --since) and up to {}", time::date(*period.start()), time::date(*period.end()))
    });
    let places =
        if tried.is_empty() { "there is no home folder to look in".to_owned() } else { format!("tried {tried}") };
    let faults: String = gaps.iter().map(|gap| format!("; {}", gap.detail)).collect();
    Gap::new(Reason::NoLogs, format!("no agent sessions of this repository{since}; {places}{faults}"))
}
