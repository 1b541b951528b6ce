//! `-v` and `-vv`.

use crate::support::{NOW, TestRepo, apex};

#[test]
fn one_flag_says_what_was_read_and_two_say_why_a_candidate_was_dropped() {
    let repo = TestRepo::with(&[("AGENTS.md", "Never use `src/old.py`.\n"), ("src/old.py", "a")]);
    repo.remove("src").commit("Remove the old code");
    let [plain, once, twice] = [&[][..], &["-v"], &["-vv"]]
        .map(|flag| apex(repo.path(), &[&["scan", "--offline", "--now", NOW, "--format", "json"], flag].concat()));
    assert_eq!((plain.stderr.as_str(), &plain.stdout, &plain.stdout), ("", &once.stdout, &twice.stdout));
    assert!(
        once.stderr.contains("read 2 commits in ") && once.stderr.contains("agent-context took "),
        "{}",
        once.stderr
    );
    let dropped = "AGENTS.md:1: `src/old.py` does not exist, but the guide says not to use it";
    assert!(twice.stderr.contains(dropped) && !once.stderr.contains(dropped), "{}", twice.stderr);
}

#[test]
fn what_it_quotes_is_redacted_and_issues_no_workflow_command() {
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let workflow = format!("on: pull_request\njobs:\n  a:\n    steps:\n      - run: mypy {token} '##[error]x'\n");
    let repo = TestRepo::with(&[("AGENTS.md", "Run mypy.\n"), (".github/workflows/a.yml", &workflow)]);
    let said = apex(repo.path(), &["scan", "--offline", "-vv"]).stderr;
    assert!(said.contains("mypy [redacted]") && !said.contains(&token) && !said.contains("##["), "{said}");
}
