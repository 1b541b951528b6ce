use serde_json::{Value, json};

use crate::records::{Task, repo_with};
use crate::support::{TestRepo, of_rule, reasons, scan};

fn scanned(repo: &TestRepo) -> Value {
    scan(repo.path(), &["--only", "agent-runs"])
}

fn keys(findings: &Value, rule: &str) -> Vec<String> {
    let mut keys: Vec<String> =
        of_rule(findings, rule).iter().map(|found| found["keys"][0].as_str().unwrap().into()).collect();
    keys.sort();
    keys
}

#[test]
fn fixtures_and_other_json_are_no_evidence() {
    let repo = TestRepo::with(&[("run-evidence.json", r#"{"run_id": 1, "terminal_state": "done"}"#)]);
    repo.write("tests/fixtures/run-evidence/a.json", Task::repaired(1).with("/run_id", 1).record.to_string());
    assert!(scanned(&repo)["sections"]["agent-runs"].is_null());
    assert!(!repo.path().join(".apex/reports/agent-runs.json").exists());
}

#[test]
fn totals_leave_out_what_is_unavailable_and_what_is_invalid() {
    let repo = repo_with([
        Task::repaired(1),
        Task::escalated(2, "why"),
        Task::blocked(3),
        Task::repaired(4).with("/repair_rounds", 0),
    ]);
    repo.write("docs/working/cut.json", "{\"c3_prime_decision_ref\": {");
    let findings = scanned(&repo);
    let section = &findings["sections"]["agent-runs"];
    assert_eq!(["complete", "partial", "invalid", "blocked"].map(|name| section[name].as_u64().unwrap()), [1, 2, 2, 1]);
    assert_eq!(section["repair_rounds"], json!({"sum": 2, "runs": 1}));
    assert_eq!(section["human_interventions"], json!({"sum": 3, "runs": 3}));
    assert_eq!(section["escalation"][0]["count"], 4);
    assert_eq!(of_rule(&findings, "invalid-run-evidence")[0]["evidence"].as_array().unwrap().len(), 2);
    assert!(scanned(&repo_with([Task::blocked(1)]))["sections"]["agent-runs"]["first_pass"].is_null());
}

#[test]
fn a_repeated_repair_has_the_key_of_the_command_that_ci_runs() {
    let repo = repo_with((1..=3).map(Task::repaired));
    let workflow = "on: pull_request\njobs:\n  fmt:\n    name: Style\n    steps:\n      - run: cargo fmt --check\n";
    repo.write(".github/workflows/ci.yml", workflow).write("Cargo.toml", "[package]\nname = \"shop\"\n");
    let findings = scanned(&repo);
    assert_eq!(keys(&findings, "repeated-repair"), ["check:cargo fmt", "review-finding:missing-test"]);
    assert!(!findings["findings"].to_string().contains("formatter is not installed"));
}

#[test]
fn a_pattern_takes_three_tasks_under_one_harness_and_ends_with_a_better_one() {
    let upgraded = |task: Task| task.with("/harness_version/cli_version", "0.2.0");
    let mixed = repo_with([Task::repaired(1), Task::repaired(2), upgraded(Task::repaired(3))]);
    mixed.write("docs/working/again.json", Task::repaired(1).with("/run_id", "second").record.to_string());
    assert_eq!(keys(&scanned(&mixed), "repeated-repair"), [""; 0]);
    let mended = repo_with((1..=3).map(Task::blocked).chain((4..=6).map(Task::repaired).map(upgraded)));
    assert_eq!(keys(&scanned(&mended), "repeated-escalation"), [""; 0]);
}

#[test]
fn escalations_are_alike_only_for_one_reason() {
    let reasons = ["round limit", "round limit", "round limit", "one", "two", "three"];
    let repo = repo_with(
        (1..).zip(reasons).map(|(number, reason)| Task::escalated(number, reason)).chain((7..=9).map(Task::blocked)),
    );
    assert_eq!(keys(&scanned(&repo), "repeated-escalation"), ["escalation:plan-blocked", "escalation:round limit"]);
}

#[test]
fn exported_records_count_once_and_are_no_damaged_logs() {
    let (repo, logs) = (repo_with([Task::repaired(1)]), TestRepo::without_git());
    (1..=2).for_each(|number| _ = Task::repaired(number).write(&logs));
    logs.write("alone.json", Task::repaired(3).record.to_string());
    let findings = scan(repo.path(), &["--only", "agent-runs,agent-logs", "--logs", logs.path().to_str().unwrap()]);
    let section = &findings["sections"]["agent-runs"];
    assert_eq!(["complete", "partial", "without_task_folder"].map(|name| section[name].as_u64().unwrap()), [2, 1, 1]);
    assert!(!findings["metadata"].to_string().contains("not in a log format"));
    assert!(!findings.to_string().contains(logs.path().to_str().unwrap()));
}

#[test]
fn a_delivery_record_that_git_ignores_does_not_make_a_record_invalid() {
    let repo = repo_with([Task::repaired(1)]);
    repo.write(".gitignore", "*.jsonl\n");
    assert_eq!(scanned(&repo)["sections"]["agent-runs"]["without_task_folder"], 1);
}

#[cfg(unix)]
#[test]
fn a_link_out_of_a_task_folder_is_not_followed() {
    let (repo, outside) = (repo_with([Task { delivery: None, ..Task::repaired(1) }]), TestRepo::without_git());
    outside.write("record.jsonl", Task::repaired(1).delivery.unwrap());
    repo.link("docs/working/TASK-0001/delivery", outside.path().to_str().unwrap());
    assert!(reasons(&scanned(&repo), "agent_logs").contains(&"outside_link"));
    let run = crate::support::apex(repo.path(), &["runs", "verify", "docs/working/TASK-0001/run-evidence.json"]);
    assert!(run.code == 2 && run.stderr.contains("is a link"), "{}", run.stderr);
}
