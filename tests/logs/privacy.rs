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
fn with_quotes_off_no_words_of_a_log_are_written() {
    let repo = shop();
    repo.write("apex.toml", "[logs]\nquotes = false\n");
    let findings = scan_folder(&repo, private_logs().path(), &[]);
    assert_eq!(found(&findings), ["failed-then-working-command tool:pytest"]);
    for quoted in ["okapi", "pnpm", "uv run", "command not found"] {
        assert!(!all_output(&repo).contains(quoted), "{quoted}");
    }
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
