//! `--baseline`, `--fail-on` and `apex diff`.

use serde_json::{Value, json};

use crate::hub::Hub;
use crate::support::{self, Run, TestRepo};

const GUIDE: &str = "# Guide\n\nRoutes are in `src/routes.py`.\n";

/// Its guide names one of two files that were removed.
pub fn with_dead_path() -> TestRepo {
    let repo = TestRepo::with(&[
        ("AGENTS.md", GUIDE),
        ("src/routes.py", "A = 1\n"),
        ("src/views.py", "B = 2\n"),
        ("src/app.py", ""),
    ]);
    repo.remove("src/routes.py").remove("src/views.py").commit("Remove the web layer");
    repo
}

fn scan(repo: &TestRepo, flags: &[&str]) -> Run {
    support::apex(
        repo.path(),
        &[&["scan", "--offline", "--only", "agent-context", "--now", support::NOW], flags].concat(),
    )
}

/// The exit code and the comparison, once `change` is made after a first scan.
fn after(change: impl FnOnce(&TestRepo)) -> (i32, Value) {
    let repo = with_dead_path();
    assert_eq!(scan(&repo, &[]).code, 0);
    change(&repo);
    let run = scan(&repo, &["--baseline", ".apex/findings.json", "--fail-on", "low", "--format", "json"]);
    assert_eq!(support::apex(repo.path(), &["merge", "--format", "json"]).stdout, run.stdout);
    (run.code, serde_json::from_str::<Value>(&run.stdout).unwrap()["baseline"].take())
}

#[test]
fn without_a_baseline_the_level_alone_decides() {
    let repo = with_dead_path();
    let failed = scan(&repo, &["--fail-on", "medium"]);
    assert_eq!((failed.code, failed.stderr.as_str()), (1, "failed: 1 finding of medium impact or above: F-001\n"));
    assert!(repo.path().join(".apex/report.html").exists());
    assert_eq!(scan(&repo, &["--fail-on", "critical"]).code, 0);
    assert_eq!(scan(&repo, &["--fail-on", "severe"]).code, 2);
}

#[test]
fn moving_a_line_or_renaming_the_guide_makes_nothing_new() {
    let moved = after(|repo| _ = repo.write("AGENTS.md", format!("Welcome.\n\nRead on.\n\n{GUIDE}")));
    let renamed = after(|repo| _ = repo.rename("AGENTS.md", "CLAUDE.md").commit("Rename"));
    for (code, comparison) in [moved, renamed] {
        assert_eq!((code, &comparison["unchanged"], &comparison["fixed"]), (0, &json!(1), &json!([])));
    }
}

#[test]
fn another_dead_path_in_the_same_finding_is_new() {
    let (code, comparison) =
        after(|repo| _ = repo.write("AGENTS.md", format!("{GUIDE}\nViews are in `src/views.py`.\n")));
    assert_eq!((code, &comparison["new"][0]["new_keys"]), (1, &json!(["path:src/views.py"])));
}

#[test]
fn the_same_dead_path_in_a_second_guide_is_new_there_alone() {
    let (code, comparison) = after(|repo| _ = repo.write("GEMINI.md", "The routes live in `src/routes.py`.\n"));
    assert_eq!(
        (code, &comparison["new"][0]["location"], &comparison["unchanged"]),
        (1, &json!("GEMINI.md:1"), &json!(0))
    );
}

#[test]
fn fixed_and_accepted_are_told_apart_and_neither_fails() {
    let (code, comparison) = after(|repo| _ = repo.write("AGENTS.md", "# Guide\n\nSee `src/app.py`.\n"));
    assert_eq!((code, &comparison["fixed"][0]["keys"]), (0, &json!(["path:src/routes.py"])));
    let (code, comparison) =
        after(|repo| _ = repo.write("apex.toml", "[[accept]]\nrule = \"stale-path\"\nreason = \"Soon back\"\n"));
    assert_eq!((code, &comparison["fixed"], &comparison["accepted"][0]["rule"]), (0, &json!([]), &json!("stale-path")));
}

#[test]
fn what_an_unread_source_found_is_neither_fixed_now_nor_new_later() {
    let stage = Hub::failing(6, "lint", "Lint").serve();
    stage.scan();
    let again = |token: &str| {
        let flags = ["--baseline", ".apex", "--fail-on", "low"];
        stage.scan_as(|command| _ = command.args(flags).env("GITHUB_TOKEN", token))["baseline"].take()
    };
    let unread = again("");
    assert_eq!((&unread["fixed"], &unread["unchecked"][0]["rule"]), (&json!([]), &json!("failing-check")));
    assert_eq!(again("a-made-up-token")["unchanged"], 1);
}

#[test]
fn a_baseline_that_cannot_be_read_stops_the_scan_before_it_writes() {
    let repo = with_dead_path();
    repo.write("other.json", "[]").write("later.json", r#"{"schema_version": 99}"#);
    for (file, cause) in
        [("none.json", "cannot read"), ("other.json", "not a file that apex wrote"), ("later.json", "upgrade")]
    {
        let run = scan(&repo, &["--baseline", file]);
        assert!(run.code == 2 && run.stderr.contains(file) && run.stderr.contains(cause), "{}", run.stderr);
    }
    assert!(!repo.path().join(".apex").exists());
}

#[test]
fn diff_lists_what_is_new_changed_and_fixed() {
    let (repo, scans) = (with_dead_path(), TestRepo::without_git());
    for (name, guide) in [
        ("one", GUIDE.to_owned()),
        ("two", format!("{GUIDE}\nViews are in `src/views.py`.\n")),
        ("none", "# Guide\n".into()),
    ] {
        scan(repo.write("AGENTS.md", guide), &["--out", scans.path().join(name).to_str().unwrap()]);
    }
    let diff = |arguments: &[&str]| support::apex(scans.path(), &[&["diff"], arguments].concat());
    let grown = diff(&["one", "two/findings.json", "--fail-on", "low"]);
    assert!(
        grown.code == 1
            && grown.stdout.starts_with("1 new, 0 fixed\n")
            && grown.stdout.contains("new: `path:src/views.py`")
    );
    let shrunk = diff(&["two", "one", "--fail-on", "low"]);
    assert!(
        shrunk.code == 0 && shrunk.stdout.contains("Changed") && shrunk.stdout.contains("fixed: `path:src/views.py`")
    );
    let fixed: Value = serde_json::from_str(&diff(&["one", "none", "--format", "json"]).stdout).unwrap();
    assert_eq!((&fixed["schema_version"], &fixed["fixed"][0]["rule"]), (&json!(1), &json!("stale-path")));
    assert!(diff(&["one", "two", "--format", "github"]).stdout.contains("file=AGENTS.md,line=5,"));
    assert!(!diff(&["one", "one", "--format", "github"]).stdout.contains("::"));
}

#[test]
fn low_confidence_never_fails_the_gate_and_a_crash_always_does() {
    let repo = with_dead_path();
    scan(&repo, &[]);
    let found: Value = serde_json::from_str(&repo.read(".apex/findings.json")).unwrap();
    let gate = |edit: fn(&mut Value)| {
        let (mut old, mut new) = (found.clone(), found.clone());
        old["findings"] = json!([]);
        edit(&mut new);
        repo.write("old.json", old.to_string()).write("new.json", new.to_string());
        support::apex(repo.path(), &["diff", "old.json", "new.json", "--fail-on", "low"]).code
    };
    assert_eq!(gate(|_| {}), 1);
    assert_eq!(gate(|new| new["findings"][0]["confidence"] = json!("low")), 0);
    let crash = |new: &mut Value| {
        (new["findings"], new["metadata"]["data_sources_unavailable"][0]["reason"]) = (json!([]), json!("crashed"))
    };
    assert_eq!(gate(crash), 1);
}
