use super::*;

fn misleads(scripts: &str, guide: &str) -> bool {
    let package = format!(r#"{{"scripts": {{{scripts}}}}}"#);
    !with_guide(&[("package.json", &package)], guide, "misleading-command").is_empty()
}

#[test]
fn a_check_that_waits_misleads_unless_the_guide_says_so() {
    for script in ["jest --watch", "cypress open", "playwright test --ui"] {
        assert!(misleads(&format!(r#""test": "{script}""#), "Run the tests with `npm test`."), "{script}");
    }
    assert!(!misleads(r#""test": "jest --watch""#, "```sh\nnpm test  # in watch mode\n```"));
    assert!(!misleads(r#""test:watch": "jest --watch""#, "Run `npm run test:watch`."));
    assert!(!misleads(r#""test": "vitest""#, "Run the tests with `npm test`."), "it exits without a terminal");
}

#[test]
fn a_formatter_that_only_checks_misleads_where_it_should_write() {
    let guide = "```sh\nnpm run format  # Format the code\n```";
    assert!(misleads(r#""format": "prettier --check .""#, guide));
    assert!(!misleads(r#""format": "prettier --write .""#, guide));
    assert!(!misleads(r#""format": "prettier --check .""#, "```sh\nnpm run format  # Check formatting\n```"));
}

#[test]
fn a_task_must_run_what_its_label_lists() {
    let guide = "- `npm run check`: lint, type check and tests";
    assert!(misleads(r#""check": "eslint . && tsc""#, guide));
    assert!(!misleads(r#""check": "eslint . && tsc && vitest run""#, guide));
    assert!(!misleads(r#""check": "eslint . && tsc && other-runner""#, guide));
}

#[test]
fn a_task_cannot_start_without_its_script_or_its_settings_imports() {
    assert!(misleads(r#""seed": "node scripts/seed.js""#, "Run `npm run seed`."));
    assert!(!misleads(r#""seed": "node dist/seed.js""#, "Run `npm run seed`."));
    let with = |package| {
        let files = [("package.json", package), ("eslint.config.js", "import extra from 'eslint-plugin-extra'\n")];
        with_guide(&files, "Run `npm run lint`.", "misleading-command")
    };
    assert_eq!(with(r#"{"scripts": {"lint": "eslint ."}}"#), ["npm run lint"]);
    assert_eq!(with(r#"{"scripts": {"lint": "eslint ."}, "devDependencies": {"eslint-plugin-extra": "1"}}"#), NONE);
}

#[test]
fn a_suite_that_needs_a_flag_is_skipped_without_it() {
    let go = [("it/db_test.go", "//go:build integration\n\npackage it\n")];
    assert_eq!(with_guide(&go, "Run `go test ./it/...`.", "misleading-command"), ["go test ./it/..."]);
    assert_eq!(with_guide(&go, "Run `go test -tags integration ./it/...`.", "misleading-command"), NONE);
    let python = [
        ("pyproject.toml", "[tool.pytest.ini_options]\naddopts = \"-m 'not slow'\"\n"),
        ("tests/slow/test_db.py", "pytestmark = pytest.mark.slow\n"),
        ("tests/test_sum.py", ""),
    ];
    assert_eq!(with_guide(&python, "Run `pytest tests/slow`.", "misleading-command"), ["pytest tests/slow"]);
    assert_eq!(with_guide(&python, "Run `pytest tests` or `pytest -m slow tests/slow`.", "misleading-command"), NONE);
}

#[test]
fn a_task_that_promises_to_follow_changes_must_watch() {
    let guide = "```sh\nnpm run dev  # with auto-reload\n```";
    assert!(misleads(r#""dev": "tsc && node dist/index.js""#, guide));
    assert!(!misleads(r#""dev": "tsx watch dist/index.ts""#, guide));
}

#[test]
fn a_task_cannot_start_once_the_source_of_its_program_is_removed() {
    let files = [
        ("package.json", r#"{"scripts": {"seed": "node dist/seed.js"}}"#),
        ("src/seed.ts", "seed()"),
        ("AGENTS.md", "Run `npm run seed`."),
    ];
    let repo = TestRepo::with(&files);
    assert_eq!(subjects(&repo, "misleading-command"), NONE);
    assert_eq!(subjects(repo.remove("src/seed.ts").commit("Drop it"), "misleading-command"), ["npm run seed"]);
}

#[test]
fn a_task_cannot_start_without_its_compose_file() {
    let with = |file| {
        with_guide(
            &[("Makefile", "up:\n\tdocker compose -f compose.dev.yml up\n"), (file, "services: {}\n")],
            "Run `make up`.",
            "misleading-command",
        )
    };
    assert_eq!(with("compose.yml"), ["make up"]);
    assert_eq!(with("compose.dev.yml"), NONE);
}

#[test]
fn a_conftest_skips_a_folder_by_its_name() {
    let skips = "def pytest_collection_modifyitems(config, items):\n    if not config.getoption('--live'):\n        [i for i in items if 'live' in i.keywords]\n";
    let files = [("tests/live/conftest.py", skips), ("tests/live/test_api.py", "")];
    assert_eq!(with_guide(&files, "Run `pytest tests/live/`.", "misleading-command"), ["pytest tests/live/"]);
    assert_eq!(with_guide(&files, "Run `pytest tests/live/ --live`.", "misleading-command"), NONE);
}

#[test]
fn pre_commit_runs_only_the_hooks_of_its_settings() {
    let hooks = [(".pre-commit-config.yaml", "repos:\n  - hooks:\n      - id: mypy\n")];
    assert_eq!(
        with_guide(&hooks, "```sh\npre-commit run -a  # mypy, prettier\n```", "misleading-command"),
        ["pre-commit run -a"]
    );
    assert_eq!(with_guide(&hooks, "```sh\npre-commit run -a  # mypy\n```", "misleading-command"), NONE);
}
