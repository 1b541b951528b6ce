use super::*;

const MAKEFILE: (&str, &str) = ("Makefile", "check: unit lint\nunit:\n\tpytest\nlint:\n\tmypy .\n");
const WORKFLOW: (&str, &str) = (
    ".github/workflows/ci.yml",
    "on: pull_request\njobs:\n  ci:\n    steps:\n      - run: pytest\n      - run: mypy .\n",
);

#[test]
fn a_guide_is_missed_only_where_agents_work() {
    let repo = TestRepo::with(&[MAKEFILE]);
    assert_eq!(subjects(repo.background(3), "no-entry-point"), NONE);
    for _ in 0..3 {
        repo.touch(&["a.py"]).commit("Extend\n\nCo-authored-by: Codex <noreply@openai.com>");
    }
    assert_eq!(subjects(&repo, "no-entry-point"), ["root"]);
    assert_eq!(subjects(repo.write("CLAUDE.md", "Be brief."), "no-entry-point"), ["root"]);
    assert_eq!(subjects(repo.write("AGENTS.md", "Be brief."), "no-entry-point"), NONE);
}

#[test]
fn tests_and_gates_count_as_mentioned_through_tasks_and_linked_docs() {
    let files = [MAKEFILE, WORKFLOW, ("docs/dev.md", "Run `make check`.")];
    for (rule, subject) in [("no-verify-command", "tests"), ("ci-gate-unmentioned", "mypy")] {
        assert_eq!(with_guide(&files, "Be brief.", rule), [subject]);
        assert_eq!(with_guide(&files, "Run `make check`.", rule), NONE);
        assert_eq!(with_guide(&files, "See [the steps](docs/dev.md).", rule), NONE);
    }
}

#[test]
fn a_map_misses_a_busy_folder_but_not_a_quiet_one() {
    let map = "```\nsrc/\n  api/\n  db/\n  jobs/\n  mail/\n```\n";
    let repo = TestRepo::with(&[("AGENTS.md", map)]);
    repo.touch(&["src/api/a.py", "src/db/a.py", "src/jobs/a.py", "src/mail/a.py", "src/quiet/a.py"])
        .commit("Add the code");
    for _ in 0..8 {
        repo.touch(&["src/billing/a.py"]).commit("Extend billing");
    }
    assert_eq!(subjects(&repo, "unmapped-area"), ["src/billing"]);
    assert_eq!(
        subjects(repo.write("AGENTS.md", format!("{map}\nInvoices are in `src/billing`.")), "unmapped-area"),
        NONE
    );
}

#[test]
fn a_large_guide_is_overloaded_only_if_much_of_it_could_wait() {
    let guide =
        |heading: &str| format!("# Guide\n## Style\n{0}\n## {heading}\n{0}", "Keep it simple and plain.\n".repeat(700));
    let claude = [("CLAUDE.md", "@AGENTS.md")];
    assert_eq!(with_guide(&claude, &guide("Releasing"), "context-overload"), ["AGENTS.md"]);
    assert_eq!(with_guide(&claude, &guide("Naming"), "context-overload"), NONE);
    assert_eq!(with_guide(&[], &guide("Releasing"), "context-overload"), NONE, "Codex never reads that far");
}

#[test]
fn a_script_that_guards_one_thing_is_no_step_for_every_change() {
    let workflow = "on: pull_request\njobs:\n  ci:\n    steps:\n      - run: ./check-dates.sh\n      - run: ./ui.sh\n";
    let files = [(".github/workflows/ci.yml", workflow), ("check-dates.sh", "grep x docs"), ("ui.sh", "cd ui\ntsc")];
    assert_eq!(with_guide(&files, "Be brief.", "ci-gate-unmentioned"), NONE);
}
