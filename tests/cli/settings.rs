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

#[test]
fn config_show_gives_each_value_with_its_origin() {
    let (repo, home) = (
        TestRepo::with(&[("apex.toml", "exclude = ['a']\n\n[rules.stale-path]\nimpact = 2\n")]),
        TestRepo::without_git(),
    );
    home.write("own.toml", "exclude = ['b']\nrules.stale-path.enabled = false\n");
    let show = |flags: &[&str]| {
        let mut show = command(repo.path(), &[&["config", "show", "--since", "2w"], flags].concat());
        Run::from(show.env("APEX_CONFIG", home.path().join("own.toml")).env("APEX_OFFLINE", "1").output().unwrap())
            .stdout
    };
    let text = apex_model::regex!(" +")
        .replace_all(&show(&["--sources"]), " ")
        .replace(&format!("{}/", home.path().display()), "");
    for line in [
        "since = \"2w\" # --since",
        "offline = true # APEX_OFFLINE",
        "exclude = [\"a\", \"b\"] # apex.toml:1, own.toml:1",
        "rules.stale-path.enabled = false # own.toml:2",
        "rules.stale-path.impact = 2 # apex.toml:4",
        "history.retention_days = 90 # default",
    ] {
        assert!(text.lines().any(|own| own == line), "{line} is not in\n{text}");
    }
    let printed = show(&[]);
    home.write("own.toml", &printed);
    repo.remove("apex.toml");
    assert_eq!(show(&[]), printed, "what is printed can be used as settings");
}

#[test]
fn the_schema_that_editors_get_is_the_one_in_the_repository() {
    assert_eq!(
        json(&apex(TestRepo::new().path(), &["config", "schema"])),
        serde_json::from_str::<Value>(include_str!("../../schemas/settings.schema.json")).unwrap()
    );
}

#[test]
fn a_repository_cannot_name_a_program_a_host_or_an_outside_folder() {
    let settings = "since = '3w'\nlogs.paths = ['/']\nskills.audit = 7\n[github]\napi_url = 'https://example.com'\n[[analyzers]]\nname = 'x'\ncommand = ['/bin/false']\n";
    let run = apex(TestRepo::with(&[("apex.toml", settings)]).path(), &["config", "show"]);
    for warning in ["2: `logs.paths`", "3: `skills.audit`", "4: `github`", "6: `analyzers`"] {
        assert!(run.stderr.contains(&format!("warning: apex.toml:{warning} was ignored")), "{}", run.stderr);
    }
    assert!(
        run.code == 0
            && run.stdout.contains("\"3w\"")
            && run.stdout.contains("analyzers = []")
            && !run.stdout.contains("example.com")
    );
}

#[test]
fn a_bad_variable_is_named() {
    for (variable, value) in [("APEX_SINCE", "soon"), ("APEX_ONLY", "gits"), ("APEX_HISTORY_RETENTION_DAYS", "-1")] {
        let run =
            Run::from(command(TestRepo::new().path(), &["config", "show"]).env(variable, value).output().unwrap());
        assert!(run.code == 2 && run.stderr.contains(variable), "{}", run.stderr);
    }
}
