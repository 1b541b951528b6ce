//! A problem on its way to a finding.

use std::collections::BTreeSet;

use apex_model::view::Basis;
use apex_model::{Problem, ProblemId, Source, StoredReport, digest};

const FINGERPRINT_LENGTH: usize = 16;

/// A problem, with the others that have been joined into it.
#[derive(Clone, Debug)]
pub struct Member<'a> {
    pub problem: Problem,
    /// Its own first.
    pub ids: Vec<ProblemId>,
    /// The file and the analyzer of each report that it draws on.
    pub reports: BTreeSet<(&'a str, &'a str)>,
    /// The sources that show it by themselves.
    pub shown_by: BTreeSet<Source>,
    /// The titles of the other rules' problems that were joined into it.
    pub joined_titles: Vec<String>,
    /// A rule across sources made it, of evidence that other problems may cite too.
    pub is_from_facts: bool,
}

impl<'a> Member<'a> {
    pub fn new(problem: Problem, reports: &[&'a StoredReport], is_from_facts: bool) -> Self {
        let analyzers: BTreeSet<_> = reports.iter().map(|stored| stored.report.metadata.owner().to_owned()).collect();
        let place = problem.evidence.iter().find(|evidence| evidence.place().is_some()).or(problem.evidence.first());
        let id = ProblemId {
            key: problem.key.clone(),
            rule: problem.rule.clone(),
            group: fingerprint(&problem.group),
            subject: problem.subject.clone(),
            location: place.map_or(String::new(), |evidence| evidence.location.clone()),
            analyzers: Vec::from_iter(analyzers),
            is_past_limit: problem.is_past_limit(),
            basis: Basis::default(),
        };
        Self {
            ids: vec![id],
            reports: reports.iter().copied().map(origin).collect(),
            shown_by: problem.evidence.iter().take(1).map(|evidence| evidence.source).collect(),
            joined_titles: Vec::new(),
            is_from_facts,
            problem,
        }
    }
}

pub fn fingerprint(text: &str) -> String {
    digest::sha256_hex(text)[..FINGERPRINT_LENGTH].to_owned()
}

pub fn origin(stored: &StoredReport) -> (&str, &str) {
    (&stored.file, stored.report.metadata.owner())
}
