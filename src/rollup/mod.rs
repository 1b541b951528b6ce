//! `rollup.json`: many scans at a glance, and the problems that they share. The doc comments become its JSON Schema.

mod find;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use apex_model::baseline::Entry;
use apex_model::scan::{ScanIdentity, SourceGap};
use apex_model::{
    Action, BySeverity, Confidence, Evidence, Finding, Findings, Level, SCHEMA_VERSION, Severity, redact,
};
use schemars::JsonSchema;
use serde::Serialize;

use crate::registry;

pub use find::read_all;

const FIRST_FINDINGS: usize = 3;
/// For each finding. Its own scan has all of it.
const MOST_EVIDENCE: usize = 8;

#[derive(Serialize, JsonSchema)]
pub struct Rollup {
    pub schema_version: u32,
    /// The newest scan of each, worst first. Those of which nothing could be read come last.
    pub repositories: Vec<Repository>,
    /// Rules that fire in several repositories, most widespread first. Low-confidence findings do not count.
    pub shared: Vec<Shared>,
    /// Why each input that was left out could not be read.
    pub unreadable: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Repository {
    /// The repository, and the subfolder if only that was scanned.
    pub name: String,
    pub scan: ScanIdentity,
    /// Absent when no source at all was read.
    pub level: Option<Level>,
    /// Whether something that was not read could make the verdict worse.
    pub is_verdict_partial: bool,
    pub total_findings: usize,
    pub by_severity: BySeverity,
    /// The two findings that come first, and the quickest win among the rest.
    pub start_here: Vec<Entry>,
    /// All of them, in the order in which its own page lists them.
    pub findings: Vec<Listed>,
    pub data_sources_unavailable: Vec<SourceGap>,
}

/// Enough of a finding to act on it without its scan.
#[derive(Serialize, JsonSchema)]
pub struct Listed {
    pub id: String,
    pub fingerprint: String,
    pub rule: String,
    pub title: String,
    pub level: Severity,
    pub confidence: Confidence,
    /// How a finding that is a model's judgement is labelled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub judgement: Option<&'static str>,
    pub description: String,
    pub action: Action,
    /// The first few pieces, without their quotes.
    pub evidence: Vec<Evidence>,
}

impl From<&Finding> for Listed {
    fn from(finding: &Finding) -> Self {
        let unquoted = finding.evidence.iter().map(|evidence| Evidence { snippet: None, ..evidence.clone() });
        Self {
            id: finding.id.clone(),
            fingerprint: finding.fingerprint.clone(),
            rule: finding.rule.clone(),
            title: finding.title.clone(),
            level: finding.impact.level,
            confidence: finding.confidence,
            judgement: finding.judgement_label(),
            description: finding.description.clone(),
            action: finding.action.action.clone(),
            evidence: Evidence::first_few(unquoted, MOST_EVIDENCE, "more piece"),
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Shared {
    pub rule: String,
    pub summary: String,
    /// The highest in any repository.
    pub level: Severity,
    /// The worst finding of each repository, worst first.
    pub repositories: Vec<Occurrence>,
    /// The keys that several repositories have, with their names: one fix may serve them all.
    pub common_keys: BTreeMap<String, BTreeSet<String>>,
}

#[derive(Serialize, JsonSchema)]
pub struct Occurrence {
    pub name: String,
    #[serde(flatten)]
    pub finding: Entry,
}

impl Rollup {
    pub fn of(mut scans: Vec<Findings>, unreadable: Vec<String>) -> Self {
        let identity = |findings: &Findings| (findings.metadata.scan.subject(), findings.metadata.scan.remote.clone());
        scans.sort_by_key(|findings| {
            (identity(findings), Reverse(findings.metadata.scan.generated_at), findings.metadata.scan.scan_id.clone())
        });
        scans.dedup_by_key(|findings| identity(findings));
        scans.sort_by_key(|findings| {
            let (level, by) = (findings.level(), &findings.summary.by_severity);
            (level.is_none(), level.map(|level| level as u8), Reverse((by.critical, by.high, by.medium, by.low)))
        });
        let shared = shared(&scans);
        let repositories = scans.into_iter().map(repository).collect();
        let unreadable = unreadable.iter().map(|problem| redact::prose(problem)).collect();
        Self { schema_version: SCHEMA_VERSION, repositories, shared, unreadable }
    }
}

/// Programs read this list, so its order stays as released, whatever order the pages use.
fn first_entries(findings: &Findings) -> Vec<Entry> {
    let first = findings.start_here(FIRST_FINDINGS - 1);
    let by_priority = findings.findings.iter().filter(|finding| finding.confidence != Confidence::Low);
    let quick = by_priority.filter(|finding| first.iter().all(|chosen| chosen.id != finding.id));
    first.iter().copied().chain(quick).take(FIRST_FINDINGS).map(Entry::from).collect()
}

fn repository(findings: Findings) -> Repository {
    Repository {
        name: findings.metadata.scan.subject(),
        start_here: first_entries(&findings),
        findings: findings.in_order().into_iter().map(Listed::from).collect(),
        level: findings.level(),
        is_verdict_partial: findings.is_verdict_partial(),
        scan: findings.metadata.scan,
        total_findings: findings.summary.total_findings,
        by_severity: findings.summary.by_severity,
        data_sources_unavailable: findings.metadata.data_sources_unavailable,
    }
}

/// One rule's findings in each repository, by the repository's rank and name.
type ByRepository<'a> = BTreeMap<(usize, String), Vec<&'a Finding>>;

fn shared(scans: &[Findings]) -> Vec<Shared> {
    let mut by_rule: BTreeMap<&str, ByRepository> = BTreeMap::new();
    for (rank, scan) in scans.iter().enumerate() {
        for finding in scan.start_here(usize::MAX) {
            let repository = (rank, scan.metadata.scan.subject());
            by_rule.entry(&finding.rule).or_default().entry(repository).or_default().push(finding);
        }
    }
    by_rule.retain(|_, by_name| by_name.len() > 1);
    let mut shared: Vec<Shared> = by_rule.iter().filter_map(|(rule, by_name)| problem(rule, by_name)).collect();
    shared.sort_by_key(|problem| Reverse((problem.repositories.len(), problem.level)));
    shared
}

fn problem(rule: &str, by_name: &ByRepository) -> Option<Shared> {
    let (mut repositories, mut common_keys) = (Vec::new(), BTreeMap::<String, BTreeSet<String>>::new());
    for ((_, name), findings) in by_name {
        let worst = findings.iter().min_by_key(|finding| Reverse(finding.impact.score))?;
        repositories.push(Occurrence { name: name.clone(), finding: Entry::from(*worst) });
        for key in findings.iter().flat_map(|finding| &finding.keys) {
            common_keys.entry(key.clone()).or_default().insert(name.clone());
        }
    }
    common_keys.retain(|_, names| names.len() > 1);
    repositories.sort_by_key(|occurrence| Reverse(occurrence.finding.level));
    let known = registry::rules().into_iter().find(|(_, info)| info.id == rule).map(|(_, info)| info.summary);
    let summary = known.unwrap_or(by_name.values().next()?.first()?.subcategory.label()).to_owned();
    Some(Shared {
        rule: rule.to_owned(),
        summary,
        level: repositories.first()?.finding.level,
        repositories,
        common_keys,
    })
}
