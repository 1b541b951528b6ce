//! Where settings come from, and what a bad one does.

use serde_json::Value;

use crate::support::*;

#[test]
fn flags_beat_variables_which_beat_the_repository_and_then_the_user() {
    let (repo, home) = (TestRepo::with(&[("a.py", "")]), TestRepo::without_git());
    let chosen = |variable: &str, flags: &[&str]| {
        let mut scan = command(repo.path(), &[&["scan", "--offline", "--format", "json"], flags].concat());
        let output = scan.env("HOME", home.path()).env("APEX_ONLY", variable).output().unwrap();
        serde_json::from_slice::<Value>(&output.stdout).unwrap()["metadata"]["data_sources_used"][0]["source"].clone()
    };
    home.write(".config/apex/apex.toml", "only = ['context-inventory']");
    assert_eq!(chosen("", &[]), "context_inventory");
    repo.write("apex.toml", "only = ['agent-context']");
    assert_eq!(chosen("", &[]), "agent_context");
    assert_eq!(chosen("git-history", &[]), "git_history");
    assert_eq!(chosen("git-history", &["--only", "source-code"]), "source_code");
    repo.write("apex.toml", "only = ['agent-context']\nconfig.environment_overrides = false");
    assert_eq!(chosen("git-history", &[]), "agent_context");
}

#[test]
fn a_bad_setting_names_its_file_line_and_nearest_valid_form() {
    let repo = TestRepo::new();
    for (settings, expected) in [
        ("\nexclud = []", "apex.toml:2: unknown setting `exclud`; did you mean `exclude`?"),
        ("\n\n[rules.stale-pth]", "apex.toml:3: unknown rule `stale-pth`; did you mean `stale-path`?"),
        ("[rules.stale-path]\nimpact = 11", "apex.toml:2: `impact`: a score is 1 to 10"),
        ("since = 'soon'", "apex.toml:1: `since`"),
        ("[[accept]]\nrule = 'stale-path'", "apex.toml:1: missing field `reason`"),
    ] {
        let run = apex(repo.write("apex.toml", settings).path(), &["scan", "--offline"]);
        assert!(run.code == 2 && run.stderr.contains(expected), "{}", run.stderr);
    }
}

#[test]
fn a_bad_flag_value_exits_2() {
    for flags in [["--only", "git-histroy"], ["--since", "soon"], ["--now", "noon"]] {
        let run = apex(TestRepo::new().path(), &[&["scan", "--offline"][..], &flags].concat());
        assert!(run.code == 2 && run.stderr.contains(flags[1]), "{}", run.stderr);
    }
}

#[test]
fn a_repository_cannot_choose_the_output_folder() {
    let repo = TestRepo::with(&[("apex.toml", "out = 'elsewhere'")]);
    let run = apex(repo.path(), &["scan", "--offline"]);
    assert!(run.code == 0 && run.stderr.contains("`out` was ignored"));
    assert!(!repo.path().join("elsewhere").exists());
}

#[test]
fn rules_can_be_tuned_or_turned_off_and_paths_excluded() {
    let repo = repo_with_renamed_file();
    let impacts = |settings| {
        let findings = scan(repo.write("apex.toml", settings).path(), &[]);
        of_rule(&findings, "stale-path")
            .iter()
            .map(|finding| finding["impact"]["score"].as_u64().unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(impacts("rules.stale-path.impact = 2"), [2]);
    assert_eq!(impacts("rules.stale-path.enabled = false"), [0; 0]);
    assert_eq!(impacts("exclude = ['*.md']"), [0; 0]);
}
