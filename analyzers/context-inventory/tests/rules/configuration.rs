use serde_json::{Value, json};

use super::*;

fn broken_hooks(event: &str, matcher: Value, command: &str) -> usize {
    let settings =
        json!({"hooks": {event: [{"matcher": matcher, "hooks": [{"type": "command", "command": command}]}]}});
    found(
        &[(".claude/settings.json", &settings.to_string()), ("hooks/guard.sh", ""), (".gitignore", "local/")],
        "broken-hook",
    )
    .len()
}

#[test]
fn a_hooks_script_must_exist_where_that_is_certain() {
    for (command, expected) in [
        ("\"$CLAUDE_PROJECT_DIR\"/hooks/gone.sh", 1),
        ("uv run hooks/gone.py", 1),
        ("hooks/guard.sh", usize::from(cfg!(unix))),
        ("bash ${CLAUDE_PROJECT_DIR}/hooks/guard.sh", 0),
        ("$TOOLS/gone.sh", 0),
        ("local/mine.sh", 0),
        ("[ -f hooks/gone.sh ] && hooks/gone.sh", 0),
        ("grep -q 'src/.*.py' && bash -c 'x/y.sh'", 0),
    ] {
        assert_eq!(broken_hooks("PreToolUse", json!("Bash"), command), expected, "{command}");
    }
}

#[test]
fn a_matcher_or_event_is_broken_only_if_it_can_never_fire() {
    for dead in [
        json!("bash"),
        json!(["Edit"]),
        json!("Bash(git *)"),
        json!("mcp__db"),
        json!("Edit:*.ts"),
        json!("Edit(*.py)|Write(*.py)"),
        json!("tool == \"Bash\" && x matches \"(a|b)\""),
    ] {
        assert_eq!(broken_hooks("PreToolUse", dead.clone(), "true"), 1, "{dead}");
    }
    for live in [
        "",
        "*",
        "Edit|Write",
        "mcp__db__.*",
        "^(?!Read)",
        "NewTool",
        "Notebook(Edit|Read)",
        "Bash:*",
        "Bash(.*)",
        "Bash(git *)|Edit",
    ] {
        assert_eq!(broken_hooks("PreToolUse", json!(live), "true"), 0, "{live}");
    }
    assert_eq!(
        ["preToolUse", "BeforeTool", "PreCommit", "BrandNewEvent"].map(|event| broken_hooks(
            event,
            Value::Null,
            "true"
        )),
        [1, 1, 1, 0]
    );
}

#[test]
fn a_file_is_unparsable_only_by_its_own_agents_parser() {
    let commented = "// note\n{}";
    assert_eq!(
        found(&[(".claude/settings.json", commented), (".gemini/settings.json", commented)], "broken-hook"),
        [".claude/settings.json"]
    );
    assert_eq!(found(&[(".mcp.json", "{\"a\": 1,}"), (".vscode/mcp.json", commented)], "broken-mcp"), [".mcp.json"]);
}

#[test]
fn a_server_that_cannot_start_is_broken() {
    let servers = json!({"mcpServers": {
        "untyped": {"url": "https://example.com/mcp"},
        "gone": {"command": "node", "args": ["tools/gone.js"]},
        "built": {"command": "node", "args": ["dist/server.js"]},
        "package": {"command": "npx", "args": ["-y", "acme/server.js"]},
        "typed": {"type": "http", "url": "https://example.com/mcp"},
    }});
    assert_eq!(found(&[(".mcp.json", &servers.to_string())], "broken-mcp"), ["gone", "untyped"]);
    let under_servers = r#"{"servers": {"db": {"command": "db"}}}"#;
    assert_eq!(found(&[(".mcp.json", under_servers)], "broken-mcp"), ["db"]);
    assert_eq!(found(&[(".vscode/mcp.json", under_servers)], "broken-mcp"), NONE);
}

#[test]
fn a_committed_credential_is_found_and_its_value_is_not_repeated() {
    let (issued, plain) = (format!("ghp_{}", "aB3x9Qz7Lm2K".repeat(3)), "q8Zr4Tn1Vb6Xc3Wd9");
    let variables = json!({"A_TOKEN": issued, "API_KEY": plain, "B_TOKEN": "${B_TOKEN}", "C_TOKEN": "your-token-1234-goes-here", "REGION": "x7Kp2Mn9Qr4St6Uv8"});
    let repo = TestRepo::with(&[(".mcp.json", &format!("{:#}", json!({"mcpServers": {"db": {"env": variables}}})))]);
    repo.write(".claude/settings.local.json", json!({"env": {"A_TOKEN": issued}}).to_string());
    assert_eq!(repo.subjects(&ContextInventory, "secret-in-config"), [".mcp.json API_KEY", ".mcp.json A_TOKEN"]);
    let report = serde_json::to_string(&repo.analyze(&ContextInventory)).unwrap();
    assert!(!report.contains(&issued) && !report.contains(plain));
}

#[test]
fn permissions_are_unsafe_when_they_allow_anything() {
    let allowing = |rule: &str| {
        found(
            &[(".claude/settings.json", &json!({"permissions": {"allow": [rule]}}).to_string())],
            "unsafe-permissions",
        )
        .len()
    };
    assert_eq!(["Bash(*)", "Bash", "Bash(git status:*)"].map(allowing), [1, 1, 0]);
}

#[test]
fn a_server_may_not_depend_on_one_persons_home_folder() {
    let servers = json!({"mcpServers": {
        "cwd": {"command": "php", "cwd": "/Users/kim/shop"},
        "argument": {"command": "npx", "args": ["-y", "files", "/home/kim/shop"]},
        "container": {"command": "docker", "args": ["run", "-w", "/home/mcp/app", "db"]},
        "shared": {"command": "/home/vscode/bin/db"},
    }});
    assert_eq!(found(&[(".mcp.json", &servers.to_string())], "broken-mcp"), ["argument", "cwd"]);
}

#[test]
fn an_enabled_plugin_must_be_in_the_repositorys_own_marketplace() {
    use apex_model::ActionType::{RemovePlugin, UpdatePlugin};
    let source = |name: &str| json!({"name": name, "source": format!("./plugins/{name}")});
    let market = json!({"name": "shop", "plugins": [source("review"), source("moved"), source("inside")]});
    let repo = TestRepo::with(&[
        (".claude-plugin/marketplace.json", &market.to_string()),
        ("plugins/review/commands/a.md", "Review."),
        ("plugins/inside/.claude-plugin/commands/a.md", "Review."),
    ]);
    for (id, expected) in [
        ("review@shop", None),
        ("other@elsewhere", None),
        ("reveiw@shop", Some(UpdatePlugin)),
        ("moved@shop", Some(UpdatePlugin)),
        ("inside@shop", Some(UpdatePlugin)),
        ("deploy@shop", Some(RemovePlugin)),
    ] {
        repo.write(".claude/settings.json", json!({"enabledPlugins": {id: true}}).to_string()).commit("Turn it on");
        let problems = repo.problems(&ContextInventory, "broken-plugin");
        assert_eq!(problems.first().map(|problem| problem.action.kind), expected, "{id}");
    }
}
