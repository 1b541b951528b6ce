//! The record of each scan, its trend, and its retention.

use serde_json::Value;

use crate::support::*;

fn scan_on(repo: &TestRepo, date: &str, flags: &[&str]) -> Run {
    let run = apex(repo.path(), &[&["scan", "--offline", "--now", date], flags].concat());
    assert_eq!(run.code, 0, "{}", run.stderr);
    run
}

fn scans(repo: &TestRepo) -> Vec<Value> {
    json(&apex(repo.path(), &["history", "--json"]))["scans"].as_array().unwrap().clone()
}

fn dates(repo: &TestRepo) -> Vec<String> {
    scans(repo).iter().map(|scan| scan["generated_at"].as_str().unwrap()[..10].to_owned()).collect()
}

fn scanned_on(dates: &[&str], settings: &str) -> TestRepo {
    let repo = TestRepo::with(&[("a.py", ""), ("apex.toml", settings)]);
    dates.iter().for_each(|date| _ = scan_on(&repo, date, &[]));
    repo
}

#[test]
fn the_history_and_the_page_show_what_was_new_and_what_was_fixed() {
    let repo = TestRepo::with(&[("AGENTS.md", "Routes are in `src/routes.py`.\n"), ("src/routes.py", "ROUTES = []\n")]);
    scan_on(&repo, "2025-06-01", &[]);
    assert!(!repo.read(".apex/report.html").contains("id=\"trend\""));
    scan_on(repo.rename("src/routes.py", "src/urls.py").commit("Rename"), "2025-06-02", &[]);
    let last = scan_on(repo.write("AGENTS.md", "Routes are in `src/urls.py`.\n"), "2025-06-03", &[]);
    assert!(last.stdout.contains("Since the last scan: 1 fixed and 0 new"), "{}", last.stdout);
    let scans = scans(&repo);
    assert!(scans[0]["since_previous"].is_null());
    assert_eq!(scans[1]["since_previous"]["new"][0]["rule"], "stale-path");
    assert_eq!(scans[2]["since_previous"]["fixed"], scans[1]["since_previous"]["new"]);
    let (page, text) = (repo.read(".apex/report.html"), apex(repo.path(), &["history"]).stdout);
    assert!([&page, &text].iter().all(|shown| shown.contains("since 2025-06-01: 1 fixed and 1 new")), "{text}");
    apex(repo.path(), &["merge"]);
    assert!(repo.read(".apex/report.html") == page);
}

#[test]
fn an_accepted_finding_is_counted_in_the_trend() {
    let repo = repo_with_renamed_file();
    scan_on(&repo, "2025-06-01", &[]);
    apex(repo.path(), &["accept", "F-001", "--reason", "Kept on purpose"]);
    scan_on(&repo, "2025-06-02", &[]);
    let text = apex(repo.path(), &["history"]).stdout;
    assert!(text.contains("0 fixed and 0 new, with 1 accepted."), "{text}");
}

#[test]
fn tests_that_nothing_runs_are_not_fixed_when_work_on_them_grows_old() {
    let workflow = "on: pull_request\njobs:\n  test:\n    steps:\n      - run: pytest unit\n";
    let files = [("AGENTS.md", "Run `pytest unit`."), (".github/workflows/ci.yml", workflow), ("unit/test_a.py", "")];
    let repo = TestRepo::with(&files);
    (0..3).for_each(|number| _ = repo.write(&format!("shop/test_{number}.py"), ""));
    assert!(scan_on(repo.commit("Add tests"), "2025-06-01", &[]).stdout.contains("3 test files"));
    let later = scan_on(repo.wait_days(400).touch(&["unit/test_a.py"]).commit("Go on"), "2025-06-02", &[]);
    assert!(later.stdout.contains("with 1 not checked"), "{}", later.stdout);
    let step = &scans(&repo)[1]["since_previous"];
    assert_eq!((step["fixed"].to_string(), step["unchecked"].as_u64()), ("[]".to_owned(), Some(1)));
}

#[test]
fn a_check_that_no_guide_mentions_is_not_fixed_when_work_moves_elsewhere() {
    let workflow =
        "on:\n  pull_request:\n    paths: ['shop/**']\njobs:\n  types:\n    steps:\n      - run: mypy shop\n";
    let repo = TestRepo::with(&[("AGENTS.md", "Be brief."), (".github/workflows/ci.yml", workflow)]);
    (0..4).for_each(|_| _ = repo.touch(&["shop/cart.py"]).commit("Change the cart"));
    repo.background(101);
    assert!(scan_on(&repo, "2025-06-01", &[]).stdout.contains("mypy shop"));
    assert!(!scan_on(repo.wait_days(400).background(101), "2025-06-02", &[]).stdout.contains("mypy shop"));
    assert_eq!(scans(&repo)[1]["since_previous"]["fixed"].to_string(), "[]");
}

#[test]
fn a_finding_whose_source_was_not_read_is_neither_fixed_nor_new_again() {
    let repo = repo_with_renamed_file();
    scan_on(&repo, "2025-06-01", &[]);
    scan_on(&repo, "2025-06-02", &["--only", "git-history"]);
    scan_on(&repo, "2025-06-03", &[]);
    let steps: Vec<Value> = scans(&repo)[1..].iter().map(|scan| scan["since_previous"].clone()).collect();
    assert_eq!(steps[0]["unchecked"], 1);
    assert!(steps.iter().all(|step| step["fixed"][0].is_null() && step["new"][0].is_null()));
}

#[test]
fn a_scan_that_is_repeated_leaves_one_record() {
    assert_eq!(dates(&scanned_on(&["2025-06-01", "2025-06-01"], "")), ["2025-06-01"]);
}

#[test]
fn records_are_kept_for_90_days_or_as_long_as_the_settings_say() {
    let days = ["2025-01-01", "2025-01-02", "2025-04-02"];
    assert_eq!(dates(&scanned_on(&days, "")), days[1..]);
    assert_eq!(dates(&scanned_on(&days, "history.retention_days = 0")), days);
    let days = ["2025-03-01", "2025-03-02", "2025-04-02"];
    assert_eq!(dates(&scanned_on(&days, "history.retention_days = 7")), days[1..]);
}

#[test]
fn the_previous_scan_stays_however_old_and_the_trend_dates_both() {
    let repo = scanned_on(&["2024-01-01"], "");
    assert!(repo.read(".apex/report.html").contains("The next scan into it starts a trend"));
    scan_on(&repo, "2025-01-01", &[]);
    let page = repo.read(".apex/report.html");
    assert!(page.contains(">2024-01-01</text>") && page.contains(">2025-01-01</text>"));
    scan_on(&repo, "2025-01-02", &[]);
    assert_eq!(dates(&repo), ["2025-01-01", "2025-01-02"]);
}

#[test]
fn prune_removes_only_when_told_to_and_never_the_newest() {
    let days = ["2025-01-01", "2025-02-01", "2025-03-01"];
    let repo = scanned_on(&days, "");
    let prune = |flags: &[&str]| apex(repo.path(), &[&["history", "prune"], flags].concat());
    let dry = json(&prune(&["--older-than", "2025-01-15", "--dry-run", "--json"]));
    assert_eq!((&dry["dry_run"], dry["removed"].as_array().unwrap().len(), &dry["kept"]), (&true.into(), 1, &2.into()));
    let unasked = prune(&["--older-than", "1d"]);
    assert!(unasked.code == 2 && unasked.stderr.contains("--yes"), "{}", unasked.stderr);
    assert_eq!(prune(&["--older-than", "soon", "--yes"]).code, 2);
    assert_eq!(dates(&repo), days);
    assert!(prune(&["--yes", "--now", "2025-04-15"]).stdout.contains("Removed 1 record, leaving 2"));
    assert_eq!(prune(&["--older-than", "1h", "--yes"]).code, 0);
    assert_eq!(dates(&repo), days[2..]);
}

#[test]
fn a_damaged_or_newer_record_is_named_and_left_while_the_others_count() {
    let repo = scanned_on(&["2025-06-01"], "");
    let (damaged, newer) = (".apex/history/20200101T000000Z-0000-a.json", ".apex/history/20200102T000000Z-0000-b.json");
    repo.write(damaged, "{").write(newer, r#"{"schema_version": 99}"#);
    let runs = [
        scan_on(&repo, "2025-06-02", &[]),
        apex(repo.path(), &["history"]),
        apex(repo.path(), &["history", "prune", "--yes"]),
    ];
    assert!(
        runs.iter()
            .all(|run| run.stderr.contains("0000-a.json") && run.stderr.contains("0000-b.json has format version 99"))
    );
    assert!(runs[1].code == 2 && runs[1].stdout.contains("2025-06-02"));
    assert_eq!((repo.read(damaged), repo.read(newer)), ("{".into(), r#"{"schema_version": 99}"#.into()));
}

#[test]
fn neither_turning_a_rule_off_nor_reading_nothing_is_progress() {
    let repo = repo_with_renamed_file();
    scan_on(&repo, "2025-06-01", &[]);
    scan_on(repo.write("apex.toml", "rules.stale-path.enabled = false"), "2025-06-02", &[]);
    assert!(scans(&repo)[1]["since_previous"]["fixed"][0].is_null());
    let empty = apex(repo.path(), &["scan", "--offline", "--now", "2025-06-03", "--only", "github-data"]).stdout;
    assert!(empty.contains("none of the chosen sources could be read") && !empty.contains("productive"), "{empty}");
}
