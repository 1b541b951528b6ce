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
fn an_agent_that_gets_no_test_command_is_named() {
    let files = [MAKEFILE, ("CLAUDE.md", "Run `make check`.")];
    assert_eq!(with_guide(&files, "Be brief.", "uneven-guides"), ["AGENTS.md"]);
    assert_eq!(with_guide(&files, "Run `pytest -q`.", "uneven-guides"), NONE);
    assert_eq!(with_guide(&files, "Read CLAUDE.md first.", "uneven-guides"), NONE);
}

#[test]
fn a_command_is_forbidden_only_in_the_very_form_of_the_ban() {
    let given = |text| {
        with_guide(
            &[(".claude/commands/check.md", text), ("web/package.json", "{}")],
            "Never run `bun test`.",
            "forbidden-command",
        )
    };
    assert_eq!(given("```sh\nbun test\n```\n"), ["bun test"]);
    for text in ["```sh\nbun test src/a.test.ts\n```\n", "```sh\ncd web && bun test\n```\n", "Do not run `bun test`."] {
        assert_eq!(given(text), NONE, "{text}");
    }
    let files = [(".claude/commands/check.md", "Run `bun test`.")];
    assert_eq!(with_guide(&files, "Never run `bun test` without a database.", "forbidden-command"), NONE);
}

#[test]
fn always_on_rules_are_heavy_only_if_they_could_wait() {
    let rule = |name: &str, always: bool| {
        let body: String = (0..900).map(|line| format!("Rule {line} about {name} in plain words.\n")).collect();
        format!("---\ndescription: {name}\nalwaysApply: {always}\n---\n{body}")
    };
    let heavy = |always| {
        let repo = TestRepo::with(&[
            (".cursor/rules/a.mdc", &rule("mail", always)),
            (".cursor/rules/b.mdc", &rule("money", always)),
        ]);
        subjects(&repo, "heavy-context")
    };
    assert_eq!(heavy(true), ["Cursor"]);
    assert_eq!(heavy(false), NONE);
}

#[test]
fn a_rule_whose_globs_match_everything_must_narrow_them_too() {
    let rule = format!("---\nglobs: **/*\nalwaysApply: true\n---\n{}", "A rule in plain words.\n".repeat(3000));
    let problems = TestRepo::with(&[(".cursor/rules/a.mdc", &rule)]).problems(&AgentContext, "heavy-context");
    assert!(format!("{problems:?}").contains("narrow `**/*`, which matches every file"), "{problems:?}");
}

#[test]
fn copies_that_differ_in_header_and_link_syntax_have_not_drifted() {
    let body = |link: &str| {
        (0..9).map(|line| format!("Step {line} is in {link}.\nKeep step {line} short.\n")).collect::<String>()
    };
    let cursor = format!("---\nalwaysApply: true\n---\n{}", body("[flow.mdc](mdc:.cursor/rules/flow.mdc)"));
    let kiro = format!("---\ninclusion: always\n---\n{}", body("[flow.md](.kiro/steering/flow.md)"));
    let repo = TestRepo::with(&[(".cursor/rules/steps.mdc", &cursor), (".kiro/steering/steps.md", &kiro)]);
    assert_eq!(subjects(&repo, "drifted-copies"), NONE);
    repo.write(".kiro/steering/steps.md", kiro + "Money is in cents.\nDates are UTC.\nNever log a token.\n");
    assert_eq!(subjects(&repo, "drifted-copies").len(), 1);
}

#[test]
fn a_word_that_only_holds_test_runs_no_test() {
    assert_eq!(with_guide(&[MAKEFILE, WORKFLOW], "Run `npm install shop@latest`.", "no-verify-command"), ["tests"]);
}
