use serde_json::Value;

use crate::shop::workflow;
use crate::snapshot::{scan_aloud, snapshot};
use crate::support::{self, TestRepo};

const MAKEFILE: (&str, &str) = ("Makefile", "test:\n\tpytest\n");

fn scan(repo: &TestRepo) -> Value {
    support::scan(repo.path(), &["--only", "agent-context"])
}

fn with_guide(guide: &str, files: &[(&str, &str)]) -> TestRepo {
    TestRepo::with(&[files, &[("AGENTS.md", guide)]].concat())
}

#[test]
fn stale_path() {
    let guide = "Routes are in `src/routes.py`.\nThe pool is in `src/pool.py`.\n";
    let repo = with_guide(guide, &[("src/routes.py", "ROUTES = []\n"), ("src/pool.py", "POOL = None\n")]);
    let one = scan(repo.rename("src/routes.py", "src/urls.py").commit("Rename the routes"));
    snapshot("stale-path", &[one, scan(repo.remove("src/pool.py").commit("Drop the pool"))]);
}

#[test]
fn stale_command() {
    let guides = ["Run `make check`.\n", "Run `make check`.\nLoad data with `make seed`.\n"];
    snapshot("stale-command", &guides.map(|guide| scan(&with_guide(guide, &[MAKEFILE]))));
}

#[test]
fn stale_symbol() {
    let files = [("config.py", "def load_config(): pass\n"), ("flags.py", "def parse_flags(): pass\n"), ("app.py", "")];
    let repo = with_guide("Call `load_config()` first.\nThen call `parse_flags()`.\n", &files);
    let one = scan(repo.remove("config.py").commit("Drop the settings"));
    snapshot("stale-symbol", &[one, scan(repo.remove("flags.py").commit("Drop the flags"))]);
}

#[test]
fn wrong_tool() {
    let repo = with_guide("Run `npm install` first.\n", &[("package.json", "{}"), ("pnpm-lock.yaml", "")]);
    snapshot("wrong-tool", &[scan(&repo)]);
}

#[test]
fn version_mismatch() {
    snapshot("version-mismatch", &[scan(&with_guide("Use Node 18.\n", &[(".nvmrc", "22\n")]))]);
}

#[test]
fn conflicting_instructions() {
    let repo = with_guide("Use tabs for indentation.\n", &[(".claude/rules/style.md", "Indent with 2 spaces.\n")]);
    snapshot("conflicting-instructions", &[scan(&repo)]);
}

#[test]
fn drifted_copies() {
    let guide = |last: &str| format!("Keep handlers thin.\nMoney is in cents.\nDates are UTC.\n{last}\n");
    let repo = TestRepo::with(&[("CLAUDE.md", &guide("Use tabs.")), ("GEMINI.md", &guide("Use spaces."))]);
    let one = scan(&repo);
    snapshot("drifted-copies", &[one, scan(repo.write("AGENTS.md", guide("Wrap long lines.")).commit("Add a copy"))]);
}

#[test]
fn no_entry_point() {
    let repo = TestRepo::with(&[MAKEFILE]);
    (0..3).for_each(|_| _ = repo.touch(&["app.py"]).commit("Extend\n\nCo-authored-by: Codex <noreply@openai.com>"));
    snapshot("no-entry-point", &[scan(&repo)]);
}

#[test]
fn no_verify_command() {
    let repo = with_guide("Be brief.\n", &[MAKEFILE, (".github/workflows/ci.yml", &workflow("", &["make test"]))]);
    snapshot("no-verify-command", &[scan(&repo)]);
}

#[test]
fn ci_gate_unmentioned() {
    let with_steps = |steps| scan(&with_guide("Be brief.\n", &[(".github/workflows/ci.yml", &workflow("", steps))]));
    snapshot("ci-gate-unmentioned", &[with_steps(&["mypy ."]), with_steps(&["mypy .", "ruff check ."])]);
}

#[test]
fn unmapped_area() {
    let mapped = ["src/api/a.py", "src/db/a.py", "src/jobs/a.py", "src/mail/a.py"].map(|file| (file, ""));
    let repo = with_guide("```\nsrc/\n  api/\n  db/\n  jobs/\n  mail/\n```\n", &mapped);

    let after_work_on =
        |file| scan_aloud((0..8).fold(&repo, |repo, _| repo.touch(&[file]).commit("Extend")), "agent-context");
    snapshot("unmapped-area", &["src/billing/a.py", "src/search/a.py"].map(after_work_on));
}

#[test]
fn context_overload() {
    let guide = format!("# Guide\n## Style\n{0}\n## Releasing\n{0}", "Keep it simple and plain.\n".repeat(700));
    snapshot("context-overload", &[scan(&with_guide(&guide, &[("CLAUDE.md", "@AGENTS.md\n")]))]);
}

#[test]
fn machine_path() {
    snapshot("machine-path", &[scan(&with_guide("Read `/Users/kim/notes/design.md` first.\n", &[]))]);
}

const CI: &str = ".github/workflows/ci.yml";

#[test]
fn misleading_command() {
    let package = ("package.json", r#"{"scripts": {"test": "jest --watch", "test:ci": "jest --ci"}}"#);
    snapshot("misleading-command", &[scan(&with_guide("Run the tests with `npm test`.\n", &[package]))]);
}

#[test]
fn dead_code_reference() {
    let files = [("src/auth.ts", ""), ("src/auth-v2.ts", ""), ("src/index.ts", "import './auth-v2'\n")];
    snapshot("dead-code-reference", &[scan(&with_guide("Sign-in is in `src/auth.ts`.\n", &files))]);
}

#[test]
fn wrong_style() {
    let files = [(".prettierrc", r#"{"singleQuote": false, "tabWidth": 2}"#), ("src/app.ts", "let a\n")];
    let guides = ["Use single quotes.\n", "Use single quotes.\nIndent with 4 spaces.\n"];
    snapshot("wrong-style", &guides.map(|guide| scan(&with_guide(guide, &files))));
}

#[test]
fn wrong_branch() {
    let docs = [("CONTRIBUTING.md", "Pull requests must target `next`.\n")];
    snapshot("wrong-branch", &[scan(&with_guide("Review `git diff main...HEAD`.\n", &docs))]);
}

#[test]
fn wrong_address() {
    let files = [("package.json", r#"{"scripts": {"dev": "next dev --port 3100"}}"#)];
    let guides = ["Open http://localhost:3000.\n", "Open http://localhost:3000.\nIt listens on port 3005.\n"];
    snapshot("wrong-address", &guides.map(|guide| scan(&with_guide(guide, &files))));
}

#[test]
fn wrong_default() {
    let files = [("agent.py", "def run(max_failures: int = 5, max_steps: int = 50): pass\n")];
    let guides = ["- `max_failures` (default: 3)\n", "- `max_failures` (default: 3)\n- `max_steps` (default: 10)\n"];
    snapshot("wrong-default", &guides.map(|guide| scan(&with_guide(guide, &files))));
}

#[test]
fn forbidden_command() {
    let command = [(".claude/commands/check.md", "Run `bun test`.\n")];
    snapshot("forbidden-command", &[scan(&with_guide("Never run `bun test`.\n", &command))]);
}

#[test]
fn uneven_guides() {
    snapshot("uneven-guides", &[scan(&with_guide("Be brief.\n", &[MAKEFILE, ("CLAUDE.md", "Run `make test`.\n")]))]);
}

#[test]
fn pr_policy_unmentioned() {
    let with_inputs = |inputs: &str| {
        let policy = format!(
            "on: pull_request\njobs:\n  title:\n    steps:\n      - uses: a/semantic-pull-request@v5\n{inputs}"
        );
        scan(&with_guide("Be brief.\n", &[(CI, &policy)]))
    };
    snapshot(
        "pr-policy-unmentioned",
        &["", "        with: {blocked-terms: Generated with Claude Code}\n"].map(with_inputs),
    );
}

#[test]
fn incomplete_setup() {
    let ci = workflow("", &["uv sync --all-extras", "uv run pytest"]);
    snapshot("incomplete-setup", &[scan(&with_guide("Run `uv sync`, then `uv run pytest`.\n", &[(CI, &ci)]))]);
}

#[test]
fn tests_not_run() {
    let tests = ["src/a.test.ts", "src/b.test.ts", "src/c.test.ts"].map(|file| (file, "test()\n"));
    let ci = workflow("", &["npx jest"]);
    let settings = [(CI, &*ci), ("jest.config.js", "export default { roots: ['tests'] }\n")];
    snapshot("tests-not-run", &[scan(&with_guide("Run `npx jest`.\n", &[&tests[..], &settings].concat()))]);
}

#[test]
fn generator_unmentioned() {
    let output = ("api/types.go", "// Code generated by sqlc. DO NOT EDIT.\n");
    let repo = with_guide("Be brief.\n", &[("Makefile", "gen-db:\n\tsqlc generate\n"), output]);
    snapshot("generator-unmentioned", &[scan(repo.touch(&[output.0]).commit("Refresh the types"))]);
}

#[test]
fn heavy_context() {
    let rule = format!("---\nalwaysApply: true\n---\n{}", "Keep it simple and plain.\n".repeat(1200));
    snapshot(
        "heavy-context",
        &[scan(&TestRepo::with(&[(".cursor/rules/a.mdc", &rule), (".cursor/rules/b.mdc", &rule)]))],
    );
}
