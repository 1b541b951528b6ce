use apex_model::{ActionType, Problem};
use serde_json::{Value, json};

use super::*;

fn problems(hooks: Value, script: &str) -> Vec<Problem> {
    let settings = json!({"hooks": hooks}).to_string();
    TestRepo::with(&[(".claude/settings.json", &settings), ("hooks/a.sh", script)])
        .problems(&ContextInventory, "broken-hook")
}

fn broken(event: &str, command: &str, script: &str) -> usize {
    problems(json!({event: [{"hooks": [{"type": "command", "command": command}]}]}), script).len()
}

#[test]
fn a_hook_in_the_wrong_shape_voids_its_file() {
    let run = json!({"type": "command", "command": "true"});
    for groups in [
        json!([run]),
        json!("true"),
        json!({"hooks": [run]}),
        json!([{"matcher": {"tools": ["Edit"]}, "hooks": [run]}]),
        json!([{"hooks": [{"command": "true"}]}]),
        json!([{"hooks": [{"type": "command", "command": ["true"]}]}]),
    ] {
        assert!(problems(json!({"Stop": groups}), "")[0].title.ends_with("skips the whole file"), "{groups}");
    }
    assert_eq!(problems(json!({"Stop": [{"hooks": [{"type": "prompt", "prompt": "Done?"}]}]}), ""), []);
    assert_eq!(found(&[(".cursor/hooks.json", r#"{"hooks": {"stop": [{"command": "true"}]}}"#)], "broken-hook"), NONE);
}

#[test]
fn a_hook_gets_its_input_only_on_stdin() {
    for (command, script, expected) in [
        ("ruff format $CLAUDE_FILE_PATHS", "", 1),
        ("bash hooks/a.sh", "fmt \"${CLAUDE_TOOL_INPUT_FILE_PATH:-}\"", 1),
        ("prettier --write \"${FILE_PATH}\" || true", "", 1),
        ("for file in *.py; do ruff $file; done", "", 0),
        ("bash ${CLAUDE_PLUGIN_ROOT}/a.sh", "", 1),
        ("bash hooks/a.sh \"$TOOL_INPUT\"", "input=$(cat)", 0),
        ("bash hooks/a.sh", "read -r TOOL_INPUT\necho $TOOL_INPUT", 0),
        ("bash hooks/a.sh", "# Not $CLAUDE_FILE_PATHS", 0),
        ("TOOL_NAME=x; echo $TOOL_NAME $CLAUDE_PROJECT_DIR $CLAUDE_ENV_FILE", "", 0),
    ] {
        assert_eq!(broken("PostToolUse", command, script), expected, "{command}: {script}");
    }
}

#[test]
fn a_guard_that_refuses_must_exit_with_two() {
    for (event, script, expected) in [
        ("PreToolUse", "echo 'Blocked: not on main' >&2\nexit 1", 1),
        ("PreToolUse", "echo 'Blocked: not on main' >&2\nexit 2", 0),
        ("PreToolUse", "echo 'jq is missing' >&2\nexit 1", 0),
        ("PreToolUse", "# A non-blocking warning\nexit 1", 0),
        ("PreToolUse", "echo '{\"decision\": \"block\"}'\nexit 1", 0),
        ("SessionStart", "echo 'Blocked' >&2\nexit 1", 0),
    ] {
        assert_eq!(broken(event, "bash hooks/a.sh", script), expected, "{event}: {script}");
    }
    assert_eq!(broken("PreToolUse", "bash hooks/a.sh || exit 2", "echo Blocked\nexit 1"), 0);
}

#[test]
fn a_committed_hook_may_not_run_from_one_persons_home_folder() {
    assert_eq!(["/Users/kim/bin/notify", "~/bin/notify"].map(|command| broken("Stop", command, "")), [1, 0]);
}

#[test]
fn an_enabled_plugins_hook_is_mended_in_the_plugin() {
    let hook = |script: &str| json!({"type": "command", "command": format!("bash ${{CLAUDE_PLUGIN_ROOT}}/{script}")});
    let repo = TestRepo::with(&[
        (".claude/settings.json", r#"{"enabledPlugins": {"lint@shop": true}}"#),
        ("lint/.claude-plugin/plugin.json", r#"{"name": "lint"}"#),
        (
            "lint/hooks/hooks.json",
            &json!({"hooks": {"Stop": [{"hooks": [hook("a.sh"), hook("gone.sh")]}]}}).to_string(),
        ),
        ("lint/a.sh", ""),
    ]);
    let problems = repo.problems(&ContextInventory, "broken-hook");
    assert_eq!(
        Vec::from_iter(problems.iter().map(|problem| (problem.name(), problem.action.kind))),
        [("Stop gone.sh", ActionType::UpdatePlugin)]
    );
}
