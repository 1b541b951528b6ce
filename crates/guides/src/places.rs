//! Where each agent looks for files. A pattern that starts with `**/` applies in every folder.

use apex_model::Agent::{self, *};

use crate::load::Category::{self, *};
use crate::triggers::Decide::{self, *};

pub struct Place {
    pub pattern: &'static str,
    pub category: Category,
    pub decide: Decide,
    pub agents: &'static [Agent],
}

const fn place(pattern: &'static str, category: Category, decide: Decide, agents: &'static [Agent]) -> Place {
    Place { pattern, category, decide, agents }
}

const fn misplaced(
    pattern: &'static str,
    category: Category,
    agents: &'static [Agent],
    why: &'static str,
    remedy: &'static str,
) -> Place {
    Place { pattern, category, decide: Never { why, remedy }, agents }
}

#[rustfmt::skip]
pub const PLACES: &[Place] = &[
    place("**/AGENTS.md", EntryPoint, Entry, &[ClaudeCode, Codex, Cursor, Copilot, Windsurf, OpenCode, Amp]),
    place("AGENTS.md", EntryPoint, Entry, &[Cline, Kiro, Junie, Zed]),
    place("**/AGENTS.override.md", EntryPoint, Entry, &[Codex]),
    place("**/{CLAUDE.md,CLAUDE.local.md}", EntryPoint, Entry, &[ClaudeCode]),
    place("**/.claude/{CLAUDE.md,AGENTS.md}", EntryPoint, Entry, &[ClaudeCode]),
    place("CLAUDE.md", EntryPoint, Entry, &[Cursor, Copilot, Amp, Zed]),
    place("GEMINI.md", EntryPoint, Entry, &[Copilot, Zed]),
    place("AGENT.md", EntryPoint, Entry, &[Amp, Zed]),
    place(".rules", EntryPoint, Entry, &[Zed]),
    place(".cursorrules", EntryPoint, Entry, &[Cursor, Zed]),
    place(".windsurfrules", EntryPoint, Entry, &[Windsurf, Zed]),
    place(".clinerules", EntryPoint, Entry, &[Cline, Zed]),
    place(".roorules", EntryPoint, Entry, &[Roo]),
    place(".continuerules", EntryPoint, Entry, &[Continue]),
    place(".github/copilot-instructions.md", EntryPoint, Entry, &[Copilot, Zed]),
    place(".junie/{AGENTS.md,guidelines.md}", EntryPoint, Entry, &[Junie]),

    place("**/.claude/rules/**/*.md", Rule, ByGlobs("paths"), &[ClaudeCode]),
    place(".claude/rules/**/*.md", Rule, ByGlobs("paths"), &[Copilot]),
    place("**/.cursor/rules/**/*.mdc", Rule, CursorRule, &[Cursor]),
    place("**/.cursor/BUGBOT.md", Rule, Manual, &[Cursor]),
    place(".github/instructions/**/*.instructions.md", Rule, CopilotRule, &[Copilot]),
    place("{.windsurf,.devin}/rules/*.md", Rule, WindsurfRule, &[Windsurf]),
    place(".clinerules/*.{md,txt}", Rule, ByGlobs("paths"), &[Cline]),
    place(".roo/rules/**/*.{md,txt}", Rule, Entry, &[Roo]),
    place(".roo/rules-*/**/*.{md,txt}", Rule, Manual, &[Roo]),
    place(".kiro/steering/*.md", Rule, KiroRule, &[Kiro]),
    place(".continue/rules/*.md", Rule, ContinueRule, &[Continue]),

    place("**/.claude/skills/*/SKILL.md", Skill, SkillHeader, &[ClaudeCode]),
    place(".claude/skills/*/SKILL.md", Skill, SkillHeader, &[Copilot]),
    place("{.cursor,.agents,.claude,.codex}/skills/**/SKILL.md", Skill, SkillHeader, &[Cursor]),
    place("**/.agents/skills/**/SKILL.md", Skill, SkillHeader, &[Codex]),
    place(".codex/skills/**/SKILL.md", Skill, SkillHeader, &[Codex]),
    place(".agents/skills/*/SKILL.md", Skill, SkillHeader, &[Copilot, GeminiCli, Amp, Zed]),
    place(".github/skills/*/SKILL.md", Skill, SkillHeader, &[Copilot]),
    place(".gemini/skills/*/SKILL.md", Skill, SkillHeader, &[GeminiCli]),
    place(".cline/skills/*/SKILL.md", Skill, SkillHeader, &[Cline]),
    place(".roo/skills/*/SKILL.md", Skill, SkillHeader, &[Roo]),
    place(".opencode/{skill,skills}/*/SKILL.md", Skill, SkillHeader, &[OpenCode]),
    place(".kiro/skills/*/SKILL.md", Skill, SkillHeader, &[Kiro]),
    place(".junie/skills/*/SKILL.md", Skill, SkillHeader, &[Junie]),

    place(".claude/commands/**/*.md", Command, SkillHeader, &[ClaudeCode]),
    place(".cursor/commands/*.md", Command, Manual, &[Cursor]),
    place(".github/prompts/*.prompt.md", Command, Manual, &[Copilot]),
    place(".gemini/commands/**/*.toml", Command, Manual, &[GeminiCli]),
    place(".clinerules/workflows/*.md", Command, Manual, &[Cline]),
    place(".roo/commands/*.md", Command, Manual, &[Roo]),
    place(".opencode/{command,commands}/**/*.md", Command, Manual, &[OpenCode]),
    place(".junie/commands/*.md", Command, Manual, &[Junie]),

    place(".claude/agents/**/*.md", Subagent, ClaudeSubagent, &[ClaudeCode]),
    place(".github/agents/*.md", Subagent, CopilotSubagent, &[Copilot]),
    place(".codex/agents/**/*.toml", Subagent, Listed, &[Codex]),
    place(".cursor/agents/*.md", Subagent, Listed, &[Cursor]),
    place(".gemini/agents/*.md", Subagent, Listed, &[GeminiCli]),
    place(".opencode/{agent,agents}/**/*.md", Subagent, Listed, &[OpenCode]),
    place(".kiro/agents/*", Subagent, Listed, &[Kiro]),
    place(".junie/agents/*.md", Subagent, Listed, &[Junie]),

    place(".claude/{settings.json,settings.local.json}", Settings, Configuration, &[ClaudeCode]),
    place(".codex/{config.toml,rules/*.rules}", Settings, Configuration, &[Codex]),
    place(".github/workflows/copilot-setup-steps.{yml,yaml}", Settings, Configuration, &[Copilot]),
    place(".gemini/settings.json", Settings, Configuration, &[GeminiCli]),
    place(".roomodes", Settings, Configuration, &[Roo]),
    place(".aider.conf.yml", Settings, Configuration, &[Aider]),
    place("opencode.{json,jsonc}", Settings, Configuration, &[OpenCode]),
    place(".amp/settings.json", Settings, Configuration, &[Amp]),

    place(".mcp.json", Mcp, Configuration, &[ClaudeCode]),
    place(".cursor/mcp.json", Mcp, Configuration, &[Cursor]),
    place("{.vscode,.github}/mcp.json", Mcp, Configuration, &[Copilot]),
    place(".roo/mcp.json", Mcp, Configuration, &[Roo]),
    place(".kiro/settings/mcp.json", Mcp, Configuration, &[Kiro]),
    place(".junie/mcp/mcp.json", Mcp, Configuration, &[Junie]),

    place(".claude/hooks/**/*.{sh,bash,py,js,mjs,cjs,ts,rb,ps1}", Hook, Configuration, &[ClaudeCode]),
    place(".codex/hooks.json", Hook, Configuration, &[Codex]),
    place(".cursor/hooks.json", Hook, Configuration, &[Cursor]),
    place(".github/hooks/*.json", Hook, Configuration, &[Copilot]),
    place(".clinerules/hooks/*", Hook, Configuration, &[Cline]),
    place(".kiro/hooks/*", Hook, Configuration, &[Kiro]),

    misplaced("**/.cursor/rules/**/*.md", Rule, &[Cursor], "reads only `.mdc` files in its rules folder", "Rename it to `.mdc` and give it a header with `description`, `globs` or `alwaysApply`"),
    misplaced(".claude/rules/**/*.mdc", Rule, &[ClaudeCode], "reads only `.md` files in its rules folder", "Rename it to `.md`"),
    misplaced(".github/instructions/**/*.md", Rule, &[Copilot], "reads only files that end in `.instructions.md` there", "Rename it to end in `.instructions.md`"),
    misplaced(".github/prompts/*.md", Command, &[Copilot], "reads only files that end in `.prompt.md` there", "Rename it to end in `.prompt.md`"),
    misplaced("{copilot_instructions.md,.github/copilot_instructions.md}", EntryPoint, &[Copilot], "looks for `.github/copilot-instructions.md`", "Move it to `.github/copilot-instructions.md`"),
    misplaced("copilot-instructions.md", EntryPoint, &[Copilot], "reads this file only from `.github/`", "Move it to `.github/copilot-instructions.md`"),
    misplaced("{claude,Claude,CLAUDE}.{md,MD}", EntryPoint, &[ClaudeCode], "looks for `CLAUDE.md`, and case matters on Linux", "Rename it to `CLAUDE.md`"),
    misplaced("{agents,Agents,AGENTS}.{md,MD}", EntryPoint, &[Codex], "looks for `AGENTS.md`, and case matters on Linux", "Rename it to `AGENTS.md`"),
    misplaced(".claude/skills/*.md", Skill, &[ClaudeCode], "loads a skill only from `<name>/SKILL.md`", "Move it to `SKILL.md` in a folder of its own"),
    misplaced(".agents/skills/*.md", Skill, &[Codex], "loads a skill only from `<name>/SKILL.md`", "Move it to `SKILL.md` in a folder of its own"),
    misplaced(".claude/skills/*/{skill,Skill}.md", Skill, &[ClaudeCode], "looks for `SKILL.md`, and case matters on Linux", "Rename it to `SKILL.md`"),
    misplaced(".claude/skills/*/*/**/SKILL.md", Skill, &[ClaudeCode], "finds skills only one folder below `.claude/skills`", "Move the skill's folder directly under `.claude/skills`"),
    misplaced(".claude/skill/*/SKILL.md", Skill, &[ClaudeCode], "looks for skills in `.claude/skills`", "Move the skill's folder to `.claude/skills`"),
    misplaced(".codex/agents/*.md", Subagent, &[Codex], "reads only `.toml` files in its agents folder", "Rewrite it as a `.toml` file with `name`, `description` and `developer_instructions`"),
    misplaced(".codex/prompts/*.md", Command, &[Codex], "reads custom prompts only from the user's own folder", "Turn it into a skill under `.agents/skills/`"),
    misplaced(".claude/{.mcp.json,mcp.json}", Mcp, &[ClaudeCode], "reads a project's MCP servers only from `.mcp.json` at the root", "Move it to `.mcp.json`"),
    misplaced(".claude/{hooks.json,hooks/hooks.json}", Hook, &[ClaudeCode], "reads a project's hooks only from its settings", "Move its `hooks` into `.claude/settings.json`"),
];

/// The parts of a plugin, from its root.
pub const PLUGIN_PARTS: [(&str, Category, Decide); 5] = [
    ("skills/*/SKILL.md", Skill, SkillHeader),
    ("commands/**/*.md", Command, SkillHeader),
    ("agents/**/*.md", Subagent, Listed),
    ("hooks/hooks.json", Hook, Configuration),
    (".mcp.json", Mcp, Configuration),
];

/// Agents that read only the first of these that exists.
pub const FIRST_FOUND: [(Agent, &[&str]); 3] = [
    (Amp, &["AGENTS.md", "AGENT.md", "CLAUDE.md"]),
    (Junie, &[".junie/AGENTS.md", "AGENTS.md", ".junie/guidelines.md"]),
    (
        Zed,
        &[
            ".rules",
            ".cursorrules",
            ".windsurfrules",
            ".clinerules",
            ".github/copilot-instructions.md",
            "AGENT.md",
            "AGENTS.md",
            "CLAUDE.md",
            "GEMINI.md",
        ],
    ),
];

/// Any of these turns off Claude Code's fallback to `AGENTS.md`.
pub const CLAUDE_ENTRIES: [&str; 3] = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];

/// Tools that write agents' files: the name, the sign in their output, and the folder of their sources.
pub const GENERATORS: [(&str, &[&str], &str); 4] = [
    ("ruler", &["<!-- Generated by Ruler", "<!-- Source: .ruler/"], ".ruler"),
    ("APM", &["<!-- Generated by APM"], ".apm"),
    ("tessl", &["<!-- tessl-managed"], ".tessl"),
    // Its output has no sign; its folder is the only one.
    ("rulesync", &[], ".rulesync"),
];

/// The folders in which generators keep the sources of agents' files.
pub fn generator_sources() -> impl Iterator<Item = &'static str> {
    GENERATORS.iter().map(|(.., folder)| *folder)
}
