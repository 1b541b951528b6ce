//! `apex sessions`, and the cost of findings.

use apex_model::time::DAY;
use serde_json::{Value, json};

use crate::logs::{Log, folder, folder_of, gaps, report, scan, scan_folder, shop, text, thrice};
use crate::support::{self, NOW, TestRepo};

fn sessions(repo: &TestRepo, logs: &TestRepo, flags: &[&str]) -> Value {
    let usual = ["sessions", "--logs", text(logs.path()), "--now", NOW, "--format", "json"];
    let run = support::apex(repo.path(), &[&usual[..], flags].concat());
    assert_eq!(run.code, 0, "{}", run.stderr);
    serde_json::from_str(&run.stdout).unwrap()
}

fn detour(log: Log) -> Log {
    let failed = log.fail("pytest tests", "zsh: command not found: pytest");
    failed.run("which uv", "/bin/uv").run("uv run pytest tests", "4 passed").read("docs/intro.md").with_tokens()
}

#[test]
fn totals_count_a_replayed_call_once_and_nothing_is_written() {
    let (repo, first) = (shop(), detour(Log::new("a")));
    let shown = sessions(&repo, &folder_of(&[first.fork("b").run("ls", ""), first]), &[]);
    let totals = &shown["totals"];
    assert_eq!([&totals["sessions"], &totals["tool_calls"], &totals["failed_calls"]], [2, 5, 1]);
    assert_eq!(totals["tokens"], json!({"input": 40, "output": 400, "cache_read": 4000, "cache_write": 0}));
    assert_eq!(
        (&shown["weeks"][0]["week"], &shown["most_read"][0]["path"]),
        (&json!("2025-03-03"), &json!("docs/intro.md"))
    );
    assert!(totals.get("dollars").is_none() && !repo.path().join(".apex").exists());
}

#[test]
fn a_finding_costs_the_calls_from_the_failure_to_the_recovery() {
    let cost = &scan(&shop(), &thrice(detour))["findings"][0]["cost"];
    assert_eq!([&cost["sessions"], &cost["tool_calls"], &cost["tokens"]["output"]], [3, 6, 600]);
}

#[test]
fn money_comes_only_from_the_users_own_prices() {
    let (repo, logs, home) = (shop(), folder_of(&thrice(detour)), folder());
    let prices = "[prices.big]\noutput = 1000\n";
    repo.write("apex.toml", prices);
    assert!(sessions(&repo, &logs, &[])["totals"].get("dollars").is_none());
    home.write("apex/apex.toml", prices);
    let mut command = support::command(repo.path(), &["sessions", "--logs", text(logs.path()), "--now", NOW]);
    let run = support::Run::from(command.env("XDG_CONFIG_HOME", home.path()).output().unwrap());
    assert!(run.stdout.contains("At your prices: $1.20"), "{}{}", run.stdout, run.stderr);
}

#[test]
fn later_sessions_are_left_out_and_none_at_all_is_an_error() {
    let (repo, logs) = (shop(), folder_of(&[Log::new("a"), Log::starting("b", 1_745_000_000)]));
    assert_eq!(sessions(&repo, &logs, &["--until", "2025-04-01"])["totals"]["sessions"], 1);
    let run = support::apex(repo.path(), &["sessions", "--logs", text(logs.path()), "--now", "2025-02-01"]);
    assert!(run.code == 2 && run.stderr.contains("no agent sessions"), "{}", run.stderr);
}

/// The guide begins to ask for `make lint`. Each session edits code, and then does what `story` says.
fn around_a_change(each_side: i64, story: impl Fn(Log, bool, i64) -> Log) -> (TestRepo, Vec<Log>) {
    let repo = shop();
    repo.wait_days(30).write("CLAUDE.md", "Run `make lint` before you finish.\n").commit("Ask for lint");
    let changed: i64 = repo.git(&["log", "-1", "--format=%ct"]).trim().parse().unwrap();
    let session = |day: i64| {
        let log = Log::starting(&format!("s{}", day + each_side), changed + day * DAY + 60);
        story(log.edit("src/cart/cart.py"), day >= 0, day.abs())
    };
    (repo, (-each_side..each_side).map(session).collect())
}

fn change<'a>(shown: &'a Value, kind: &str) -> &'a Value {
    shown["changes"].as_array().unwrap().iter().find(|change| change["about"]["kind"] == kind).unwrap()
}

#[test]
fn a_change_is_judged_on_the_command_that_it_asks_for() {
    let verdict = |each_side, runs: fn(bool, i64) -> bool| {
        let story = |log: Log, is_after, day| if runs(is_after, day) { log.run("make lint", "ok") } else { log };
        let (repo, logs) = around_a_change(each_side, story);
        let shown = sessions(&repo, &folder_of(&logs), &[]);
        assert_eq!(change(&shown, "ran")["commit"], repo.git(&["rev-parse", "HEAD"]).trim());
        change(&shown, "ran")["verdict"].clone()
    };
    assert_eq!(verdict(12, |is_after, _| is_after), "rose");
    assert_eq!(verdict(12, |is_after, _| !is_after), "fell");
    assert_eq!(verdict(12, |is_after, day| day % if is_after { 2 } else { 3 } == 0), "no_clear_change");
    assert_eq!(verdict(4, |is_after, _| is_after), "too_few");
}

#[test]
fn a_failure_that_stays_though_the_rule_is_followed_gets_a_hook() {
    let (repo, logs) = around_a_change(12, |log, _, _| log.fail("make lint", "Found 1 error."));
    let shown = sessions(&repo, &folder_of(&logs), &[]);
    assert!(change(&shown, "failed")["advice"].as_str().unwrap().contains("hook"));
}

#[test]
fn a_teammates_report_without_quotes_gives_the_same_figures_and_an_older_one_still_counts() {
    let (repo, logs) = around_a_change(12, |log, is_after, _| if is_after { log.run("make lint", "ok") } else { log });
    let (logs, shared, none) = (folder_of(&logs), folder(), folder());
    let own = sessions(&repo, &logs, &[]);
    repo.write("apex.toml", "[logs]\nquotes = false\n");
    scan_folder(&repo, logs.path(), &["--contributor", "kim"]);
    let mut stored = report(&repo, "kim");
    std::fs::remove_dir_all(repo.path().join(".apex")).unwrap();
    let adopt = |report: &Value| {
        sessions(&repo, &none, &["--include", text(shared.write("kim.json", report.to_string()).path())])
    };
    assert_eq!(adopt(&stored), own);
    stored["sessions"].as_array_mut().unwrap().iter_mut().for_each(|session| session["usage"] = Value::Null);
    assert_eq!(adopt(&stored)["totals"]["sessions_without_usage"], 24);
}

#[test]
fn codex_tokens_count_once_and_a_scripts_printed_exit_code_is_read() {
    let usage = json!({"input_tokens": 900, "cached_input_tokens": 600, "output_tokens": 50});
    let count = json!({"type": "token_count", "info": {"total_token_usage": usage, "last_token_usage": usage}});
    let output = "Script completed\nOutput:\n{\"exit_code\":2,\"output\":\"no\"}";
    let records = [
        ("session_meta", json!({"id": "one", "cwd": "/home/dev/shop"})),
        ("event_msg", json!({"type": "user_message", "message": "Test it"})),
        (
            "response_item",
            json!({"type": "custom_tool_call", "name": "exec", "call_id": "c", "input": "tools.exec_command({cmd: \"make test\"})"}),
        ),
        ("response_item", json!({"type": "custom_tool_call_output", "call_id": "c", "output": output})),
        ("event_msg", count.clone()),
        ("event_msg", count),
    ];
    let line = |(kind, payload)| {
        format!("{}\n", json!({"timestamp": "2025-03-03T09:00:00Z", "type": kind, "payload": payload}))
    };
    let totals = &sessions(&shop(), folder().write("one.jsonl", records.map(line).concat()), &[])["totals"];
    assert_eq!(totals["tokens"], json!({"input": 300, "output": 50, "cache_read": 600, "cache_write": 0}));
    assert_eq!(totals["failed_calls"], 1);
}

#[test]
fn calls_without_a_known_prompt_are_warned_of_and_a_subagents_are_not() {
    let with = |fields: &str| {
        let mut log = Log::new("a").run("ls", "");
        log.text = log.text.replacen('{', &format!("{{{fields},"), 1);
        gaps(&scan(&shop(), &[log]))
    };
    assert!(with(r#""origin":{"kind":"something-new"}"#).contains("the format may have changed"));
    assert_eq!(with(r#""isSidechain":true"#), "");
    assert_eq!(with(r#""promptSource":"sdk","origin":{"kind":"human"}"#), "");
}
