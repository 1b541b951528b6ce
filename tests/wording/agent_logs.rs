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
