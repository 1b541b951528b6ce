use serde_json::{Value, json};

use super::*;

const SKILL: &str = "---\nname: ship\ndescription: Ships it\n---\nSteps.\n";

fn inventory(repo: &TestRepo) -> Value {
    repo.analyze(&ContextInventory).context_inventory.unwrap()
}

fn entry(inventory: &Value, path: &str) -> Value {
    inventory["files"]
        .as_array()
        .unwrap()
        .iter()
        .find(|file| file["path"] == path)
        .unwrap_or_else(|| panic!("{path} is not listed"))
        .clone()
}

fn trigger(inventory: &Value, path: &str, agent: &str) -> String {
    let file = entry(inventory, path);
    let load = file["loaded_by"].as_array().unwrap().iter().find(|load| load["agent"] == agent);
    load.map_or("never", |load| load["trigger"].as_str().unwrap()).to_owned()
}

#[test]
fn each_agent_loads_by_its_own_rules() {
    let cases = [
        ("CLAUDE.md", "@docs/style.md and `@docs/quoted.md`", "claude_code", "always"),
        ("docs/style.md", "Style.", "claude_code", "always"),
        ("docs/style.md", "Style.", "cursor", "never"),
        ("docs/quoted.md", "Quoted.", "claude_code", "never"),
        ("AGENTS.md", "Guide.", "claude_code", "never"),
        ("AGENTS.md", "Guide.", "codex", "always"),
        ("AGENTS.md", "Guide.", "gemini_cli", "always"),
        ("AGENTS.md", "Guide.", "zed", "never"),
        ("api/AGENTS.md", "API.", "cursor", "directory"),
        ("api/AGENTS.md", "API.", "codex", "never"),
        ("api/AGENTS.override.md", "", "codex", "directory"),
        (
            ".gemini/settings.json",
            "// names\n{\"context\": {\"fileName\": [\"AGENTS.md\"]}}",
            "gemini_cli",
            "configuration",
        ),
        (".claude/rules/a.md", "---\npaths: api/**\n---\n", "claude_code", "glob"),
        (".claude/rules/b.md", "---\nglobs: api/**\n---\n", "claude_code", "always"),
        (".agents/skills/ship/SKILL.md", SKILL, "claude_code", "never"),
        (".agents/skills/a/b/SKILL.md", SKILL, "codex", "description"),
        (".agents/skills/a/b/SKILL.md", SKILL, "gemini_cli", "never"),
        (".cursor/rules/a.mdc", "---\ndescription:\nglobs: *.ts,**/*.tsx\nalwaysApply: false\n---\n", "cursor", "glob"),
        (".cursor/rules/b.mdc", "---\ndescription:\nglobs:\n---\n", "cursor", "manual"),
        (".github/instructions/a.instructions.md", "---\napplyTo: \"**\"\n---\n", "copilot", "always"),
        (".github/copilot-instructions.md", "Guide.", "zed", "always"),
        (".windsurf/rules/a.md", "---\ntrigger: model_decision\n---\n", "windsurf", "description"),
        (".clinerules/a.md", "Rule.", "cline", "always"),
        (".roo/rules/a.md", "Rule.", "roo", "always"),
        (".aider.conf.yml", "read: CONVENTIONS.md", "aider", "configuration"),
        ("CONVENTIONS.md", "Rule.", "aider", "always"),
        ("opencode.json", r#"{"instructions": ["notes/*.md"]}"#, "opencode", "configuration"),
        ("notes/a.md", "Rule.", "opencode", "always"),
        (".kiro/steering/a.md", "---\ninclusion: manual\n---\n", "kiro", "manual"),
        (".junie/guidelines.md", "Rule.", "junie", "never"),
        (".codex/agents/a.toml", "name = 'a'", "codex", "description"),
        (".codex/agents/b.md", SKILL, "codex", "never"),
        ("GEMINI.md", "Guide.", "copilot", "always"),
        ("AGENT.md", "Guide.", "amp", "never"),
        (".continue/rules/a.md", "Rule.", "continue", "always"),
    ];
    let inventory = inventory(&TestRepo::with(&cases.map(|(path, text, ..)| (path, text))));
    for (path, _, agent, expected) in cases {
        assert_eq!(trigger(&inventory, path, agent), expected, "{path} for {agent}");
    }
}

#[test]
fn amp_falls_back_to_claudes_guide() {
    assert_eq!(trigger(&inventory(&TestRepo::with(&[("CLAUDE.md", "Guide.")])), "CLAUDE.md", "amp"), "always");
}

#[test]
fn imports_stop_after_four_hops() {
    let repo = TestRepo::with(&[
        ("CLAUDE.md", "@1.md"),
        ("1.md", "@2.md"),
        ("2.md", "@3.md"),
        ("3.md", "@4.md"),
        ("4.md", "@5.md @1.md"),
        ("5.md", "End."),
    ]);
    let inventory = inventory(&repo);
    assert_eq!(
        [trigger(&inventory, "4.md", "claude_code"), trigger(&inventory, "5.md", "claude_code")],
        ["always", "never"]
    );
}

#[cfg(unix)]
#[test]
fn a_linked_file_is_loaded_through_its_link_and_counted_once() {
    let repo = TestRepo::new();
    repo.write("AGENTS.md", format!("<!--{}-->\n{}", "c".repeat(392), "x".repeat(400)))
        .write(".agents/skills/ship/SKILL.md", SKILL);
    let inventory =
        inventory(repo.link("CLAUDE.md", "AGENTS.md").link(".claude/skills", "../.agents/skills").commit("Start"));
    assert_eq!(entry(&inventory, "CLAUDE.md")["symlink_to"], "AGENTS.md");
    assert_eq!(trigger(&inventory, ".agents/skills/ship/SKILL.md", "claude_code"), "description");
    let tokens = |agent: &str| {
        inventory["agents"].as_array().unwrap().iter().find(|total| total["agent"] == agent).unwrap()["always_on_tokens"].clone()
    };
    assert_eq!([tokens("claude_code"), tokens("cursor")], [json!(103), json!(202)]);
}

#[test]
fn products_and_fixtures_are_not_the_repositorys_own_context() {
    let repo = TestRepo::with(&[
        ("plugin/.claude-plugin/plugin.json", "{}"),
        ("plugin/skills/ship/SKILL.md", SKILL),
        ("tests/fixtures/app/CLAUDE.md", "@gone.md"),
    ]);
    let analysis = repo.analyze(&ContextInventory);
    let inventory = analysis.context_inventory.unwrap();
    assert_eq!(entry(&inventory, "plugin/skills/ship/SKILL.md")["origin"], "published");
    assert_eq!(entry(&inventory, "tests/fixtures/app/CLAUDE.md")["origin"], "fixture");
    assert_eq!((inventory["agents"].clone(), analysis.problems), (json!([]), vec![]));
}
