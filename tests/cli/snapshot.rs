//! What a scan depends on, and what `apex diff` makes of it.

use serde_json::{Value, json};

use crate::support::{json as printed, *};

fn snapshot(repo: &TestRepo, flags: &[&str]) -> Value {
    scan(repo.path(), flags);
    stored(repo, ".apex/snapshot.json")
}

fn revision<'a>(snapshot: &'a Value, source: &str) -> &'a Value {
    let found = snapshot["sources"].as_array().unwrap().iter().find(|own| own["sourceId"] == source);
    found.map_or(&Value::Null, |found| &found["revision"])
}

#[test]
fn the_snapshot_names_the_scan_its_analyzers_and_its_commit() {
    let repo = repo_with_renamed_file();
    let snapshot = snapshot(&repo, &["--only", "agent-context,git-history"]);
    assert_eq!(snapshot["runId"], stored(&repo, ".apex/findings.json")["metadata"]["scan_id"]);
    let agents: Vec<&Value> = snapshot["agents"].as_array().unwrap().iter().map(|agent| &agent["agentId"]).collect();
    assert_eq!(agents, ["git-history", "agent-context"]);
    assert_ne!(snapshot["agents"][0]["hash"], snapshot["agents"][1]["hash"]);
    assert_eq!(*revision(&snapshot, "repository"), repo.head());
    assert_eq!(snapshot["modelProfile"]["profileId"], "none");
}

#[test]
fn equal_inputs_give_an_equal_hash_in_any_folder_at_any_time() {
    let repo = repo_with_renamed_file();
    let clone = clone_of(&repo, &[]);
    for copy in [&repo, &clone] {
        copy.write("notes.md", "uncommitted")
            .write("logs/a.jsonl", include_str!("../../fixtures/logs/claude-code.jsonl"));
    }
    let first = snapshot(&repo, &["--logs", "logs"]);
    assert_eq!(snapshot(&repo, &["--logs", "logs"]), first);
    apex(clone.path(), &["scan", "--offline", "--logs", "logs", "--out", "elsewhere", "--now", "2025-07-01"]);
    let second = stored(&clone, "elsewhere/snapshot.json");
    assert_eq!((&first["hash"], &first["snapshotId"]), (&second["hash"], &second["snapshotId"]));
    assert_ne!(first["runId"], second["runId"]);
    assert_ne!(*revision(&first, "agent-logs"), "none");
}

#[test]
fn every_kind_of_uncommitted_change_changes_the_hash_and_undoing_it_restores_it() {
    let repo = TestRepo::with(&[("a.py", "one\n"), (".gitignore", "*.log\n")]);
    let clean = snapshot(&repo, &[]);
    assert!(revision(&clean, "repository/uncommitted").is_null());
    let changes: [&dyn Fn(); 4] =
        [&|| _ = repo.write("a.py", "two\n"), &|| _ = repo.write("b.py", ""), &|| _ = repo.remove("a.py"), &|| {
            _ = repo.write("a.py", "six\n").git(&["add", "a.py"])
        }];
    let mut seen = vec![clean["hash"].clone()];
    for change in changes {
        change();
        let hash = snapshot(&repo, &[])["hash"].clone();
        assert!(!seen.contains(&hash));
        seen.push(hash);
        repo.git(&["reset", "-q", "--hard"]);
        repo.git(&["clean", "-qf"]);
    }
    assert_eq!(snapshot(repo.write("ignored.log", "x").write("a.py", "one\n"), &[]), clean);
}

#[test]
fn a_skill_counts_by_the_content_of_its_whole_folder() {
    let repo = TestRepo::with(&[
        (".claude/skills/ship/SKILL.md", "---\ndescription: Ship\n---\n"),
        (".claude/skills/ship/go.sh", "a"),
    ]);
    let before = snapshot(&repo, &[])["skills"].clone();
    assert_eq!(before[0]["skillId"], "ship");
    assert_eq!(snapshot(repo.write("other.md", "x"), &[])["skills"], before);
    assert_ne!(snapshot(repo.write(".claude/skills/ship/go.sh", "b"), &[])["skills"][0]["hash"], before[0]["hash"]);
}

#[test]
fn diff_says_whether_the_repository_the_settings_or_apex_changed() {
    let (repo, outs) = (repo_with_renamed_file(), TestRepo::without_git());
    let into = |name: &str, flags: &[&str]| {
        scan(repo.path(), &[&["--out", outs.path().join(name).to_str().unwrap()], flags].concat())
    };
    let changed =
        |new: &str| printed(&apex(outs.path(), &["diff", "old", new, "--format", "json"]))["inputs_changed"].clone();
    let mut by_another_build = into("old", &[]);
    by_another_build["metadata"]["snapshot"]["apex"] = json!("sha256:0");
    outs.write("other.json", by_another_build.to_string());
    into("same", &[]);
    into("tuned", &["--skip", "agent-logs"]);
    repo.touch(&["src/urls.py"]);
    into("edited", &[]);
    let expected = [json!([]), json!(["settings"]), json!(["repository"]), json!(["apex"])];
    assert_eq!(["same", "tuned", "edited", "other.json"].map(changed), expected);
    assert!(
        apex(outs.path(), &["diff", "old", "edited"])
            .stdout
            .contains("Changed: the repository. The same: the settings and apex.")
    );
}

#[test]
fn a_file_from_a_newer_apex_is_refused_by_name_and_left_untouched() {
    let newer = [
        ("snapshot.json", r#"{"workflow": {"version": "99"}}"#),
        ("scan.json", r#"{"schema_version": 99}"#),
        ("reports/source-code.json", r#"{"schema_version": 99}"#),
        ("reports/git-history.json", "{\n  \"schema_version\": 99,\n  \"metadata\": {}\n}\n"),
    ];
    for (file, content) in newer {
        let repo = repo_with_renamed_file();
        scan(repo.path(), &[]);
        let before = contents(&repo.write(&format!(".apex/{file}"), content).path().join(".apex"));
        let run = apex(repo.path(), &["scan", "--offline"]);
        assert!(run.code == 2 && run.stderr.contains(&format!("{file} has format version 99")), "{}", run.stderr);
        assert!(contents(&repo.path().join(".apex")) == before);
    }
}

#[test]
fn scans_that_race_into_one_folder_never_mix_their_reports() {
    let repo = repo_with_renamed_file();
    let start = |only| command(repo.path(), &["scan", "--offline", "--quiet", "--only", only]).spawn().unwrap();
    let racing =
        ["source-code,git-history", "agent-context", "git-history,context-inventory", "source-code"].map(start);
    assert!(racing.into_iter().all(|mut scan| scan.wait().unwrap().success()));
    let findings = stored(&repo, ".apex/findings.json");
    let reports = contents(&repo.path().join(".apex/reports"));
    assert_eq!(reports.len(), findings["metadata"]["data_sources_used"].as_array().unwrap().len());
    for file in reports.keys() {
        assert_eq!(
            stored(&repo, &format!(".apex/reports/{file}"))["metadata"]["scan_id"],
            findings["metadata"]["scan_id"]
        );
    }
    assert_eq!(stored(&repo, ".apex/snapshot.json")["runId"], findings["metadata"]["scan_id"]);
    assert_eq!(findings["trend"].as_array().unwrap().len(), 4);
}
