use super::*;

fn unmentioned(steps: &[&str], files: &[(&str, &str)], guide: &str) -> Vec<String> {
    with_guide(&[files, &[(CI, &workflow(&[steps]))]].concat(), guide, "ci-gate-unmentioned")
}

#[test]
fn a_step_that_cannot_fail_is_no_gate_and_one_behind_a_wrapper_is() {
    for step in ["'mypy . || true  # advisory'", "mypy . || exit 0", "make soft"] {
        assert_eq!(unmentioned(&[step], &[("Makefile", "soft:\n\tmypy . || :\n")], "Be brief."), NONE, "{step}");
    }
    for step in ["timeout 600 mypy .", "timeout -k 5 10m uv run mypy .", "docker compose run --rm app mypy ."] {
        assert_eq!(unmentioned(&[step], &[], "Be brief."), ["mypy"], "{step}");
    }
}

#[test]
fn checks_of_the_repositorys_own_making_are_gates() {
    let files = [("scripts/check_links.py", ""), ("scripts/upload.py", ""), ("Makefile", "gen:\n\tprotoc\n")];
    let steps = ["python scripts/check_links.py", "python scripts/upload.py", "make gen", "git diff --exit-code"];
    assert_eq!(unmentioned(&steps, &files, "Be brief."), ["make gen", "python scripts/check_links.py"]);
    assert_eq!(unmentioned(&steps, &files, "Run `make gen`, then check_links.py."), NONE);
    assert_eq!(unmentioned(&["if grep -rn dbg src; then exit 1; fi"], &[], "Be brief."), ["grep -rn dbg src"]);
    assert_eq!(unmentioned(&["grep -rn dbg src"], &[], "Be brief."), NONE);
}

#[test]
fn what_a_git_hook_runs_needs_no_mention() {
    let hooks =
        [(".husky/pre-commit", "npx lint-staged"), ("package.json", r#"{"lint-staged": {"*.js": "eslint --fix"}}"#)];
    assert_eq!(unmentioned(&["eslint .", "tsc"], &hooks, "Be brief."), ["tsc"]);
    let hooks = [("lefthook.yml", "pre-push:\n  jobs:\n    - run: tsc\n")];
    assert_eq!(unmentioned(&["eslint .", "tsc"], &hooks, "Be brief."), ["eslint"]);
}

#[test]
fn a_guide_reaches_a_check_through_turbo_nx_and_workspaces() {
    let files = [
        (
            "package.json",
            r#"{"scripts": {"turbo-all": "turbo run verify", "b": "nx run-many -t types", "c": "pnpm --filter ./libs/* types", "d": "pnpm --filter none lint"}}"#,
        ),
        ("turbo.json", r#"{"tasks": {"verify": {"dependsOn": ["^types"]}}}"#),
        ("libs/db/package.json", r#"{"name": "db", "scripts": {"types": "tsc"}}"#),
    ];
    for task in ["turbo-all", "b", "c"] {
        assert_eq!(unmentioned(&["pnpm -r types"], &files, &format!("Run `pnpm run {task}`.")), NONE, "{task}");
    }
    assert_eq!(unmentioned(&["pnpm -r types"], &files, "Run `pnpm run d`."), ["tsc"]);
}

#[test]
fn a_project_of_its_own_is_not_covered_by_the_same_tool_at_the_root() {
    let package = r#"{"scripts": {"lint": "eslint ."}}"#;
    let files = [("package.json", package), ("site/package.json", package), ("site/package-lock.json", "{}")];
    let steps = ["npm run lint", "cd site && npm run lint"];
    assert_eq!(unmentioned(&steps, &files, "Run `npm run lint`."), ["cd site && npm run lint"]);
    assert_eq!(unmentioned(&steps, &files, "Run `npm run lint`.\n\nIn `site/`, run `npm run lint`."), NONE);
}

#[test]
fn catch_up_commits_raise_a_check() {
    let repo = TestRepo::with(&[("AGENTS.md", "Be brief."), (CI, &workflow(&[&["prettier --check .", "tsc"]]))]);
    (0..3).for_each(|_| _ = repo.touch(&["a.js"]).commit("chore: fix formatting"));
    let found = repo.problems(&AgentContext, "ci-gate-unmentioned");
    assert_eq!(
        found.iter().map(|problem| (problem.name(), problem.impact.score.get())).collect::<Vec<_>>(),
        [("prettier", 6), ("tsc", 5)]
    );
}

#[test]
fn a_policy_needs_no_mention_once_any_words_state_it() {
    let policy =
        "on: pull_request_target\njobs:\n  title:\n    steps:\n      - uses: amannn/action-semantic-pull-request@v5\n";
    assert_eq!(with_guide(&[(CI, policy)], "Be brief.", "pr-policy-unmentioned"), ["commit-format"]);
    assert_eq!(with_guide(&[(CI, policy)], "Commit types: feat, fix.", "pr-policy-unmentioned"), NONE);
}

#[test]
fn set_up_is_incomplete_only_by_what_every_job_does_first() {
    let missing = |jobs: &[&[&str]], guide| {
        with_guide(&[(CI, &workflow(jobs)), ("script/build-ui", "#!/bin/sh\n")], guide, "incomplete-setup")
    };
    let with_extras: &[&str] = &["uv sync --locked --all-extras", "uv run pyright"];
    assert_eq!(missing(&[with_extras], "Run `uv sync`, then `uv run pyright`."), ["uv sync"]);
    assert_eq!(missing(&[with_extras], "Run `uv sync --all-extras`, then `uv run pyright`."), NONE);
    assert_eq!(
        missing(&[with_extras, &["uv sync --locked", "uv run pyright"]], "Run `uv sync`, then `uv run pyright`."),
        NONE
    );
    let built: [&[&str]; 2] = [&["script/build-ui", "go test ./..."], &["script/build-ui", "go vet ./..."]];
    assert_eq!(missing(&built, "Run `go test ./...` and `go vet ./...`."), ["script/build-ui"]);
    assert_eq!(missing(&built, "Run `script/build-ui`, `go test ./...` and `go vet ./...`."), NONE);
    assert_eq!(missing(&built[..1], "Run `go test ./...`."), NONE);
}

#[test]
fn tests_outside_the_runners_globs_are_not_run() {
    let unrun = |folder: &str, settings: &str| {
        let repo = TestRepo::with(&[
            ("AGENTS.md", "Run `npx jest`."),
            (CI, &workflow(&[&["npx jest"]])),
            ("jest.config.js", settings),
        ]);
        (0..3).for_each(|number| _ = repo.write(&format!("{folder}/part{number}.test.ts"), "test()"));
        subjects(repo.commit("Add tests"), "tests-not-run")
    };
    let narrow = "export default { testMatch: ['**/?(*.)+(spec|test).js'] }";
    assert_eq!(unrun("src", narrow), ["src"]);
    assert_eq!(unrun("src", "export default { roots: ['<rootDir>/tests'] }"), ["src"]);
    assert_eq!(unrun("src", "export default { testMatch: ['**/*.test.{js,ts}'] }"), NONE);
    assert_eq!(unrun("src", "export default { testMatch: patterns }"), NONE);
    assert_eq!(unrun("e2e", narrow), NONE);
}

#[test]
fn a_guides_pattern_for_tests_leaves_the_blame_with_ci() {
    let title = |guide: &str| {
        let repo =
            TestRepo::with(&[("AGENTS.md", guide), (CI, &workflow(&[&["pytest unit"]])), ("unit/test_a.py", "")]);
        (0..3).for_each(|number| _ = repo.write(&format!("shop/test_{number}.py"), ""));
        repo.commit("Add tests").problems(&AgentContext, "tests-not-run").remove(0).title
    };
    assert!(title("Run `pytest unit`.").starts_with("Neither CI nor"));
    assert!(title("Run `pytest <folder>`.").starts_with("CI does not run"));
}

#[test]
fn each_command_that_ci_runs_side_by_side_is_a_gate_in_its_own_package() {
    let package = r#"{"scripts": {"fmt": "prettier --check ."}}"#;
    let files = [("ui/package.json", package), ("web/package.json", package), ("check-texts.sh", "")];
    let step = r#"npx concurrently "cd ui && npm run fmt" "cd web && npm run fmt" "BASE=${{ github.base_ref }} ./check-texts.sh""#;
    assert_eq!(unmentioned(&[step], &files, "Prettier: `cd web && npm run fmt`."), ["./check-texts.sh", "prettier"]);
}

#[test]
fn a_check_is_covered_by_its_twin_that_writes() {
    let files = [("package.json", r#"{"scripts": {"types": "gen-types", "types:check": "gen-types --check"}}"#)];
    assert_eq!(unmentioned(&["npm run types:check"], &files, "Be brief."), ["npm run types:check"]);
    assert_eq!(unmentioned(&["npm run types:check"], &files, "Run `npm run types`."), NONE);
}

#[test]
fn extras_are_missed_through_a_task_and_in_any_installers_words() {
    let files = [
        (CI, &*workflow(&[&["uv pip install -e '.[dev,vectors]'", "ty check"]]).leak()),
        ("justfile", "install:\n  uv sync\n"),
    ];
    let found = TestRepo::with(&[&files[..], &[("AGENTS.md", "Run `just install` and `ty check`.")]].concat())
        .problems(&AgentContext, "incomplete-setup");
    assert_eq!(found[0].action.example_fix.as_deref(), Some("uv sync → uv sync --extra vectors"));
}

#[test]
fn a_job_that_commits_its_own_fixes_is_no_gate() {
    let mends = workflow(&[&["prettier --write ."]]) + "      - uses: autofix-ci/action@v1\n";
    assert_eq!(with_guide(&[(CI, &mends)], "Be brief.", "ci-gate-unmentioned"), NONE);
}

#[test]
fn an_umbrella_that_cannot_be_read_may_run_any_check() {
    assert_eq!(unmentioned(&["eslint ."], &[], "Run `cargo xtask ci`."), NONE);
}

#[test]
fn a_folder_of_docs_that_a_guide_points_to_counts() {
    let docs = [(".notes/agents/done.md", "Run `mypy .`.")];
    assert_eq!(unmentioned(&["mypy ."], &docs, "All information is in .notes/agents for now"), NONE);
    assert_eq!(unmentioned(&["mypy ."], &docs, "Be brief."), ["mypy"]);
}

#[test]
fn to_format_with_ruff_is_not_to_lint_with_it() {
    assert_eq!(unmentioned(&["ruff check", "ruff format --check"], &[], "Run `ruff format`."), ["ruff check"]);
}

#[test]
fn a_package_that_ci_checks_apart_is_not_covered_from_above() {
    let files = [("package.json", "{}"), ("app/package.json", "{}")];
    assert_eq!(unmentioned(&["npx tsc", "cd app && npx tsc --noEmit"], &files, "Run `npx tsc -b`."), ["tsc"]);
    assert_eq!(unmentioned(&["cd app && npx tsc"], &files, "Run `npx tsc -b`."), NONE);
}
