use std::fs;

use serde_json::{Value, json};

use crate::shop::{AUDIT, Audit, TIME, json_of, keys, shop, skill};
use crate::support::{NOW, Run, TestRepo, apex, command, of_rule, reasons, scan};

const REPORT: [&str; 7] = ["report", "--audit", AUDIT, "--since", "30d", "--now", NOW];

fn scanned(repo: &TestRepo) -> Value {
    scan(repo.path(), &["--only", "skill-routing", "--audit", AUDIT])
}

fn report(repo: &TestRepo) -> Run {
    apex(repo.path(), &[&["skills"], &REPORT[..]].concat())
}

#[test]
fn the_report_counts_the_window_and_judges_by_the_first_fetch() {
    let repo = shop();
    let audit = Audit::create(repo.path());
    audit.ask(1, "early", &["refunds"], Some(1)).ask(1, "late", &[], None);
    audit
        .run("UPDATE audit SET ts = '2025-01-01T00:00:00Z'; UPDATE audit SET ts = '2025-07-01T00:00:00Z' WHERE id = 2");
    audit.ask(1, "refund", &["refunds"], Some(1)).ask(1, "page", &["refunds", "translate"], Some(2));
    audit.ask(2, "order", &["refunds"], None).ask(1, "Resize  photos", &[], None);
    audit.run(&format!(
        "INSERT INTO fetch VALUES (NULL, '{TIME}', 'refunds', NULL, 4, 1), (NULL, '{TIME}', 'refunds', NULL, 99, 1)"
    ));
    let report = json_of(&repo, &REPORT);
    assert_eq!([&report["since"], &report["total_requests"]], [&json!("2025-05-02T00:00:00.000Z"), &json!(5)]);
    let expected = json!({"available": true, "resolves_with_candidates": 4, "accepted_count": 2, "acceptance_rate": 0.5,
        "observed_mrr": 0.75, "top1_acceptance_rate": 0.5, "uncorrelated_fetch_count": 1});
    assert_eq!(report["acceptance"], expected);
    assert_eq!(report["top_empty_shortlist_queries"], json!([{"query": "Resize  photos", "count": 1}]));
    assert_eq!(report["top_unused_shortlist_queries"], json!([{"query": "order", "count": 2}]));
}

#[test]
fn an_old_log_has_no_acceptance_and_no_unused_shortlists() {
    let repo = shop();
    Audit::create(repo.path())
        .ask(5, "order", &["refunds"], None)
        .run("DROP TABLE fetch; ALTER TABLE audit DROP COLUMN request_id; ALTER TABLE audit DROP COLUMN degraded_from");
    assert_eq!(json_of(&repo, &REPORT)["acceptance"], json!({"available": false, "uncorrelated_fetch_count": 0}));
    assert!(report(&repo).stderr.contains("older Skillmux"));
    let findings = scanned(&repo);
    assert!(findings["sections"]["skill-routing"]["skills"][0]["taken"].is_null());
    assert_eq!(findings["findings"], json!([]));
}

#[test]
fn a_bad_database_is_an_error_in_a_report_and_a_gap_in_a_scan_and_stays_as_it_is() {
    let repo = shop();
    Audit::create(repo.path()).ask(200, "order", &["refunds"], None);
    let sound = fs::read(repo.path().join(AUDIT)).unwrap();
    for (content, cause, reason) in [
        (&b""[..], "is empty", "unreadable"),
        (b"some notes, and no database", "not a SQLite database", "not_supported"),
        (&sound[..5000], "is corrupt", "unreadable"),
    ] {
        repo.write(AUDIT, content);
        let run = report(&repo);
        assert!(run.code == 2 && run.stderr.contains(cause) && run.stderr.contains(AUDIT), "{}", run.stderr);
        assert!(reasons(&scanned(&repo), "agent_logs").contains(&reason));
        assert_eq!(fs::read(repo.path().join(AUDIT)).unwrap(), content);
        assert!(!repo.path().join("audit.sqlite3-wal").exists());
    }
}

#[test]
fn a_writer_in_wal_mode_is_no_obstacle_and_any_other_is_a_lock() {
    let repo = shop();
    let audit = Audit::create(repo.path());
    audit.ask(2, "order", &[], None).run("BEGIN EXCLUSIVE; DELETE FROM audit");
    assert_eq!(json_of(&repo, &REPORT)["total_requests"], 2);
    audit.run("ROLLBACK; PRAGMA journal_mode = DELETE; BEGIN EXCLUSIVE; DELETE FROM audit");
    let run = report(&repo);
    assert!(run.code == 2 && run.stderr.contains("is locked"), "{}", run.stderr);
}

#[test]
fn damaged_rows_are_counted_and_the_rest_is_read() {
    let repo = shop();
    let audit = Audit::create(repo.path());
    audit
        .ask(3, "order", &[], None)
        .ask(1, &"x".repeat(70_000), &[], None)
        .run("UPDATE audit SET candidates = '{' WHERE id = 1");
    assert_eq!(json_of(&repo, &REPORT)["total_requests"], 2);
    assert!(report(&repo).stderr.contains("2 damaged or oversized rows"));
}

#[test]
fn the_rules_fire_on_what_recurs_and_stop_once_it_is_mended() {
    let repo = shop();
    let audit = Audit::create(repo.path());
    audit.ask(2, "Resize  photos", &[], None).ask(1, "resize photos", &[], None).ask(2, "rare wish", &[], None);
    audit.ask(3, "sort order", &["refunds"], None).ask(3, "page", &["translate"], None).ask(
        2,
        "page",
        &["translate"],
        Some(1),
    );
    audit.ask(3, "elsewhere", &["foreign"], None);
    audit.run("UPDATE audit SET degraded_from = 'hybrid', degradation_reason = 'embedding_timeout' WHERE id <= 6");
    let findings = scanned(&repo);
    let gaps = of_rule(&findings, "skill-gap");
    assert_eq!((gaps.len(), &gaps[0]["evidence"][0]["snippet"]), (1, &json!("resize photos")));
    assert_eq!(keys(&findings, "unused-shortlist"), ["refunds"]);
    assert_eq!(of_rule(&findings, "degraded-routing")[0]["action"]["title"], "Repair Skillmux's embedding service");

    skill(&repo, ".claude/skills/photos", "Resize product photos");
    skill(&repo, ".claude/skills/refunds", "Refund a payment");
    audit.ask(20, "page", &["translate"], Some(1));
    assert_eq!(scanned(&repo)["findings"], json!([]));
}

#[test]
fn queries_are_redacted_and_one_setting_keeps_them_out() {
    let repo = shop();
    Audit::create(repo.path()).ask(3, "mail kim@example.org the zebra, password is hunter", &[], None);
    let everything = || format!("{} {} {}", scanned(&repo), repo.read(".apex/report.html"), report(&repo).stdout);
    let quoted = everything();
    assert!(quoted.contains("zebra") && !quoted.contains("kim@") && !quoted.contains("hunter"));
    repo.write("apex.toml", "[logs]\nquotes = false\n");
    assert!(!everything().contains("zebra"));
    assert_eq!(keys(&scanned(&repo), "skill-gap").len(), 1);
}

#[test]
fn the_machines_log_counts_only_where_it_is_about_these_skills() {
    let (repo, home) = (shop(), TestRepo::without_git());
    let audit = Audit::create(&home.path().join(".local/state/skillmux"));
    let scanned = || {
        let arguments = ["scan", "--only", "skill-routing", "--now", NOW, "--format", "json"];
        serde_json::from_slice::<Value>(
            &command(repo.path(), &arguments).env("HOME", home.path()).output().unwrap().stdout,
        )
        .unwrap()
    };
    audit.ask(3, "zebra", &[], None).ask(3, "other", &["foreign"], Some(1));
    assert!(scanned()["sections"]["skill-routing"].is_null());
    audit.ask(1, "refund", &["refunds"], Some(1));
    assert_eq!(scanned()["sections"]["skill-routing"]["own_requests"], 1);
    assert!(!scanned().to_string().contains("zebra"));
    audit.ask(3, "refund", &["refunds"], Some(1));
    assert_eq!(keys(&scanned(), "skill-gap").len(), 1);
}

#[test]
fn a_log_among_the_named_logs_is_read_and_is_no_damaged_session() {
    let (repo, logs) = (shop(), TestRepo::without_git());
    Audit::create(logs.path()).ask(1, "refund", &["refunds"], Some(1));
    let findings = scan(repo.path(), &["--only", "skill-routing,agent-logs", "--logs", logs.path().to_str().unwrap()]);
    assert_eq!(findings["sections"]["skill-routing"]["requests"], 1);
    assert!(!findings["metadata"].to_string().contains(AUDIT));
}
