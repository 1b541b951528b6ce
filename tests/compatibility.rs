//! What a release promised stays: its stored formats, its commands and flags, and its rule ids.
//!
//! Nothing in `fixtures/formats/` is ever regenerated. A new format version gets a folder beside the old ones.

#[allow(dead_code)]
#[path = "cli/support.rs"]
mod support;

use std::path::Path;

use serde_json::Value;

use support::*;

/// A repository whose output folder is a copy of each version's.
fn stored_by_each_version() -> Vec<TestRepo> {
    let versions = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/formats").read_dir().unwrap();
    let copy = |version: std::fs::DirEntry| {
        let repo = TestRepo::with(&[("a.py", "")]);
        repo.git(&["remote", "add", "origin", "https://example.com/shop"]);
        contents(&version.path()).iter().for_each(|(file, bytes)| _ = repo.write(file, bytes));
        repo
    };
    let repos: Vec<TestRepo> = versions.flatten().map(copy).collect();
    assert_eq!(repos.len(), apex_model::REPORT_VERSION as usize);
    repos
}

/// Later versions may add fields, and may word things anew.
fn assert_keeps_shape(old: &Value, new: &Value, at: &str) {
    match (old, new) {
        (Value::Object(old), Value::Object(_)) => {
            old.iter().for_each(|(key, old)| assert_keeps_shape(old, &new[key], &format!("{at}/{key}")))
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).for_each(|(old, new)| assert_keeps_shape(old, new, at))
        }
        (Value::String(old), Value::String(new)) if old.contains(' ') && new.contains(' ') => {}
        _ => assert_eq!(old, new, "{at}"),
    }
}

fn printed(repo: &TestRepo, arguments: &[&str]) -> Value {
    let run = apex(repo.path(), arguments);
    // The stored settings accept a rule that finds nothing in the stored repository.
    let is_quiet = run.stderr.lines().all(|line| line.contains("the acceptance of `ci-gate-unmentioned`"));
    assert!(run.code == 0 && is_quiet, "{arguments:?}: {}", run.stderr);
    json(&run)
}

#[test]
fn stored_findings_and_reports_open_whole() {
    for repo in stored_by_each_version() {
        let old = stored(&repo, "out/findings.json");
        let opened: apex_model::Findings = apex::store::read(&repo.path().join("out/findings.json")).unwrap();
        assert_keeps_shape(&old, &serde_json::to_value(opened).unwrap(), "findings");
        assert_keeps_shape(&old, &printed(&repo, &["merge", "out", "--format", "json"]), "merged");
        assert_eq!(
            printed(&repo, &["diff", "out", "out", "--format", "json"])["unchanged"],
            old["summary"]["total_findings"]
        );
        assert_keeps_shape(
            &stored(&repo, "rollup.json"),
            &printed(&repo, &["rollup", "out", "--format", "json"]),
            "rollup",
        );
    }
}

#[test]
fn a_stored_history_goes_on_under_the_stored_settings() {
    for repo in stored_by_each_version() {
        let trend = stored(&repo, "out/findings.json")["trend"].clone();
        assert_keeps_shape(&trend, &printed(&repo, &["history", "--out", "out", "--json"])["scans"], "history");
        let old_snapshot = stored(&repo, "out/snapshot.json");
        let next = printed(&repo, &["scan", "--offline", "--out", "out", "--baseline", "out", "--format", "json"]);
        assert_eq!(next["trend"].as_array().unwrap().len(), trend.as_array().unwrap().len() + 1);
        assert!(
            old_snapshot.as_object().unwrap().keys().eq(stored(&repo, "out/snapshot.json").as_object().unwrap().keys())
        );
        let mut show = command(repo.path(), &["config", "show"]);
        let shown = Run::from(show.env("APEX_CONFIG", "own.toml").output().unwrap());
        assert_eq!((shown.code, shown.stderr.as_str()), (0, ""));
    }
}

fn describe(command: &clap::Command, path: &str, lines: &mut Vec<String>) {
    lines.push(path.to_owned());
    for argument in command.get_arguments().filter(|argument| argument.get_id() != "help") {
        let name = argument
            .get_long()
            .map_or_else(|| format!("<{}>", argument.get_index().unwrap()), |long| format!("--{long}"));
        let takes = if argument.get_action().takes_values() && !argument.is_positional() { " VALUE" } else { "" };
        lines.push(format!("{path} {name}{takes}{}", if argument.is_required_set() { " (required)" } else { "" }));
        lines.extend(argument.get_short().map(|short| format!("{path} -{short}")));
        lines.extend(argument.get_possible_values().iter().map(|value| format!("{path} {name} {}", value.get_name())));
    }
    for below in command.get_subcommands().filter(|below| below.get_name() != "help") {
        describe(below, &format!("{path} {}", below.get_name()), lines);
    }
}

#[test]
fn every_command_flag_rule_and_action_input_stays() {
    let (mut command, mut lines) = (apex::cli::command(), Vec::new());
    command.build();
    describe(&command, "apex", &mut lines);
    lines.extend(apex::registry::names().iter().map(|name| format!("analyzer {name}")));
    lines.extend(apex::registry::rule_ids().iter().map(|id| format!("rule {id}")));
    for tool in apex::mcp::TOOLS {
        lines.push(format!("mcp {}", tool.name));
        let schema = (tool.arguments)().to_value();
        lines.extend(
            apex_files::formats::entries(&schema["properties"]).map(|(name, _)| format!("mcp {} {name}", tool.name)),
        );
    }
    let action = apex_files::formats::yaml(include_str!("../action.yml")).unwrap();
    for kind in ["inputs", "outputs"] {
        lines.extend(apex_files::formats::entries(&action[kind]).map(|(name, _)| format!("action {kind} {name}")));
    }
    let promised: Vec<&str> = include_str!("../fixtures/interface.txt").lines().collect();
    // What was required may become optional.
    let is_kept = |line: &str| lines.iter().any(|own| own == line || Some(&**own) == line.strip_suffix(" (required)"));
    let lost: Vec<_> = promised.iter().filter(|line| !is_kept(line)).collect();
    assert!(lost.is_empty(), "a release promised these: {lost:#?}");
    lines.retain(|line| !promised.contains(&line.as_str()));
    assert!(
        lines.is_empty(),
        "add these to fixtures/interface.txt, if they are to stay for ever:\n{}",
        lines.join("\n")
    );
}
