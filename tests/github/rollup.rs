//! `apex rollup`

use serde_json::{Value, json};

use crate::baseline::with_dead_path;
use crate::support::{self, TestRepo};

/// Scans `repo` as `acme/<name>` into `folder` of `scans`.
pub fn scan_into(scans: &TestRepo, folder: &str, name: &str, repo: &TestRepo, now: &str) {
    repo.git(&["config", "remote.origin.url", &format!("https://github.com/acme/{name}")]);
    let out = scans.path().join(folder);
    let flags = ["scan", "--offline", "--only", "agent-context", "--now", now, "--out", out.to_str().unwrap()];
    assert_eq!(support::apex(repo.path(), &flags).code, 0);
}

fn organisation() -> TestRepo {
    let (scans, clean) = (TestRepo::without_git(), TestRepo::with(&[("notes.txt", "")]));
    scan_into(&scans, "all/shop", "shop", &with_dead_path(), "2025-06-01");
    scan_into(&scans, "all/team/billing/.apex", "billing", &with_dead_path(), "2025-06-01");
    scan_into(&scans, "all/site-old", "site", &with_dead_path(), "2025-05-01");
    scan_into(&scans, "all/site", "site", &clean, "2025-06-01");
    scans
}

#[test]
fn the_newest_scan_of_each_repository_counts_and_shared_problems_are_named() {
    let scans = organisation();
    let run = support::apex(scans.path(), &["rollup", "all", "--format", "json"]);
    assert_eq!(run.stdout, scans.read("apex-rollup/rollup.json"));
    let rollup: Value = serde_json::from_str(&run.stdout).unwrap();
    let names: Vec<&Value> = rollup["repositories"].as_array().unwrap().iter().map(|found| &found["name"]).collect();
    assert_eq!(names, ["acme/billing", "acme/shop", "acme/site"]);
    assert_eq!(rollup["shared"].as_array().unwrap().len(), 1);
    assert_eq!(rollup["shared"][0]["common_keys"], json!({"path:src/routes.py": ["acme/billing", "acme/shop"]}));
    assert!(scans.read("apex-rollup/rollup.html").contains("<h1>3 repositories, 1 shared problem</h1>"));

    let reordered =
        ["rollup", "all/site", "all/site-old", "all/team/billing", "all/shop/findings.json", "--format", "json"];
    assert_eq!(support::apex(scans.path(), &reordered).stdout, run.stdout);
    assert!(
        support::apex(scans.path(), &["rollup", "all"]).stdout.contains("stale-path in acme/billing and acme/shop")
    );
}

#[test]
fn a_bad_scan_is_listed_and_stops_no_other_and_names_stay_text() {
    let scans = organisation();
    let hostile = scans.read("all/shop/findings.json").replace("acme/shop", "<script>@octocat");
    scans.write("all/broken/findings.json", "{").write("all/shop/findings.json", hostile);
    let run = support::apex(scans.path(), &["rollup", "all", "missing", "--format", "markdown"]);
    assert!(run.code == 0 && run.stderr.contains("all/broken/findings.json") && run.stderr.contains("missing"));
    assert!(run.stdout.contains("`<script>@octocat`") && run.stdout.contains("### Not read"));
    let page = scans.read("apex-rollup/rollup.html");
    assert!(page.contains("3 repositories") && page.contains("Not read") && !page.contains("<script"));
    assert_eq!(support::apex(scans.path(), &["rollup", "all/broken"]).code, 2);
}
