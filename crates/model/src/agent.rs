//! The coding agents that apex knows.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

macro_rules! agents {
    ($($name:ident $slug:literal $label:literal [$($own:literal),*],)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
        pub enum Agent {
            $(#[serde(rename = $slug)] $name,)+
        }

        impl Agent {
            pub const ALL: &[Self] = &[$(Self::$name),+];

            pub fn label(self) -> &'static str {
                match self { $(Self::$name => $label,)+ }
            }

            /// Paths at the root that show that a team uses this agent.
            pub fn signs(self) -> &'static [&'static str] {
                match self { $(Self::$name => &[$($own),*],)+ }
            }
        }
    };
}

agents! {
    ClaudeCode "claude_code" "Claude Code" ["CLAUDE.md", ".claude", ".mcp.json"],
    Codex "codex" "Codex" ["AGENTS.md", "AGENTS.override.md", ".codex"],
    Cursor "cursor" "Cursor" [".cursor", ".cursorrules"],
    Copilot "copilot" "GitHub Copilot" [".github/copilot-instructions.md", ".github/instructions", ".github/agents", ".github/workflows/copilot-setup-steps.yml"],
    GeminiCli "gemini_cli" "Gemini CLI" ["GEMINI.md", ".gemini/settings.json", ".gemini/commands", ".gemini/skills"],
    Windsurf "windsurf" "Windsurf" [".windsurf", ".windsurfrules", ".devin/rules"],
    Cline "cline" "Cline" [".clinerules", ".cline"],
    Roo "roo" "Roo Code" [".roo", ".roomodes", ".roorules"],
    Aider "aider" "Aider" [".aider.conf.yml"],
    OpenCode "opencode" "OpenCode" ["opencode.json", "opencode.jsonc", ".opencode"],
    Amp "amp" "Amp" [".amp"],
    Kiro "kiro" "Kiro" [".kiro"],
    Junie "junie" "Junie" [".junie"],
    Zed "zed" "Zed" [".rules"],
    Continue "continue" "Continue" [".continue", ".continuerules"],
    Devin "devin" "Devin" [],
    Jules "jules" "Jules" [],
}
