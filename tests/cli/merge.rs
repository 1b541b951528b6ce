//! `apex merge`, on reports written by hand.

use serde_json::{Value, json};

use crate::scan::written;
use crate::support::*;

pub fn insight(rule: &str, key: &str, group: &str, impact: u8, effort: u8) -> Value {
    json!({
        "rule": rule, "subcategory": "CAS-1", "key": key, "group": group, "title": format!("{rule} on {key}"),
        "description": "Why.", "confidence": "high",
        "evidence": [{"type": "statistical", "location": key, "detail": format!("Seen by {rule}")}],
        "impact": {"score": impact, "reasoning": "So."}, "effort": {"score": effort, "reasoning": "So."},
        "action": {"title": "Act", "description": "How.", "type": "add_docs"},
    })
}

pub fn with(mut value: Value, field: &str, content: Value) -> Value {
    value[field] = content;
    value
}

pub fn report(source: &str, insights: &[Value]) -> Value {
    let metadata =
        json!({"scan_id": "s", "data_source": source, "analyzer": source, "repository": "shop", "generated_at": NOW});
    json!({"schema_version": 1, "metadata": metadata, "scope": {"metrics": {}}, "insights": insights})
}

fn merged(reports: &[Value]) -> Value {
    let out = TestRepo::without_git();
    for (index, report) in reports.iter().enumerate() {
        out.write(&format!("reports/{index}.json"), report.to_string());
    }
    let run = apex(out.path(), &["merge", ".", "--format", "json"]);
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
    serde_json::from_str(&run.stdout).unwrap()
}

fn column(findings: &Value, pointer: &str) -> Value {
    findings["findings"].as_array().unwrap().iter().map(|finding| finding.pointer(pointer).unwrap().clone()).collect()
}

#[test]
fn merging_a_scans_reports_gives_the_same_bytes() {
    let repo = repo_with_renamed_file();
    scan(repo.path(), &["--skip", "source-code"]);
    let out = repo.path().join(".apex");
    let before = written(&out);
    std::fs::remove_file(out.join("findings.json")).unwrap();
    assert_eq!(apex(repo.path(), &["merge"]).code, 0);
    assert_eq!(written(&out), before);
}

#[test]
fn one_key_is_one_finding_worded_by_its_cause_and_raised_short_of_critical() {
    let causes = [insight("cause", "path:a", "a", 5, 1), insight("cause", "path:b", "b", 8, 1)];
    let symptoms = ["path:a", "path:b"].map(|key| with(insight("symptom", key, key, 6, 1), "stance", json!("symptom")));
    let findings = merged(&[report("git_history", &symptoms), report("agent_context", &causes)]);
    assert_eq!(column(&findings, "/rule"), json!(["cause", "cause"]));
    assert_eq!(column(&findings, "/impact/score"), json!([8, 7]));
    assert_eq!(findings["findings"][0]["data_sources"], json!(["git_history", "agent_context"]));
    assert_eq!(findings["metadata"]["data_sources_used"][0]["findings_contributed"], 2);
}

#[test]
fn one_group_is_one_finding_with_all_of_its_evidence() {
    let wording = json!({"title": "{count} dead paths", "description": "{subjects}.", "action": "Act"});
    let insights: Vec<Value> =
        (1..=7).map(|n| with(insight("r", &format!("path:{n}"), "guide", n, 1), "gathered", wording.clone())).collect();
    let findings = merged(&[report("agent_context", &insights)]);
    assert_eq!(column(&findings, "/title"), json!(["7 dead paths"]));
    assert_eq!(column(&findings, "/impact/score"), json!([7]));
    assert_eq!(findings["findings"][0]["evidence"].as_array().unwrap().len(), 7);
}

#[test]
fn findings_are_numbered_by_priority_then_impact() {
    let insights = [(2, 3), (2, 1), (8, 4), (5, 1)].map(|(impact, effort)| {
        insight("r", &format!("k:{impact}{effort}"), &format!("{impact}{effort}"), impact, effort)
    });
    let findings = merged(&[report("source_code", &insights)]);
    assert_eq!(column(&findings, "/priority_score"), json!([5.0, 2.0, 2.0, 0.67]));
    assert_eq!(column(&findings, "/impact/score"), json!([5, 8, 2, 2]));
    assert_eq!(column(&findings, "/id"), json!(["F-001", "F-002", "F-003", "F-004"]));
}

#[test]
fn the_level_follows_the_severe_findings() {
    let level = |insights: &[Value]| merged(&[report("source_code", insights)])["overall_score"]["level"].clone();
    let (high, critical) = (insight("r", "k:a", "a", 7, 1), insight("r", "k:b", "b", 9, 1));
    assert_eq!(level(std::slice::from_ref(&high)), "productive");
    assert_eq!(level(&[high, insight("r", "k:c", "c", 8, 1)]), "constrained");
    assert_eq!(level(&[with(critical.clone(), "confidence", json!("medium"))]), "constrained");
    assert_eq!(level(&[critical]), "blocked");
}

#[test]
fn a_quiet_problem_speaks_when_its_file_is_revisited_beyond_its_size() {
    let findings = |quiet: &str, source: &str, field: &str, visits: [u32; 2]| {
        let problem =
            with(with(insight("r", "size:big", "big", 4, 1), "weigh_by", json!("big")), "quiet", json!(quiet));
        let area = |path, bytes| json!({"path": path, "is_folder": false, "bytes": bytes, "heat": 0});
        let code = with(report("source_code", &[problem]), "code_map", json!([area("big", 10), area("rest", 90)]));
        let second =
            with(report(source, &[]), "activity", json!({"big": {field: visits[0]}, "rest": {field: visits[1]}}));
        column(&merged(&[code, second]), "/data_sources")
    };
    let reviewed = |quiet, visits| findings(quiet, "github_data", "review_comments", visits);
    assert_eq!(reviewed("unless_revisited", [20, 20]), json!([["source_code", "github_data"]]));
    assert_eq!(
        findings("unless_revisited", "agent_logs", "agent_reads", [20, 20]),
        json!([["source_code", "agent_logs"]])
    );
    assert_eq!(reviewed("unless_revisited", [20, 180]), json!([]));
    assert_eq!(reviewed("unless_revisited", [5, 0]), json!([]));
    assert_eq!(reviewed("always", [20, 20]), json!([]));
}

#[test]
fn structure_is_dropped_where_nobody_works_and_rises_where_it_is_hot() {
    let insights = ["cold", "warm", "hot"]
        .map(|file| with(insight("r", &format!("size:{file}"), file, 4, 1), "weigh_by", json!(file)));
    let activity = with(
        report("git_history", &[]),
        "activity",
        json!({"cold": {"commits": 1}, "warm": {"commits": 9}, "hot": {"commits": 9}}),
    );
    let findings = merged(&[
        report("source_code", &insights),
        with(activity, "hotspots", json!([{"path": "hot", "heat": 1, "reasons": []}])),
    ]);
    assert_eq!(column(&findings, "/keys/0"), json!(["size:hot", "size:warm"]));
    assert_eq!(column(&findings, "/impact/score"), json!([5, 4]));
}

#[test]
fn the_executive_summary_keeps_its_form_whatever_the_titles_hold() {
    let title = json!(format!("Run `go test ./...` | KCG F-001. Really! {}", "word ".repeat(80)));
    let insights = ["a", "b"].map(|rule| with(insight(rule, &format!("k:{rule}"), rule, 5, 1), "title", title.clone()));
    let findings = merged(&[report("source_code", &insights)]);
    let summary = findings["executive_summary"].as_str().unwrap();
    let sentences = apex_model::regex!(r"[.!?][*_`)]*(\s|$)").find_iter(summary).count();
    assert!(summary.split_whitespace().count() <= 60 && (2..=3).contains(&sentences), "{summary}");
    assert!(
        summary.contains("go test") && !summary.contains('|') && !summary.contains("KCG") && !summary.contains("F-001")
    );
}

#[test]
fn the_inventory_is_carried_through_unchanged() {
    let block = json!({"z": [1.5, null], "files": [], "a": {"later": "field"}});
    let findings = merged(&[with(report("context_inventory", &[]), "context_inventory", block.clone())]);
    assert_eq!(findings["context_inventory"].to_string(), block.to_string());
}

#[test]
fn a_damaged_report_is_named_and_the_others_still_count() {
    let repo = repo_with_renamed_file();
    scan(repo.path(), &[]);
    let run = apex(repo.write(".apex/reports/git-history.json", "{\"schema").path(), &["merge", "--format", "json"]);
    assert!(run.code == 0 && run.stderr.contains("git-history.json"));
    let findings = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(reasons(&findings, "git_history"), ["invalid_report"]);
    assert_eq!(of_rule(&findings, "stale-path").len(), 1);
}
