use std::collections::BTreeSet;

use crate::logs::*;
use crate::support::{self, TestRepo};

fn private_logs() -> TestRepo {
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let logs = folder();
    let story = |log: Log| {
        log.say("An unrelated plan about walruses")
            .fail("pytest", "zsh: command not found: pytest")
            .run(&format!("GH_TOKEN={token} uv run pytest --rootdir /Users/kim/x"), "4 passed by the narwhal")
            .say(&format!("No, use pnpm. Ask kim@example.org, see /Users/kim/notes and {token} about the okapi"))
    };
    for (log, id) in thrice(story).iter().zip(1..) {
        logs.write(&format!("-Users-kim-shop/{id}.jsonl"), &log.text);
    }
    logs
}

fn all_output(repo: &TestRepo) -> String {
    ["findings.json", "report.html", "scan.json", "reports/agent-logs/local.json"]
        .map(|name| repo.read(&format!(".apex/{name}")))
        .concat()
}

#[test]
fn only_short_redacted_quotes_are_written() {
    let (repo, logs) = (shop(), private_logs());
    scan_folder(&repo, logs.path(), &[]);
    let output = all_output(&repo);
    assert!(output.contains("okapi") && output.contains("uv run pytest"));
    for private in ["ghp_", "a1B2", "kim", "/home/dev", "walruses", "narwhal", text(logs.path())] {
        assert!(!output.contains(private), "{private}");
    }
}

#[test]
fn the_cache_does_not_grow_with_what_the_logs_say() {
    let repo = shop();
    let cached_bytes = |logs: TestRepo| {
        let (home, out) = (TestRepo::without_git(), TestRepo::without_git());
        let flags = ["scan", "--offline", "--rev", "HEAD", "--logs", text(logs.path()), "--out", text(out.path())];
        assert!(support::command(repo.path(), &flags).env("HOME", home.path()).output().unwrap().status.success());
        support::contents(home.path()).values().map(Vec::len).sum::<usize>()
    };
    let saying = |prompts: usize| {
        folder_of(&thrice(|log| (0..prompts).fold(log, |log, number| log.say(&format!("No, use tool {number}")))))
    };
    // The page's patterns start before the cache is open, so an answer or two may come and go.
    let (few, many) = (cached_bytes(saying(2)), cached_bytes(saying(50)));
    assert!(few.abs_diff(many) < 300, "{few} and {many}");
}

#[test]
fn with_quotes_off_no_words_of_a_log_are_written() {
    let repo = shop();
    repo.write("apex.toml", "[logs]\nquotes = false\n");
    let findings = scan_folder(&repo, private_logs().path(), &[]);
    assert_eq!(found(&findings), ["failed-then-working-command tool:pytest"]);
    for quoted in ["okapi", "pnpm", "uv run", "command not found"] {
        assert!(!all_output(&repo).contains(quoted), "{quoted}");
    }
}

/// Each rule that quotes an output, a command or a prompt quotes "okapi" here, with private things beside it.
fn causes_with_secrets() -> Vec<Log> {
    let private = format!("okapi AKIA{} /Users/kim/x kim@example.org", "QZ7X".repeat(4));
    thrice(|log| {
        let log = log
            .say(&format!("Check the branch for migrations, as {private} did"))
            .say(&format!("lint is failing for {private}"))
            .edit("src/cart/cart.py")
            .fail("make lint", &format!("src/cart/cart.py:3:1: T201 print of {private}"))
            .fail("uv run pytest", &format!("error: {private} /.cache/uv/a: Operation not permitted"))
            .run("UV_CACHE_DIR=/Users/kim/okapi uv run pytest", "4 passed")
            .fail("cargo build", &format!("error: could not find {private}"))
            .run(&format!("NOTE='{private}' cargo build"), "ok")
            .fail("ls; echo ===", &format!("(eval):1: {private} == not found"))
            .fail("gh api repos/o/r/pulls/1/comments/2", &format!("gh: Not Found (HTTP 404) {private}"))
            .run(&format!("gh api repos/o/r/pulls/comments/2 -H 'Note: {private}'"), "{}");
        (0..10).fold(log, |log, _| log.run("make test", &format!("a.c:2:1: warning: odd {private}\nok")))
    })
}

#[test]
fn the_quotes_of_every_cause_are_redacted_and_can_be_turned_off() {
    let (repo, logs) = (shop(), causes_with_secrets());
    let assert_none_of = |words: &[&str]| {
        let output = all_output(&repo).to_lowercase();
        words.iter().for_each(|word| assert!(!output.contains(word), "{word}"));
    };
    let rules = || {
        let findings = scan(&repo, &logs);
        Vec::from_iter(BTreeSet::from_iter(column(&findings["findings"], "rule"))).join(" ")
    };
    let expected = "improvised-helper recurring-detour recurring-lint-failure repeated-request repeated-warning reported-check-failure \
        sandbox-denial shell-mismatch";
    assert_eq!(rules(), expected);
    assert!(all_output(&repo).contains("okapi"));
    assert_none_of(&["qz7x", "kim"]);
    repo.write("apex.toml", "[logs]\nquotes = false\n");
    assert_eq!(rules(), expected.replace("repeated-request ", ""));
    assert_none_of(&["qz7x", "kim", "okapi"]);
}

#[test]
fn a_repository_can_neither_name_logs_nor_turn_quotes_back_on() {
    let (repo, logs, settings) = (shop(), private_logs(), folder());
    repo.write("apex.toml", format!("[logs]\npaths = [{:?}]\ncontributor = 'x'\nquotes = true\n", logs.path()));
    let run = support::apex(repo.path(), &["scan", "--only", "agent-logs"]);
    assert!(run.stderr.contains("`logs.paths` was ignored") && run.stderr.contains("`logs.contributor` was ignored"));
    assert!(!repo.path().join(".apex/reports/agent-logs").exists());

    settings.write("own.toml", format!("[logs]\npaths = [{:?}]\nquotes = false\n", logs.path()));
    assert_eq!(sessions(&scan_with(repo.path(), &[("APEX_CONFIG", &settings.path().join("own.toml"))])), 3);
    assert!(!all_output(&repo).contains("okapi"));
}
