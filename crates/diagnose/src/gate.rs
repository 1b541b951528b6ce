//! `--fail-on`: whether the findings fail a build.

use apex_model::words::{self, count, slug};
use apex_model::{Confidence, Finding, Findings, Reason, Severity, State};

const NAMED_FINDINGS: usize = 8;

/// Why the build fails, if it does.
pub fn objection(findings: &Findings, threshold: Severity) -> Option<String> {
    if let Some(gap) = findings.failures().next() {
        let how = if gap.reason == Reason::Crashed { "crashed" } else { "failed" };
        return Some(format!("the analysis of the {} {how}, so its findings are unknown", gap.label()));
    }
    let counts = |finding: &&Finding| {
        finding.impact.level >= threshold
            && finding.confidence != Confidence::Low
            && findings.may_gate(finding)
            && finding.baseline_state.is_none_or(|state| state == State::New)
    };
    let mut ids: Vec<&String> = findings.findings.iter().filter(counts).map(|finding| &finding.id).collect();
    // `apex diff` compares two finished scans, and the later one may have left a new problem out.
    let left_out = findings.baseline.iter().flat_map(|comparison| &comparison.new).filter(|new| new.id.is_empty());
    let serious = left_out
        .map(|new| &new.entry)
        .filter(|entry| entry.level >= threshold && entry.confidence != Some(Confidence::Low));
    ids.extend(serious.map(|entry| &entry.location));
    let found = count(ids.len(), if findings.baseline.is_some() { "new finding" } else { "finding" });
    (!ids.is_empty())
        .then(|| format!("{found} of {} impact or above: {}", slug(threshold), words::list(ids, NAMED_FINDINGS)))
}
