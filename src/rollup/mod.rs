//! `rollup.json`: many scans at a glance, and the problems that they share. The doc comments become its JSON Schema.

mod find;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use apex_model::baseline::Entry;
use apex_model::scan::{ScanIdentity, SourceGap};
use apex_model::{BySeverity, Confidence, Finding, Findings, Level, SCHEMA_VERSION, Severity, redact};
use schemars::JsonSchema;
use serde::Serialize;

use crate::registry;

pub use find::read_all;

const FIRST_FINDINGS: usize = 3;

#[derive(Serialize, JsonSchema)]
pub struct Rollup {
    pub schema_version: u32,
    /// The newest scan of each, worst first.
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
    pub total_findings: usize,
    pub by_severity: BySeverity,
    pub start_here: Vec<Entry>,
    pub data_sources_unavailable: Vec<SourceGap>,
}

#[derive(Serialize, JsonSchema)]
pub struct Shared {
    pub rule: String,
    pub summary: String,
    /// The highest in any repository.
    pub level: Severity,
    /// The worst finding of each repository.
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
        let shared = shared(&scans);
        let mut repositories: Vec<Repository> = scans.into_iter().map(repository).collect();
        repositories.sort_by_key(|Repository { level, by_severity: by, .. }| {
            (level.map(|level| level as u8), Reverse((by.critical, by.high, by.medium, by.low)))
        });
        let unreadable = unreadable.iter().map(|problem| redact::prose(problem)).collect();
        Self { schema_version: SCHEMA_VERSION, repositories, shared, unreadable }
    }
}

fn repository(findings: Findings) -> Repository {
    Repository {
        name: findings.metadata.scan.subject(),
        start_here: findings.start_here(FIRST_FINDINGS).into_iter().map(Entry::from).collect(),
        level: findings.level(),
        scan: findings.metadata.scan,
        total_findings: findings.summary.total_findings,
        by_severity: findings.summary.by_severity,
        data_sources_unavailable: findings.metadata.data_sources_unavailable,
    }
}

fn shared(scans: &[Findings]) -> Vec<Shared> {
    let mut by_rule: BTreeMap<&str, BTreeMap<String, Vec<&Finding>>> = BTreeMap::new();
    for scan in scans {
        for finding in scan.findings.iter().filter(|finding| finding.confidence != Confidence::Low) {
            by_rule.entry(&finding.rule).or_default().entry(scan.metadata.scan.subject()).or_default().push(finding);
        }
    }
    by_rule.retain(|_, by_name| by_name.len() > 1);
    let mut shared: Vec<Shared> = by_rule.iter().filter_map(|(rule, by_name)| problem(rule, by_name)).collect();
    shared.sort_by_key(|problem| Reverse((problem.repositories.len(), problem.level)));
    shared
}

fn problem(rule: &str, by_name: &BTreeMap<String, Vec<&Finding>>) -> Option<Shared> {
    let (mut repositories, mut common_keys) = (Vec::new(), BTreeMap::<String, BTreeSet<String>>::new());
    for (name, findings) in by_name {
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
