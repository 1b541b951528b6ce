//! `apex init`

use crate::depot::*;
use crate::support::{TestRepo, apex, json, scan};

const FIRST: &str = "# AGENTS.md

Run each command from the repository's root.

## Commands

- Set up: `uv sync`
- Run the tests: `make test`
- Run one test, for example: `uv run pytest tests/test_money.py::test_rounding`

## Checks that CI enforces

- `ruff check .`
- `cd web && npm run lint`, after a change in `web/`

## Generated files

- Never edit `api/client.py` by hand: run `make generate`.

## Files that change together

- When you change `app/orders.py`, check `web/table.ts` too.
";

#[test]
fn a_first_guide_has_only_lines_from_evidence_and_a_scan_finds_nothing_in_it() {
    let repo = depot();
    with_companions(&repo).remove("AGENTS.md").commit("Drop the guide");
    assert_eq!(apex(repo.path(), &["init"]).stdout, FIRST);
    assert!(!repo.path().join("AGENTS.md").exists());
    apex(repo.path(), &["init", "--apply"]);
    assert_eq!(repo.read("AGENTS.md"), FIRST);
    assert_eq!(problems(&scan(repo.path(), &["--only", "agent-context"])), [""; 0]);
    assert_eq!(json(&apex(repo.path(), &["claims", "--format", "json"]))["counts"]["false"], 0);
    assert_eq!(apex(repo.path(), &["init"]).stdout, "");
}

#[test]
fn beside_a_guide_it_prints_what_is_missing_and_never_overwrites() {
    let repo = depot();
    let run = apex(repo.path(), &["init", "--apply"]);
    assert!(
        run.stdout.contains("`ruff check .`")
            && !run.stdout.contains("`make test`")
            && !run.stdout.contains("# AGENTS.md")
    );
    assert!(repo.read("AGENTS.md") == GUIDE && run.stderr.contains("Nothing was written"));
    repo.remove("AGENTS.md").write(".gitignore", "AGENTS.md\n").commit("Keep it private").write("AGENTS.md", "Mine");
    apex(repo.path(), &["init", "--apply"]);
    assert_eq!(repo.read("AGENTS.md"), "Mine");
}

#[test]
fn one_test_is_a_real_one_in_the_syntax_of_its_runner() {
    let cases: [(&[(&str, &str)], &str); 5] = [
        (
            &[("go.mod", "module shop\n"), ("cart/cart_test.go", "package cart\n\nfunc TestTotal(t *testing.T) {}\n")],
            "go test ./cart -run '^TestTotal$'",
        ),
        (
            &[
                ("Cargo.toml", "[package]\nname = \"shop\"\n"),
                ("src/lib.rs", "mod tests {\n    #[test]\n    fn adds_up() {}\n}\n"),
            ],
            "cargo test adds_up",
        ),
        (
            &[
                ("package.json", r#"{"scripts": {"test": "vitest run"}}"#),
                ("pnpm-lock.yaml", ""),
                ("src/cart.test.ts", ""),
            ],
            "pnpm exec vitest run src/cart.test.ts",
        ),
        (
            &[("gradlew", ""), ("core/build.gradle", ""), ("core/src/test/java/shop/CartTest.java", "")],
            "./gradlew :core:test --tests '*.CartTest'",
        ),
        (
            &[("Makefile", "test:\n\tbundle exec rspec\n"), ("spec/cart_spec.rb", "")],
            "bundle exec rspec spec/cart_spec.rb",
        ),
    ];
    for (files, command) in cases {
        let guide = apex(TestRepo::with(files).path(), &["init"]).stdout;
        assert!(guide.contains(&format!("for example: `{command}`")), "{guide}");
    }
}

#[test]
fn a_command_that_never_ends_is_left_out_and_a_long_ci_stays_within_sixty_lines() {
    let steps = String::from_iter((0..90).map(|number| format!("      - run: make check-{number}\n")));
    let repo = TestRepo::with(&[
        ("package.json", r#"{"scripts": {"test": "jest --watchAll"}}"#),
        ("Makefile", &String::from_iter((0..90).map(|number| format!("check-{number}:\n\tverify {number}\n")))),
        (".github/workflows/ci.yml", &format!("on: pull_request\njobs:\n  all:\n    steps:\n{steps}")),
        ("app.js", ""),
    ]);
    let guide = apex(repo.path(), &["init"]).stdout;
    assert!(
        guide.contains("make check-1") && !guide.contains("npm run test") && guide.lines().count() <= 60,
        "{guide}"
    );
}
