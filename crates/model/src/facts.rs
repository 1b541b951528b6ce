//! The facts of all reports, as a rule across sources sees them.

use std::collections::BTreeMap;

use crate::case::{self, Case};
use crate::evidence::Evidence;
use crate::fact::{CiSetUp, Fact, FactKind};
use crate::report::Report;
use crate::subject::Subject;

pub struct Facts<'a> {
    /// In the order of the reports.
    all: Vec<&'a Fact>,
    by_subject: BTreeMap<&'a Subject, Vec<&'a Fact>>,
    cases: Vec<Case<'a>>,
}

impl<'a> Facts<'a> {
    pub fn of(reports: impl IntoIterator<Item = &'a Report>) -> Self {
        let mut reports = Vec::from_iter(reports);
        // This scan's own reports know best how the repository stands.
        reports.sort_by_key(|report| report.metadata.origin_scan_id.is_some());
        let all: Vec<&Fact> = reports.iter().flat_map(|report| &report.analysis.facts).collect();
        let mut by_subject: BTreeMap<_, Vec<_>> = BTreeMap::new();
        all.iter().for_each(|&fact| by_subject.entry(&fact.subject).or_default().push(fact));
        let observations = reports.iter().flat_map(|report| {
            let contributor = report.metadata.contributor.as_deref().unwrap_or("");
            report.analysis.observations.iter().map(move |observation| (observation, contributor))
        });
        let sessions_read = reports.iter().map(|report| report.analysis.sessions.len()).sum();
        Self { all, by_subject, cases: case::pool(observations, sessions_read) }
    }

    pub fn of_kind(&self, kind: FactKind) -> impl Iterator<Item = &'a Fact> {
        self.all.iter().copied().filter(move |fact| fact.kind == kind)
    }

    pub fn set_up_by_ci(&self) -> impl Iterator<Item = (&'a Fact, &'a CiSetUp)> {
        self.all.iter().filter_map(|&fact| match &fact.kind {
            FactKind::SetUpByCi(set_up) => Some((fact, set_up)),
            _ => None,
        })
    }

    /// The place of the first such fact.
    pub fn place(&self, subject: &Subject, kind: FactKind) -> Option<&'a Evidence> {
        self.by_subject.get(subject)?.iter().find(|fact| fact.kind == kind)?.evidence.first()
    }

    pub fn has(&self, subject: &Subject, kind: FactKind) -> bool {
        self.place(subject, kind).is_some()
    }

    /// The guide in which a new instruction belongs, or the name that a first one should have.
    pub fn main_guide(&self) -> &'a str {
        self.of_kind(FactKind::MainGuide).next().map_or("AGENTS.md", |fact| fact.subject.name())
    }

    /// What the team's sessions showed to one rule.
    pub fn cases(&self, rule: &str) -> &[Case<'a>] {
        let rest = &self.cases[self.cases.partition_point(|case| case.rule < rule)..];
        &rest[..rest.partition_point(|case| case.rule == rule)]
    }

    /// The sessions that failed for lack of `subject`, however few, unless that is dealt with or accepted.
    pub fn failures(&self, subject: &Subject) -> Option<Case<'a>> {
        let is_open = |case: &&Case| case.is_live() && case.review.accepted.is_none();
        let mut cases = self.cases.iter().filter(|case| case.subject == Some(subject)).filter(is_open);
        let mut pooled = cases.next()?.clone();
        pooled.sightings.extend(cases.flat_map(|case| case.sightings.iter().copied()));
        Some(pooled.with_each_session_once())
    }
}
