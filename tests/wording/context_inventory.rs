use serde_json::{Value, json};

use crate::snapshot::snapshot;
use crate::support::{self, TestRepo};

const GUIDE: &str = "Keep handlers thin.\nMoney is in cents.\n";

fn scan(repo: &TestRepo) -> Value {
    support::scan(repo.path(), &["--only", "context-inventory"])
}

fn scan_files(files: &[(&str, &str)]) -> Value {
    scan(&TestRepo::with(files))
}

fn scan_json(file: &str, content: Value) -> Value {
    scan_files(&[(file, &format!("{content:#}\n"))])
}

#[test]
fn shadowed_entry() {
    let claude = ("CLAUDE.md", "Be brief.\n");
    let nested = [claude, ("api/AGENTS.md", GUIDE), ("web/AGENTS.md", GUIDE)];
    snapshot("shadowed-entry", &[scan_files(&[claude, ("AGENTS.md", GUIDE)]), scan_files(&nested)]);
}

#[test]
fn truncated_chain() {
    let (long, half) = (GUIDE.repeat(1000), GUIDE.repeat(600));
    let huge = format!("## Style\n\n{long}\n## Releases\n\n{half}");
    let nested = ["AGENTS.md", "api/AGENTS.md", "web/AGENTS.md"].map(|file| (file, half.as_str()));
    snapshot(
        "truncated-chain",
        &[scan_files(&[("AGENTS.md", &long)]), scan_files(&nested), scan_files(&[("AGENTS.md", &huge)])],
    );
}

#[cfg(unix)]
#[test]
fn broken_import() {
    let guides = ["@docs/style.md\n", "@docs/style.md\n@docs/tests.md\n"];
    let imports = guides.map(|guide| scan_files(&[("CLAUDE.md", guide)]));
    let repo = TestRepo::new();
    let links = ["CLAUDE.md", "GEMINI.md"].map(|link| scan(repo.link(link, "GONE.md").commit("Link the guide")));
    snapshot("broken-import", &[imports, links].concat());
}

#[test]
fn never_loaded() {
    let files = [(".cursor/rules/style.md", GUIDE), (".cursor/rules/tests.md", GUIDE)];
    snapshot("never-loaded", &[scan_files(&files[..1]), scan_files(&files)]);
}

#[test]
fn dead_glob() {
    let rule = "---\npaths: \"lib/*.ts\"\n---\nName each export.\n";
    snapshot("dead-glob", &[scan_files(&[(".claude/rules/types.md", rule), ("src/app.ts", "")])]);
}

#[test]
fn bad_front_matter() {
    let files = [
        (".claude/agents/reviewer.md", "---\nname: reviewer\n---\nReview.\n"),
        (".claude/agents/tester.md", "---\nname: tester\n---\nTest.\n"),
    ];
    snapshot("bad-front-matter", &[scan_files(&files[..1]), scan_files(&files)]);
}

#[test]
fn broken_hook() {
    let hook = |matcher, command| json!({"matcher": matcher, "hooks": [{"type": "command", "command": command}]});
    let hooks = [hook("Bash", "bash hooks/guard.sh"), hook("edit", "true")];
    let with_hooks = |hooks: &[Value]| scan_json(".claude/settings.json", json!({"hooks": {"PreToolUse": hooks}}));
    let flat = json!({"matcher": "Edit", "type": "command", "command": "make lint"});
    let mistakes = [hook("Edit", "ruff format $CLAUDE_FILE_PATHS"), hook("Edit", "echo Blocked; exit 1")];
    snapshot("broken-hook", &[with_hooks(&hooks[..1]), with_hooks(&hooks), with_hooks(&[flat]), with_hooks(&mistakes)]);
}

#[test]
fn broken_mcp() {
    let db = json!({"command": "node", "args": ["tools/db.js"]});
    let servers = [json!({"db": db}), json!({"db": db, "docs": {"url": "https://example.com/mcp"}})];
    snapshot("broken-mcp", &servers.map(|servers| scan_json(".mcp.json", json!({"mcpServers": servers}))));
}

#[test]
fn secret_in_config() {
    let token = format!("ghp_{}", "aB3x9Qz7Lm2K".repeat(3));
    let variables = [json!({"GITHUB_TOKEN": token}), json!({"GITHUB_TOKEN": token, "API_KEY": "q8Zr4Tn1Vb6Xc3Wd9"})];
    snapshot("secret-in-config", &variables.map(|env| scan_json(".claude/settings.json", json!({"env": env}))));
}

#[test]
fn unsafe_permissions() {
    let allowing = |rules: &[&str]| format!("{:#}\n", json!({"permissions": {"allow": rules}}));
    let (anything, outward) = (allowing(&["Bash(*)"]), allowing(&["Bash(gh pr merge:*)", "Bash(git push:*)"]));
    let files = [
        (".claude/settings.json", &*outward),
        (".claude/settings.local.json", &anything),
        (".codex/config.toml", "sandbox_mode = 'danger-full-access'"),
    ];
    snapshot("unsafe-permissions", &[scan_files(&files)]);
}

#[test]
fn ignored_setting() {
    let permissions = [json!({"deny": ["Write(./db/**)"]}), json!({"deny": ["Write(./db/**)"], "allow": ["*"]})];
    snapshot(
        "ignored-setting",
        &permissions.map(|rules| scan_json(".claude/settings.json", json!({"permissions": rules}))),
    );
}

#[test]
fn unread_ignore_file() {
    let ignored = "dist/\n.env\nsecrets/\n";
    let files = [("CLAUDE.md", GUIDE), (".claudeignore", ignored), ("AGENTS.md", GUIDE), (".codexignore", ignored)];
    snapshot("unread-ignore-file", &[scan_files(&files)]);
}

#[test]
fn foreign_header() {
    let rule = "---\nglobs: api/**\n---\nKeep handlers thin.\n";
    let files = [(".claude/rules/api.md", rule), (".claude/rules/routes.md", rule)];
    snapshot("foreign-header", &[scan_files(&files[..1]), scan_files(&files)]);
}

#[test]
fn unattached_rule() {
    let rule = "---\nalwaysApply: false\n---\nMoney is in cents.\n";
    let files = [(".cursor/rules/billing.mdc", rule), (".cursor/rules/tax.mdc", rule)];
    snapshot("unattached-rule", &[scan_files(&files[..1]), scan_files(&files)]);
}

#[test]
fn unshared_skill() {
    let skill = "---\nname: release\ndescription: Cuts a release\n---\nTag it.\n";
    let files = [(".claude/settings.json", "{}"), (".agents/skills/release/SKILL.md", skill)];
    snapshot("unshared-skill", &[scan_files(&files)]);
}

#[test]
fn broken_plugin() {
    let market = (".claude-plugin/marketplace.json", r#"{"name": "shop", "plugins": []}"#);
    let settings = (".claude/settings.json", r#"{"enabledPlugins": {"review@shop": true}}"#);
    snapshot("broken-plugin", &[scan_files(&[market, settings])]);
}
