//! The changes to a repository that give an agent apex's hooks, server and skill.

mod merge;

use anyhow::{Context, Result, anyhow};
use apex_files::Location;
use serde_json::{Value, json};

use crate::fix::Plan;
use crate::hook::Host;

/// Claude Code gets the same from `apex setup` as from the plugin.
const CLAUDE_HOOKS: &str = include_str!("../../plugin/hooks/hooks.json");
const CLAUDE_SERVER: &str = include_str!("../../plugin/.mcp.json");
const REVIEW_SKILL: &str = include_str!("../../plugin/skills/apex-review/SKILL.md");
/// Cursor reads Codex's folder of skills too.
const SHARED_SKILL: &str = ".agents/skills/apex-review/SKILL.md";
const TIMEOUT_SECONDS: u32 = 30;

enum Part {
    /// Lists of handlers by event, under `hooks`.
    Hooks(Value),
    /// A server under `mcpServers`.
    Server(Value),
    CodexServer,
    Skill,
}

fn parts(host: Host) -> Result<Vec<(&'static str, Part)>> {
    Ok(match host {
        Host::Claude => vec![
            (".claude/settings.json", Part::Hooks(serde_json::from_str(CLAUDE_HOOKS)?)),
            (".mcp.json", Part::Server(serde_json::from_str(CLAUDE_SERVER)?)),
 (".claude/skills/apex-review/SKILL.md", Part::Skill),
        ],
        Host::Codex => {
            let run = json!([{"type": "command", "command": "apex hook codex", "timeout": TIMEOUT_SECONDS}]);
            let hooks =
                json!({"hooks": {"PreToolUse": [{"matcher": "apply_patch", "hooks": run}], "Stop": [{"hooks": run}]}});
            vec![(".codex/hooks.json", Part::Hooks(hooks)), (".codex/config.toml", Part::CodexServer), (SHARED_SKILL, Part::Skill)]
        }
        Host::Cursor => {
            let hooks = json!({"version": 1, "hooks": {
                "postToolUse": [{"command": "apex hook cursor", "matcher": "Write", "timeout": TIMEOUT_SECONDS}],
                "stop": [{"command": "apex hook cursor", "timeout": TIMEOUT_SECONDS, "loop_limit": 1}],
            }});
            // Cursor does not say in which folder it starts a server.
            let server = json!({"mcpServers": {"apex": {"type": "stdio", "command": "apex", "args": ["mcp", "${workspaceFolder}"]}}});
            vec![(".cursor/hooks.json", Part::Hooks(hooks)), (".cursor/mcp.json", Part::Server(server)), (SHARED_SKILL, Part::Skill)]
        }
    })
}

/// One outcome for each file that is not yet as it should be.
pub fn plans(location: &Location, host: Host) -> Result<Vec<Result<Plan>>> {
    let plan = |(name, part): (&str, Part)| {
        // Teams link one agent's folder to another's.
        let real = location.path_of(&location.root.join(name));
        let real = real.ok_or_else(|| anyhow!("{name} leads out of the repository, and was left alone"))?;
        Plan::of(&location.root, &real, |content| {
            let changed = match &part {
                Part::Hooks(wanted) => merge::hooks(content, wanted),
                Part::Server(wanted) => merge::server(content, wanted),
                Part::CodexServer => merge::codex_server(content),
                // The team may have made it its own.
                Part::Skill => Ok(if content.is_empty() { REVIEW_SKILL } else { content }.to_owned()),
            };
            changed.with_context(|| format!("{name} was left alone"))
        })
    };
    Ok(parts(host)?.into_iter().filter_map(|part| plan(part).transpose()).collect())
}

/// What the user must still do in the agent.
pub fn next_step(host: Host) -> &'static str {
    match host {
        Host::Claude => "Start Claude Code again, and approve the apex server when it asks.",
        Host::Codex => "Start Codex again, trust the project, and approve both hooks under /hooks.",
        Host::Cursor => "Turn the apex server on in Cursor's MCP settings.",
    }
}
