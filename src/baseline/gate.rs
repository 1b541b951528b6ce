//! `--fail-on`: whether the findings fail a build.

use apex_core::model::{Confidence, Reason, Severity, slug};
use apex_core::words::{self, count};

use super::State;
use crate::findings::{Finding, Findings};

const NAMED_FINDINGS: usize = 8;

/// Why the build fails, if it does.
pub fn objection(findings: &Findings, threshold: Severity) -> Option<String> {
    let crashed = findings.metadata.data_sources_unavailable.iter().find(|gap| gap.reason == Reason::Crashed);
    if let Some(gap) = crashed {
        return Some(format!("the analysis of the {} crashed, so its findings are unknown", gap.source.label()));
    }
    let counts = |finding: &&Finding| {
        finding.impact.level >= threshold
            && finding.confidence != Confidence::Low
            && finding.baseline_state.is_none_or(|state| state == State::New)
    };
    let ids: Vec<&String> = findings.findings.iter().filter(counts).map(|finding| &finding.id).collect();
    let found = count(ids.len(), if findings.baseline.is_some() { "new finding" } else { "finding" });
    (!ids.is_empty())
        .then(|| format!("{found} of {} impact or above: {}", slug(threshold), words::list(ids, NAMED_FINDINGS)))
}
