use serde_json::{Value, json};

use super::*;

fn count(permissions: Value, rule: &str) -> usize {
    found(&[(".claude/settings.json", &json!({"permissions": permissions}).to_string())], rule).len()
}

#[test]
fn a_path_rule_on_an_unconsulted_tool_is_ignored_unless_another_guards_the_path() {
    for (deny, expected) in [
        (json!(["Write(./db/**)"]), 1),
        (json!(["Write(./db/**)", "Edit(./src/**)"]), 1),
        (json!(["Write(./db/**)", "Edit(db/**)"]), 0),
        (json!(["Write(.env.local)", "Read(**/.env*)"]), 0),
        (json!(["Write"]), 0),
    ] {
        assert_eq!(count(json!({"deny": deny}), "ignored-setting"), expected, "{deny}");
    }
}

#[test]
fn a_permission_that_a_project_cannot_give_is_ignored_and_not_unsafe() {
    for permissions in
        [json!({"defaultMode": "bypassPermissions"}), json!({"allow": ["*"]}), json!({"allowedTools": ["Bash"]})]
    {
        assert_eq!(
            ["ignored-setting", "unsafe-permissions"].map(|rule| count(permissions.clone(), rule)),
            [1, 0],
            "{permissions}"
        );
    }
}

#[test]
fn irreversible_commands_are_unsafe_where_none_is_guarded() {
    for (permissions, expected) in [
        (json!({"allow": ["Bash(gh pr merge:*)"]}), 1),
        (json!({"allow": ["Bash(npx wrangler *)"]}), 1),
        (json!({"allow": ["Bash(gh pr merge:*)"], "deny": ["Bash(git push --force:*)"]}), 0),
        (json!({"allow": ["Bash(git push:*)", "Bash(npm:*)", "Bash(rm:*)", "Bash(curl:*)"]}), 0),
        (json!({"allow": ["Bash(wrangler dev:*)", "Bash(wrangler deploy --dry-run)"]}), 0),
    ] {
        assert_eq!(count(permissions.clone(), "unsafe-permissions"), expected, "{permissions}");
    }
}

#[test]
fn an_unread_ignore_file_matters_for_secrets_that_nothing_else_guards() {
    let unread = |ignored, settings: Value| {
        found(&[(".claudeignore", ignored), (".claude/settings.json", &settings.to_string())], "unread-ignore-file")
            .len()
    };
    assert_eq!(unread(".env\nsecrets/", json!({})), 1);
    assert_eq!(unread("node_modules/\n.venv/\n!.env.example", json!({})), 0);
    assert_eq!(unread(".env\nsecrets/", json!({"permissions": {"deny": ["Read(./.env)", "Read(./secrets/**)"]}})), 0);
    assert_eq!(unread(".env", json!({"hooks": {"PreToolUse": [{"hooks": [{"command": "claude-ignore"}]}]}})), 0);
    assert_eq!(found(&[(".codexignore", ".env"), ("AGENTS.md", "Guide.")], "unread-ignore-file"), [".codexignore"]);
    assert_eq!(found(&[(".codexignore", ".env"), ("CLAUDE.md", "Guide.")], "unread-ignore-file"), NONE);
}

#[test]
fn a_committed_personal_file_is_to_be_untracked() {
    let repo = TestRepo::with(&[(".claude/settings.local.json", r#"{"permissions": {"allow": ["Bash"]}}"#)]);
    assert!(repo.problems(&ContextInventory, "unsafe-permissions")[0].action.title.ends_with("out of git"));
}
