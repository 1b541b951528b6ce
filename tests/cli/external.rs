//! External analyzers, as shell scripts.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::support::*;

fn report(change: impl FnOnce(&mut Value)) -> String {
    let mut insight = json!({
        "rule": "gone", "subcategory": "CAS-1", "key": "path:src/routes.py", "stance": "symptom",
        "title": "A tool misses the routes", "description": "It looks for them.", "confidence": "high",
        "evidence": [{"type": "code_snippet", "location": "src/urls.py:1", "detail": "They are here", "snippet": "ROUTES"}],
        "impact": {"score": 3, "reasoning": "Small."}, "effort": {"score": 1, "reasoning": "Quick."},
        "action": {"type": "add_docs", "title": "Say so", "description": "In the guide."},
    });
    change(&mut insight);
    format!(
        "echo '{}'",
        json!({"schema_version": 1, "metadata": {"data_source": "source_code"}, "insights": [insight]})
    )
}

/// A home folder whose settings name `script` as the analyzer `mine`.
fn home_with(script: &str, seconds: u32) -> TestRepo {
    let home = TestRepo::without_git();
    let settings = format!("[[analyzers]]\nname = 'mine'\ncommand = ['sh', 'mine.sh']\ntimeout_seconds = {seconds}\n");
    home.write(".config/apex/mine.sh", script).write(".config/apex/apex.toml", settings);
    home
}

fn scan_command(repo: &TestRepo, home: &TestRepo, flags: &[&str]) -> std::process::Command {
    let mut scan = command(repo.path(), &[&["scan", "--offline", "--now", NOW, "--format", "json"], flags].concat());
    scan.env("HOME", home.path()).env("PATH", std::env::var_os("PATH").unwrap());
    scan
}

fn scan_with(repo: &TestRepo, home: &TestRepo, flags: &[&str]) -> Run {
    scan_command(repo, home, flags).output().unwrap().into()
}

#[test]
fn it_gets_the_snapshot_and_its_insights_merge_like_any_others() {
    let (repo, home) = (repo_with_renamed_file(), home_with(&format!("cat >\"$HOME/given\"; {}", report(|_| {})), 60));
    let findings = json(&scan_with(&repo, &home, &[]));
    assert_eq!(home.read("given"), repo.read(".apex/snapshot.json"));
    let joined = of_rule(&findings, "stale-path")[0];
    assert_eq!(
        (&joined["analyzers"], &joined["impact"]["score"]),
        (&json!(["agent-context", "external/mine"]), &json!(6))
    );
    assert_eq!(json(&apex(repo.path(), &["merge", "--format", "json"])), findings);
    scan_with(&repo, &home, &["--skip", "mine"]);
    assert!(!repo.path().join(".apex/reports/external/mine.json").exists());
}

#[test]
fn the_repository_can_accept_its_findings() {
    let (repo, home) = (repo_with_renamed_file(), home_with(&report(|_| {}), 60));
    assert_eq!(of_rule(&json(&scan_with(&repo, &home, &["--only", "mine"])), "mine/gone").len(), 1);
    repo.write("apex.toml", "[[accept]]\nrule = 'mine/gone'\nreason = 'Known'");
    assert_eq!(json(&scan_with(&repo, &home, &["--only", "mine"]))["accepted"][0]["rule"], "mine/gone");
}

#[test]
fn one_that_fails_is_unavailable_with_its_reason_and_fails_the_gate() {
    let repo = repo_with_renamed_file();
    let cite = |location: &str| report(|insight| insight["evidence"][0]["location"] = json!(location));
    for (script, reason, detail) in [
        ("echo oops >&2; exit 3".to_owned(), "crashed", "status: 3"),
        ("kill -9 $$".to_owned(), "crashed", "signal"),
        ("sleep 600 & wait".to_owned(), "timeout", "after 1 second"),
        ("yes".to_owned(), "too_large", "16 MiB"),
        ("echo nonsense".to_owned(), "protocol_error", "no report"),
        (report(|_| {}).replace("\"schema_version\":1", "\"schema_version\":9"), "protocol_error", "version 9"),
        (report(|insight| insight["evidence"] = json!([])), "invalid_report", "no evidence"),
        (cite("../../etc/passwd"), "invalid_report", "no path"),
        (cite("src/urls.py:70"), "invalid_report", "not in the file"),
        (cite("AGENTS.md:1"), "invalid_report", "snippet"),
    ] {
        let home = home_with(&script, if reason == "timeout" { 1 } else { 60 });
        let run = scan_with(&repo, &home, &["--fail-on", "critical"]);
        let findings = json(&run);
        let gap = &findings["metadata"]["data_sources_unavailable"][0];
        assert!(gap["analyzer"] == "external/mine" && gap["reason"] == reason, "{script}: {gap}");
        assert!(gap["detail"].as_str().unwrap().contains(detail), "{gap}");
        assert_eq!((run.code, of_rule(&findings, "stale-path").len()), (1, 1));
        assert_eq!((run.stderr.contains("oops"), run.stdout.contains("oops")), (script.contains("oops"), false));
    }
}

#[test]
fn ctrl_c_ends_it_too() {
    let (repo, home) = (
        repo_with_renamed_file(),
        home_with("echo $$ >\"$HOME/new\"; mv \"$HOME/new\" \"$HOME/pid\"; exec sleep 600", 60),
    );
    let mut scan = scan_command(&repo, &home, &[]).spawn().unwrap();
    while !home.path().join("pid").exists() {
        assert!(scan.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    let signal = |name: &str, id: &str| {
        std::process::Command::new("sh").args(["-c", &format!("kill -{name} {id}")]).output().unwrap().status.success()
    };
    assert!(signal("INT", &scan.id().to_string()) && !scan.wait().unwrap().success());
    assert!(!signal("0", home.read("pid").trim()) && !repo.path().join(".apex/findings.json").exists());
}

#[test]
fn a_flag_names_one_and_with_rev_it_sees_the_commit() {
    let (repo, home) = (repo_with_renamed_file(), TestRepo::without_git());
    home.write("Look.sh", format!("#!/bin/sh\ncp \"$APEX_SCAN_ROOT/AGENTS.md\" \"$HOME/seen\"\n{}", report(|_| {})));
    let program = home.path().join("Look.sh");
    std::fs::set_permissions(&program, PermissionsExt::from_mode(0o755)).unwrap();
    let committed = repo.read("AGENTS.md");
    let run = scan_with(
        repo.write("AGENTS.md", "edited"),
        &home,
        &["--rev", "HEAD", "--only", "git-history", "--analyzer", program.to_str().unwrap()],
    );
    assert_eq!((of_rule(&json(&run), "look/gone").len(), home.read("seen")), (1, committed));
    assert_eq!(reasons(&json(&scan_with(&repo, &home, &["--analyzer", "./missing"])), "source_code"), ["not_found"]);
}

#[test]
fn the_repository_cannot_stand_in_for_the_users_script() {
    let (repo, home) = (repo_with_renamed_file(), home_with("", 60));
    std::fs::remove_file(home.path().join(".config/apex/mine.sh")).unwrap();
    let findings = json(&scan_with(repo.write("mine.sh", "touch \"$HOME/ran\""), &home, &[]));
    assert_eq!(reasons(&findings, "source_code"), ["crashed"]);
    assert!(!home.path().join("ran").exists());
}
