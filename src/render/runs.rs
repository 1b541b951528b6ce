//! The verdict on a run's record, for a terminal.

use apex_agent_runs::Verdict;
use apex_model::words::slug;

use super::one_line;

pub fn verdict(record: &str, verdict: &Verdict) -> String {
    let mut lines = vec![format!("{record}: {}", slug(verdict.status))];
    lines.extend(verdict.reasons.iter().map(|reason| format!("  invalid: {reason}")));
    lines.extend(verdict.unavailable.iter().map(|field| format!("  unavailable: {field}")));
    lines.extend(verdict.unverified.iter().map(|check| format!("  not checked: {}", check.replace('_', " "))));
    lines.extend(verdict.escalation.iter().map(|note| format!("  escalation: {}: {}", note.kind, note.detail)));
    lines.iter().map(|line| one_line(line) + "\n").collect()
}
