//! Takes the problems from the reports, and runs the rules across sources on their facts.

use std::collections::{BTreeSet, HashMap};

use apex_model::rule::RuleAcrossSources;
use apex_model::words::count;
use apex_model::{Evidence, Facts, Problem, ScanRecord, Source, StoredReport};
use tracing::debug;

use crate::member::Member;

pub fn reported<'a>(reports: &[&'a StoredReport]) -> Vec<Member<'a>> {
    let mut members = Vec::new();
    for &stored in reports {
        for problem in stored.report.analysis.problems.iter().filter(|problem| !problem.evidence.is_empty()) {
            let mut problem = problem.clone();
            problem.evidence.iter_mut().for_each(|evidence| evidence.source = stored.report.metadata.data_source);
            members.push(Member::new(problem, &[stored], false));
        }
    }
    members
}

/// The settings apply to these problems here, as a scan applies them to those of an analyzer.
pub fn across_sources<'a>(
    rules: &[RuleAcrossSources],
    facts: &Facts,
    record: &ScanRecord,
    origins: &Origins<'a>,
) -> Vec<Member<'a>> {
    let mut members = Vec::new();
    for rule in rules.iter().filter(|rule| record.rules_disabled.iter().all(|id| id != rule.info.id)) {
        let problems = (rule.check)(facts);
        debug!("{} found {}", rule.info.id, count(problems.len(), "problem"));
        for mut problem in problems.into_iter().filter(|problem| !problem.evidence.is_empty()) {
            if let Some(score) = record.rule_impacts.get(&problem.rule) {
                problem = problem.impact_from_settings(*score);
            }
            let in_settings = record.acceptances.reason(&problem.rule, &problem.key, &problem.evidence);
            problem.accepted = problem.accepted.or(in_settings);
            let reports = origins.of(&problem);
            members.push(Member::new(problem, &reports, true));
        }
    }
    members
}

/// Finds the reports that hold a fact or an observation.
pub struct Origins<'a> {
    reports: Vec<&'a StoredReport>,
    by_place: HashMap<(Source, &'a str), BTreeSet<usize>>,
    /// By rule and key.
    by_observation: HashMap<(&'a str, &'a str), BTreeSet<usize>>,
}

impl<'a> Origins<'a> {
    pub fn new(reports: &[&'a StoredReport]) -> Self {
        let mut origins = Self { reports: reports.to_vec(), by_place: HashMap::new(), by_observation: HashMap::new() };
        for (at, stored) in reports.iter().enumerate() {
            let (source, analysis) = (stored.report.metadata.data_source, &stored.report.analysis);
            let of_facts = analysis.facts.iter().flat_map(|fact| &fact.evidence).map(|evidence| &evidence.location);
            let sightings =
                analysis.observations.iter().filter(|seen| seen.subject.is_some()).flat_map(|seen| &seen.sightings);
            for location in of_facts.chain(sightings.map(|seen| &seen.location)) {
                origins.by_place.entry((source, location)).or_default().insert(at);
            }
            for observation in &analysis.observations {
                origins.by_observation.entry((&observation.rule, &observation.key)).or_default().insert(at);
            }
        }
        origins
    }

    pub fn of_evidence(&self, evidence: &[Evidence]) -> Vec<&'a StoredReport> {
        let holding = evidence.iter().filter_map(|evidence| self.by_place.get(&(evidence.source, &evidence.location)));
        holding.flatten().map(|&at| self.reports[at]).collect()
    }

    /// A problem cites only a few of the sessions behind it, so those are found by its key.
    fn of(&self, problem: &Problem) -> Vec<&'a StoredReport> {
        let observing = self.by_observation.get(&(&problem.rule, &problem.key)).into_iter().flatten();
        observing.map(|&at| self.reports[at]).chain(self.of_evidence(&problem.evidence)).collect()
    }
}
