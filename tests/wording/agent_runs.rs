use serde_json::Value;

use crate::records::{Task, repo_with};
use crate::snapshot::snapshot;
use crate::support;

fn scan(tasks: impl IntoIterator<Item = Task>) -> Value {
    support::scan(repo_with(tasks).path(), &["--only", "agent-runs"])
}

#[test]
fn repeated_repair() {
    snapshot("repeated-repair", &[scan((1..=3).map(Task::repaired))]);
}

#[test]
fn repeated_escalation() {
    snapshot("repeated-escalation", &[scan((1..=3).map(|number| Task::escalated(number, "round limit")))]);
}

#[test]
fn invalid_run_evidence() {
    let invalid = |number| Task::repaired(number).with("/repair_rounds", 0);
    snapshot("invalid-run-evidence", &[scan([invalid(1)]), scan([invalid(1), invalid(2)])]);
}
