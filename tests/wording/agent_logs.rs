use serde_json::{Value, json};

use crate::logs::{Log, scan, shop, thrice};
use crate::snapshot::snapshot;

const NO_PYTEST: &str = "zsh: command not found: pytest";

fn scan_story(story: impl Fn(Log) -> Log) -> Value {
    scan(&shop(), &thrice(story))
}

#[test]
fn phantom_path() {
    snapshot("phantom-path", &[scan_story(|log| log.miss("docs/setup.md"))]);
}

#[test]
fn recurring_setup_error() {
    snapshot("recurring-setup-error", &[scan_story(|log| log.fail("pytest tests", NO_PYTEST))]);
}

#[test]
fn failed_then_working_command() {
    let story = |log: Log| log.fail("pytest tests", NO_PYTEST).run("uv run pytest tests", "4 passed");
    snapshot("failed-then-working-command", &[scan_story(story)]);
}

#[test]
fn repeated_correction() {
    snapshot("repeated-correction", &[scan_story(|log| log.run("npm i", "").say("No, use pnpm, not npm"))]);
}

#[test]
fn frustration_area() {
    let mut logs = thrice(|log| log.edit("src/cart/cart.py").say("I already told you, leave the totals alone"));
    logs.push(Log::new("d").edit("src/mail/mail.py").say("Thanks"));
    snapshot("frustration-area", &[scan(&shop(), &logs)]);
}

#[test]
fn instruction_ignored() {
    let repo = shop();
    repo.write("CLAUDE.md", "Never run `npm install`.\n").commit("Write the guide");
    snapshot("instruction-ignored", &[scan(&repo, &thrice(|log| log.run("npm install left-pad", "")))]);
}

#[test]
fn noisy_command() {
    let flood = "<persisted-output>\nOutput too large (91KB). Full output saved";
    snapshot("noisy-command", &[scan_story(|log| log.run("make lint", flood))]);
}

#[test]
fn slow_command() {
    snapshot("slow-command", &[scan_story(|log| log.run_for("make test", 200))]);
}

#[test]
fn unknown_skill() {
    let story = |log: Log| log.tool("Skill", json!({"skill": "ship"}), true, "Unknown skill: ship");
    snapshot("unknown-skill", &[scan_story(story)]);
}

#[test]
fn permission_friction() {
    let denial = "Permission to use Bash has been denied.";
    let story = |log: Log| log.tool("Bash", json!({"command": "make test"}), true, denial);
    snapshot("permission-friction", &[scan_story(story)]);
}

#[test]
fn recurring_lint_failure() {
    let output = "src/cart/cart.py:3:89: E501 Line too long (99 > 88)\nsrc/cart/cart.py:9:5: T201 `print` found";
    let story = |log: Log| log.edit("src/cart/cart.py").fail("make lint", output).with_tokens();
    snapshot("recurring-lint-failure", &[scan_story(story)]);
}

#[test]
fn reported_check_failure() {
    let (repo, logs) = (shop(), thrice(|log| log.say("lint is failing").run("make lint", "ok")));
    repo.write("CLAUDE.md", "Run `make lint` before you finish.\n").commit("Ask for lint");
    snapshot("reported-check-failure", &[scan(&repo, &logs)]);
}

#[test]
fn sandbox_denial() {
    let denial = "error: failed to open `/home/dev/.cache/uv/a`: Operation not permitted";
    let story = |log: Log| log.fail("uv run pytest", denial).run("UV_CACHE_DIR=/tmp/uv uv run pytest", "4 passed");
    snapshot("sandbox-denial", &[scan_story(story)]);
}

#[test]
fn recurring_detour() {
    let story =
        |log: Log| log.fail("cargo build", "error: could not find `Cargo.toml`").run("cd src && cargo build", "ok");
    snapshot("recurring-detour", &[scan_story(story)]);
}

#[test]
fn shell_mismatch() {
    snapshot("shell-mismatch", &[scan_story(|log| log.fail("ls; echo ===", "(eval):1: == not found"))]);
}

#[test]
fn large_file_reread() {
    let (repo, file) = (shop(), "src/big.py");
    repo.write(file, "total = 1\n".repeat(6000)).commit("Add a large file");
    let logs = ["a", "b", "c", "d", "e"].map(|id| Log::new(id).read(file).read(file).read(file));
    snapshot("large-file-reread", &[scan(&repo, &logs)]);
}

#[test]
fn dependency_source_read() {
    let (repo, file) = (shop(), "node_modules/zod/index.js");
    repo.write("package.json", r#"{"dependencies": {"zod": "4"}}"#).commit("Add zod");
    snapshot("dependency-source-read", &[scan(&repo, &thrice(|log| log.read(file).read(file)))]);
}

#[test]
fn repeated_request() {
    snapshot("repeated-request", &[scan_story(|log| log.say("Check the branch for migrations that lack a rollback"))]);
}

#[test]
fn improvised_helper() {
    let story = |log: Log| {
        let failed = log.fail("gh api repos/o/r/pulls/12/comments/345", "gh: Not Found (HTTP 404)");
        failed.run("gh api repos/o/r/pulls/comments/345", "{}")
    };
    snapshot("improvised-helper", &[scan_story(story)]);
}

#[test]
fn repeated_warning() {
    let story = |log: Log| (0..10).fold(log, |log, _| log.run("make test", "a.c:2:1: warning: odd [-Wodd]\nok"));
    snapshot("repeated-warning", &[scan_story(story)]);
}
