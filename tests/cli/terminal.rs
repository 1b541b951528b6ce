//! The summary that a scan prints.

use serde_json::{Value, json};

use crate::merge::{insight, report, with};
use crate::support::*;

fn stored_reports(insights: &[Value]) -> TestRepo {
    let out = TestRepo::without_git();
    out.write("reports/0.json", report("source_code", insights).to_string());
    out
}

#[test]
fn the_verdict_comes_with_what_was_read_checked_and_always_loaded() {
    let repo = TestRepo::with(&[("AGENTS.md", "Routes are in `src/routes.py`.\n"), ("src/routes.py", "")]);
    let printed = apex(repo.path(), &["scan", "--offline", "--skip", "source-code"]).stdout;
    for expected in [
        " is productive, as far as it could be read\nRead: git history, guides and agent settings\n",
        "Not read: agent logs (no agent sessions of this repository)\n",
        "Checked: 1 of 1 claim in the guides; 0 false\n",
        "Always on: 8 tokens at the start of each ",
        "No findings in what was read.",
        "Next: apex doctor",
    ] {
        assert!(printed.contains(expected), "{expected} is not in:\n{printed}");
    }
}

#[test]
fn the_summary_and_every_list_start_with_the_same_findings_and_the_rest_are_counted() {
    let quick = (0..8).map(|number| insight("quick", &format!("k:{number}"), &number.to_string(), 5, 1));
    let slow = [insight("slow", "k:worst", "worst", 8, 8), insight("slow", "k:next", "next", 7, 7)];
    let out = stored_reports(&Vec::from_iter(quick.chain(slow)));
    let printed = |format| apex(out.path(), &["merge", ".", "--format", format]).stdout;
    let (text, page) = (printed("text"), out.read("report.html"));
    let summary = stored(&out, "findings.json")["executive_summary"].to_string() + "quick on";
    let (start, list) = page.split_once("id=\"start\"").unwrap().1.split_once("id=\"cards\"").unwrap();
    for shown in [&text, &summary, start, list, &printed("github")] {
        let places = ["slow on k", "worst", "next", "quick on"].map(|title| shown.find(title).unwrap());
        assert!(places.is_sorted(), "{shown}");
    }
    assert!(text.contains("10 findings (2 high, 8 medium), highest impact first:\n"), "{text}");
    let more = 10 - text.matches('→').count();
    assert!(text.contains(&format!("and {more} more: apex show --all")) && text.lines().count() < 24, "{text}");
}

#[test]
fn no_whole_commit_id_and_no_log_path_is_printed() {
    let commit = "0123456789".repeat(4);
    let citing = |key, kind, location: &str| {
        with(insight("r", key, key, 5, 1), "evidence", json!([{"type": kind, "location": location, "detail": "So"}]))
    };
    let out = stored_reports(&[citing("k:a", "git_log", &commit), citing("k:b", "agent_conversation", "x/a.jsonl:4")]);
    let text = apex(out.path(), &["merge", "."]).stdout;
    assert!(text.contains(" 0123456789\n") && !text.contains("jsonl"), "{text}");
}

#[test]
fn a_skipped_file_is_named_and_the_paths_of_logs_wait_for_the_verbose_flag() {
    let repo = TestRepo::with(&[("package.json", "{"), ("a.py", "")]);
    let logs = TestRepo::without_git();
    let prompt = r#"{"type":"user","sessionId":"s","cwd":"/shop","timestamp":"2025-05-01T09:00:00Z","message":{"role":"user","content":"Go"}}"#;
    logs.write("cut.jsonl", format!("{prompt}\n{{\"type\n")).write("other.jsonl", "{\"a\": 1}\n");
    let with_logs = ["--logs", logs.path().to_str().unwrap()];
    for (flags, hidden) in [(&with_logs[..], "cut.jsonl"), (&[], ".claude/projects")] {
        let run = apex(repo.path(), &[&["scan", "--offline", "--now", NOW, "-v"], flags].concat());
        assert!(run.stdout.contains("Skipped: `package.json` (not parsed)"), "{}", run.stdout);
        assert!(!run.stdout.contains(hidden) && !run.stdout.contains("jsonl"), "{}", run.stdout);
        assert!(run.stderr.contains(hidden) && run.stderr.contains(&repo.head()), "{}", run.stderr);
    }
}
