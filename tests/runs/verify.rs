use apex_files::encoding::encode_like;
use serde_json::{Value, json};

use crate::records::Task;
use crate::support::{TestRepo, apex};

fn verify_in(repo: &TestRepo, arguments: &[&str]) -> (i32, Value) {
    let run = apex(repo.path(), &[&["runs", "verify", "--json"], arguments].concat());
    (run.code, serde_json::from_str(&run.stdout).expect(&run.stderr))
}

fn verify(task: &Task, flags: &[&str]) -> (i32, Value) {
    let repo = TestRepo::without_git();
    verify_in(&repo, &[&[task.write(&repo).as_str()], flags].concat())
}

fn assert_invalid(task: &Task, reason: &str) {
    let (code, verdict) = verify(task, &[]);
    assert!(code == 1 && verdict["reasons"].to_string().contains(reason), "{reason}: {verdict}");
}

#[test]
fn a_record_that_agrees_with_its_folder_is_complete() {
    let (code, verdict) = verify(&Task::repaired(1), &["--strict"]);
    assert_eq!((code, &verdict["status"]), (0, &json!("complete")), "{verdict}");
    assert_eq!(verdict["escalation"][0]["kind"], "unknown_record_kind");
}

#[test]
fn a_partial_record_lists_what_is_unavailable_and_fails_only_when_strict() {
    let task = Task::blocked(1).with("/cost_metrics", json!({"tokens": "unavailable"}));
    let (code, verdict) = verify(&task, &[]);
    assert_eq!((code, &verdict["status"]), (0, &json!("partial")));
    let fields =
        ["ci_outcomes", "cost_metrics.tokens", "final_head_sha", "quality_metrics", "repair_rounds", "review_findings"];
    assert_eq!(verdict["unavailable"], json!(fields));
    assert_eq!(verify(&task, &["--strict"]).0, 1);
}

#[test]
fn changing_any_derived_field_makes_a_record_invalid() {
    let other_hash = json!(format!("sha256:{}", "f".repeat(64)));
    for (pointer, value) in [
        ("/task_id", json!("TASK-0002")),
        ("/plan_hash", other_hash.clone()),
        ("/source_sha", json!("1a2b3c5")),
        ("/c3_prime_decision_ref/path", json!("docs/working/TASK-0002/approvals/c3.json")),
        ("/c3_prime_decision_ref/plan_package_hash", other_hash),
        ("/final_head_sha", json!("2222222")),
        ("/repair_rounds", json!(3)),
        ("/repair_rounds", json!("unavailable")),
        ("/ci_outcomes/0/conclusion", json!("failure")),
        ("/ci_outcomes", json!([])),
        ("/review_findings/0/disposition", json!("{'kind': 'rejected', 'repair_commit': '3333333'}")),
        ("/review_findings/1/id", json!("naming")),
        ("/terminal_state", json!("HUMAN_ESCALATED")),
        ("/quality_metrics/first_pass", json!(true)),
        ("/quality_metrics/rounds", json!(2)),
        ("/quality_metrics", json!("unavailable")),
        ("/human_interventions", json!([])),
    ] {
        assert_invalid(&Task::repaired(1).with(pointer, value), pointer.split('/').nth(1).unwrap());
    }
}

#[test]
fn what_is_unavailable_may_not_be_padded() {
    assert_invalid(&Task::escalated(1, "why").with("/repair_rounds", 0), "repair_rounds");
    assert_invalid(&Task::blocked(1).with("/ci_outcomes", json!([])), "ci_outcomes");
    assert_invalid(&Task::escalated(1, "why").with("/terminal_state", "MERGE_READY"), "terminal_state");
}

#[test]
fn every_fault_of_shape_is_named() {
    let mut task =
        Task::repaired(1).with("/_note", 1).with("/evidence_refs/0", "/etc/x").with("/schema_version", "2.0");
    task.record["evidence_status"] = "complete".into();
    task.record.as_object_mut().unwrap().remove("run_id");
    let reasons = verify(&task, &[]).1["reasons"].to_string();
    for field in ["_note", "evidence_refs[0]", "schema_version", "evidence_status", "run_id"] {
        assert!(reasons.contains(field), "{field}: {reasons}");
    }
}

#[test]
fn an_edited_or_broken_delivery_entry_is_named_by_its_line() {
    let edited = |from, to| Task {
        delivery: Task::repaired(1).delivery.map(|text| text.replace(from, to)),
        ..Task::repaired(1)
    };
    assert_invalid(&edited("\"taxonomy\": \"code\"", "\"taxonomy\": \"flaky\""), "line 2 of");
    assert_invalid(&edited("\"notice\"", "notice"), "line 6 of");
}

#[test]
fn a_record_finds_its_folder_and_says_when_it_cannot() {
    let (repo, task) = (TestRepo::new(), Task::repaired(1));
    repo.write("out/a.json", encode_like(b"\xFF\xFE", &task.record.to_string()));
    assert_eq!(verify_in(&repo, &["out/a.json"]).1["unverified"], json!(["task_folder"]));
    task.write(&repo);
    assert_eq!(verify_in(&repo, &["out/a.json"]).1["status"], "complete");
    Task::repaired(2).write(&repo);
    assert_eq!(verify_in(&repo, &["out/a.json", "docs/working/TASK-0002"]).1["status"], "invalid");
}

#[test]
fn what_cannot_be_read_is_an_error_that_names_it() {
    let repo = TestRepo::without_git();
    repo.write("big.json", " ".repeat(2 << 20)).write("cut.json", "{\"run_id\": ");
    repo.write("old.json", r#"{"boundary_check": "", "w_check": {}, "decision": "BLOCKED"}"#);
    for (arguments, cause) in [
        (&["gone.json"][..], "gone.json"),
        (&["big.json"], "1 MiB"),
        (&["old.json"], "arbiter"),
        (&["cut.json", "nowhere"], "nowhere"),
    ] {
        let run = apex(repo.path(), &[&["runs", "verify"], arguments].concat());
        assert!(run.code == 2 && run.stderr.contains(cause), "{}", run.stderr);
    }
    let run = apex(repo.path(), &["runs", "verify", "cut.json"]);
    assert!(run.code == 1 && run.stdout.contains("invalid: the file is not JSON"), "{}", run.stdout);
}
