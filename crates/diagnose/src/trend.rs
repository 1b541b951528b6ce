//! Makes the record that a scan leaves in the history.

use std::collections::BTreeSet;

use apex_model::baseline::Entry;
use apex_model::trend::{Headline, Past, Point, Record, Step};
use apex_model::{Findings, SCHEMA_VERSION};

use crate::compare::compare;

/// What this scan adds to the history.
pub fn history_record(past: &Past, findings: &Findings) -> Record {
    let comparison = past.previous.as_ref().map(|previous| compare(previous, findings));
    let headline = |entry: &Entry| Headline {
        fingerprint: entry.fingerprint.clone(),
        rule: entry.rule.clone(),
        title: entry.labelled_title(),
        level: entry.level,
    };
    let step = comparison.as_ref().map(|comparison| Step {
        new: comparison.new.iter().map(|new| headline(&new.entry)).collect(),
        fixed: comparison.fixed.iter().map(headline).collect(),
        unchecked: comparison.unchecked.len(),
        accepted: BTreeSet::from_iter(comparison.accepted.iter().map(|entry| &entry.fingerprint)).len(),
        inputs_changed: comparison.inputs_changed.clone(),
    });
    let scan = &findings.metadata.scan;
    let point = Point {
        scan_id: scan.scan_id.clone(),
        generated_at: scan.generated_at,
        commit: scan.commit.clone(),
        folder: scan.folder.clone(),
        level: findings.level(),
        total_findings: findings.summary.total_findings,
        by_severity: findings.summary.by_severity.clone(),
        since_previous: step,
    };
    Record { schema_version: SCHEMA_VERSION, point, baseline: findings.to_baseline_after(comparison.as_ref()) }
}
