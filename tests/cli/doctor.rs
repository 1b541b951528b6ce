//! `apex doctor`

use crate::support::*;

#[test]
fn each_source_has_its_state_and_the_command_that_would_fix_it() {
    let (repo, shallow) = (repo_with_renamed_file(), TestRepo::without_git());
    shallow.git(&["clone", "-q", "--depth=1", &format!("file://{}", repo.path().display()), "."]);
    shallow.git(&["remote", "set-url", "origin", "https://github.com/acme/shop"]);
    let report = json(&apex(shallow.path(), &["doctor", "--json", "--analyzer", "./missing"]));
    for (name, state, fix) in [
        ("source-code", "ok", None),
        ("git-history", "partial", Some("git fetch --unshallow")),
        ("github-data", "unavailable", Some("gh auth login")),
        ("agent-logs", "unavailable", Some("apex scan --logs DIR")),
        ("agent-runs", "absent", None),
        ("external/missing", "unavailable", Some("apex config show --sources")),
        ("output", "ok", None),
    ] {
        let check = report["checks"].as_array().unwrap().iter().find(|check| check["name"] == name).unwrap();
        assert_eq!(
            (check["state"].as_str(), check["problems"][0]["fix"]["command"].as_str()),
            (Some(state), fix),
            "{name}"
        );
    }
    assert!(!shallow.path().join(".apex").exists());
}

#[test]
fn a_folder_without_git_is_told_how_to_get_a_history() {
    let run = apex(TestRepo::without_git().path(), &["doctor", "--offline"]);
    assert!(
        run.code == 0 && run.stdout.contains("unavailable git-history") && run.stdout.contains("$ git init"),
        "{}",
        run.stdout
    );
}
