use serde_json::{Value, json};

use crate::logs::*;
use crate::support::{self, TestRepo};

/// The report that a teammate's own scan writes.
fn report_of(contributor: &str, logs: &[Log]) -> String {
    let clone = shop();
    assert_eq!(found(&scan_folder(&clone, folder_of(logs).path(), &["--contributor", contributor])), [""; 0]);
    clone.read(&format!(".apex/reports/agent-logs/{contributor}.json"))
}

fn miss(id: &str) -> Log {
    Log::new(id).miss("docs/setup.md").say("No, that is the wrong one")
}

fn shared() -> TestRepo {
    let shared = folder();
    shared.write("ann.json", report_of("ann", &[miss("a")])).write("bo.json", report_of("bo", &[miss("b")]));
    shared
}

fn scan_as_cy(repo: &TestRepo, logs: &[Log], shared: &TestRepo) -> Value {
    scan_folder(repo, folder_of(logs).path(), &["--contributor", "cy", "--include", text(shared.path())])
}

fn merge(repo: &TestRepo) -> Value {
    serde_json::from_str(&support::apex(repo.path(), &["merge", "--format", "json"]).stdout).unwrap()
}

#[test]
fn what_three_people_met_once_recurs_for_the_team() {
    let (repo, shared) = (shop(), shared());
    let findings = scan_as_cy(&repo, &[miss("c")], &shared);
    assert_eq!(found(&findings), ["phantom-path path:docs/setup.md"]);
    assert!(findings["findings"][0]["description"].as_str().unwrap().contains("3 sessions of 3 contributors"));
    assert_eq!(findings["summary"]["sessions_with_frustration_signals"], json!({ "value": 3, "total": 3 }));
    let used = &findings["metadata"]["data_sources_used"];
    assert_eq!(column(used, "contributor"), ["ann", "bo", "cy"]);
    assert_eq!((&used[0]["tools"], &used[0]["findings_contributed"]), (&json!(["claude_code"]), &json!(1)));

    let copy: Value =
        serde_json::from_str(&repo.read(&format!(".apex/{}", used[0]["report_file"].as_str().unwrap()))).unwrap();
    assert_eq!(copy["metadata"]["scan_id"], findings["metadata"]["scan_id"]);
    assert_eq!(copy["metadata"]["origin_scan_id"], report(&repo, "ann")["metadata"]["scan_id"]);
    assert_eq!(merge(&repo), findings);
}

#[test]
fn teammates_reports_outlive_every_later_scan_unchanged() {
    let (repo, shared) = (shop(), shared());
    scan_as_cy(&repo, &[miss("c")], &shared);
    let without_logs = support::scan(repo.path(), &["--only", "git-history"]);
    assert_eq!(sessions(&without_logs), 0);
    assert_eq!(merge(&repo), without_logs);
    // This machine has no logs any more, and its own earlier report counts like the others.
    assert_eq!(found(&scan_with(repo.path(), &[])), ["phantom-path path:docs/setup.md"]);
    assert_eq!(repo.read(".apex/reports/agent-logs/ann.json"), shared.read("ann.json"));
}

#[test]
fn merge_takes_in_reports_that_were_dropped_into_the_folder() {
    let (repo, shared) = (shop(), shared());
    scan(&repo, &[miss("c")]);
    for name in ["ann.json", "bo.json"] {
        repo.write(&format!(".apex/reports/agent-logs/{name}"), shared.read(name));
    }
    assert_eq!(found(&merge(&repo)), ["phantom-path path:docs/setup.md"]);
    std::fs::remove_file(repo.path().join(".apex/reports/agent-logs/bo.json")).unwrap();
    assert_eq!(sessions(&merge(&repo)), 2);
}

#[test]
fn a_session_in_two_reports_counts_once() {
    let findings = scan_as_cy(&shop(), &[miss("a")], &shared());
    assert_eq!((found(&findings).len(), sessions(&findings)), (0, 2));
}

#[test]
fn an_adopted_observation_that_is_fixed_here_is_dropped() {
    let (repo, shared) = (shop(), shared());
    shared.write("di.json", report_of("di", &[miss("d")]));
    repo.write("docs/setup.md", "");
    let findings = scan_as_cy(&repo, &[], &shared);
    assert_eq!((found(&findings).len(), sessions(&findings)), (0, 3));
    assert_eq!(merge(&repo), findings);
}

#[test]
fn the_settings_apply_to_adopted_observations() {
    let (repo, shared) = (shop(), shared());
    repo.write("apex.toml", "[rules.phantom-path]\nimpact = 2\n");
    assert_eq!(scan_as_cy(&repo, &[miss("c")], &shared)["findings"][0]["impact"]["score"], 2);
    repo.write("apex.toml", "[[accept]]\nkey = 'path:docs/setup.md'\nreason = 'Coming soon'\n");
    assert_eq!(scan_as_cy(&repo, &[miss("c")], &shared)["accepted"][0]["reason"], "Coming soon");
    repo.write("apex.toml", "[rules.phantom-path]\nenabled = false\n");
    assert_eq!(found(&scan_as_cy(&repo, &[miss("c")], &shared)), [""; 0]);
}

#[test]
fn a_bad_report_is_named_and_kept_while_the_others_count() {
    let (repo, shared) = (shop(), shared());
    repo.write(".apex/reports/agent-logs/cut.json", "{\"schema_version\": 1");
    let findings = scan_as_cy(&repo, &[miss("c")], &shared);
    assert_eq!(sessions(&findings), 3);
    assert!(gaps(&findings).contains("invalid_report") && gaps(&findings).contains("cut.json"));
    assert_eq!(repo.read(".apex/reports/agent-logs/cut.json"), "{\"schema_version\": 1");
}

#[test]
fn an_included_report_cannot_choose_its_file_or_speak_for_another_repository() {
    let (repo, shared) = (shop(), shared());
    repo.git(&["remote", "add", "origin", "https://example.com/acme/shop"]);
    let changed = |name: &str, field: &str, value: &str| {
        let mut report: Value = serde_json::from_str(&shared.read(name)).unwrap();
        report["metadata"][field] = json!(value);
        shared.write(name, report.to_string());
    };
    changed("ann.json", "contributor", "../../../ann");
    changed("bo.json", "repository", "acme/bank");
    let findings = scan_as_cy(&repo, &[], &shared);
    assert_eq!(column(&findings["metadata"]["data_sources_used"], "report_file"), ["reports/adopted/ann.json"]);
    assert!(gaps(&findings).contains("acme/bank"));
}

#[test]
fn an_older_copy_never_replaces_a_newer_report() {
    let (repo, shared) = (shop(), shared());
    let newer = report_of("ann", &[miss("a"), miss("a2")]).replace("2025-06-01", "2025-06-02");
    repo.write(".apex/reports/agent-logs/ann.json", &newer);
    assert_eq!(sessions(&scan_as_cy(&repo, &[], &shared)), 3);
    assert_eq!(repo.read(".apex/reports/agent-logs/ann.json"), newer);
}

#[test]
fn an_adopted_session_is_cited_by_its_whole_name_and_only_inside_the_window() {
    let (repo, shared, id) = (shop(), shared(), "0a1b2c3d-4e5f-4061-8071-2a3b4c5d6e7f");
    shared.write("di.json", report_of("di", &[miss(id)]));
    let findings = scan_as_cy(&repo, &[], &shared);
    assert!(column(&findings["findings"][0]["evidence"], "location").contains(&format!("{id}.jsonl:2").as_str()));
    let findings = support::scan(repo.path(), &["--only", "agent-logs", "--since", "2025-04-01"]);
    assert_eq!((found(&findings).len(), sessions(&findings)), (0, 0));
}
