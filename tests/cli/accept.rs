//! Accepted findings are counted, not lost.

use serde_json::json;

use crate::support::*;

fn repo_with_two_dead_paths(guide: &str) -> TestRepo {
    let repo = TestRepo::with(&[("AGENTS.md", guide), ("src/a.py", "a"), ("src/b.py", "b")]);
    repo.remove("src").commit("Remove the code");
    repo
}

fn assert_only_a_is_accepted(repo: &TestRepo) {
    let findings = scan(repo.path(), &[]);
    assert_eq!(of_rule(&findings, "stale-path")[0]["keys"], json!(["path:src/b.py"]));
    assert_eq!(findings["summary"]["accepted_findings"], 1);
    assert_eq!(findings["accepted"][0]["reason"], "returns in May");
    assert!(apex(repo.path(), &["merge"]).stdout.contains("besides 1 accepted"));
}

#[test]
fn a_key_in_the_settings_accepts_that_subject_alone() {
    let repo = repo_with_two_dead_paths("- See `src/a.py`.\n- See `src/b.py`.\n");
    assert_only_a_is_accepted(
        repo.write("apex.toml", "[[accept]]\nkey = 'path:src/a.py'\nreason = 'returns in May'\n"),
    );
}

#[test]
fn a_comment_accepts_its_own_line_or_the_next() {
    let comment = "<!-- apex-accept stale-path: returns in May -->";
    for guide in [
        format!("- See `src/a.py`. {comment}\n- See `src/b.py`.\n"),
        format!("{comment}\nSee `src/a.py`.\nSee `src/b.py`.\n"),
    ] {
        assert_only_a_is_accepted(&repo_with_two_dead_paths(&guide));
    }
}

#[test]
fn a_comment_needs_the_right_rule_and_a_reason() {
    let repo = repo_with_two_dead_paths(
        "See `src/a.py`. <!-- apex-accept stale-path: -->\n\nSee `src/b.py`. <!-- apex-accept wrong-tool: why -->\n",
    );
    assert_eq!(scan(repo.path(), &[])["summary"]["accepted_findings"], 0);
}
