use serde_json::{Value, json};

use crate::hub::{Hub, ago, job};
use crate::snapshot::snapshot;

#[test]
fn failing_check() {
    snapshot("failing-check", &[Hub::failing(6, "lint", "Lint").serve().scan()]);
}

#[test]
fn repeated_review_request() {
    let mut hub = Hub::with_pulls(10);
    let comments =
        ["Please add a changelog entry.", "This needs a CHANGELOG line", "Can you update the release notes?"];
    (1..).zip(comments).for_each(|(pull, body)| _ = hub.comment(pull, body));
    snapshot("repeated-review-request", &[hub.serve().scan()]);
}

#[test]
fn flaky_check() {
    let mut hub = Hub::with_pulls(20);
    let attempts = [job("test (3.12)", 1, Some("Run pytest -q")), job("test (3.12)", 2, None)];
    (1..=20).for_each(|pull| _ = hub.run(pull, if pull <= 5 { attempts.to_vec() } else { Vec::new() }));
    hub.log = Some("FAILED tests/test_cart.py::test_total - TimeoutError\n".to_owned());
    snapshot("flaky-check", &[hub.serve().scan()]);
}

#[test]
fn slow_ci() {
    let (mut hub, mut long) = (Hub::with_pulls(11), job("test (3.13)", 1, None));
    (long["started_at"], long["completed_at"]) = (json!(ago(30)), json!(ago(0)));
    for pull in 1..=11 {
        hub.run(pull, vec![long.clone()])["updated_at"] = json!(ago(60 * pull as i64 + 5));
    }
    snapshot("slow-ci", &[hub.serve().scan()]);
}

#[test]
fn red_default_branch() {
    let mut hub = Hub::default();
    (1..=30).for_each(|push| _ = hub.push(push, vec![job("lint", 1, (push % 3 == 0).then_some("Lint"))]));
    snapshot("red-default-branch", &[hub.serve().scan()]);
}

#[test]
fn agent_pr_gap() {
    let mut hub = Hub::with_pulls(40);
    (0..20).for_each(|at| hub.pulls[at]["head"]["ref"] = json!(format!("codex/task-{at}")));
    (0..10).chain(38..40).for_each(|at| hub.pulls[at]["merged_at"] = Value::Null);
    snapshot("agent-pr-gap", &[hub.serve().scan()]);
}

#[test]
fn review_hotspot() {
    let mut hub = Hub::with_pulls(10);
    (1..=8).for_each(|pull| hub.comment(pull, "Please fix this.")["path"] = json!("billing/tax.py"));
    (9..=10).for_each(|pull| hub.comment(pull, "Please fix this.")["path"] = json!("misc/part1.py"));
    let stage = hub.serve();
    stage.repo.background(22).touch(&["billing/tax.py"]).commit("Add tax");
    snapshot("review-hotspot", &[stage.scan()]);
}
