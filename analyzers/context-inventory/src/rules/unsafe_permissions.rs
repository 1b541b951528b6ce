use apex_files::formats::items;
use apex_model::Agent;
use apex_model::rule::prelude::*;

use crate::facts::{Config, Facts};

pub const INFO: RuleInfo = RuleInfo {
    id: "unsafe-permissions",
    subcategory: Subcategory::UnsafeConfiguration,
    summary: "A committed setting lets an agent run anything without asking.",
    why: "It applies to everyone who trusts the repository, so one injected instruction can run any command on their machines.",
    example: "`.claude/settings.json` lets Claude Code run any command without asking",
};

/// An agent's setting, as a JSON pointer, and the values of it that allow everything.
const ALLOWS_ANYTHING: [(Agent, &str, &[&str]); 5] = [
    (Agent::ClaudeCode, "/permissions/defaultMode", &["bypassPermissions"]),
    (Agent::ClaudeCode, "/permissions/allow", &["*", "Bash", "Bash(*)", "Bash(*:*)", "Bash(:*)"]),
    (Agent::Codex, "/sandbox_mode", &["danger-full-access"]),
    (Agent::GeminiCli, "/tools/allowed", &["run_shell_command", "ShellTool"]),
    (Agent::GeminiCli, "/general/defaultApprovalMode", &["yolo"]),
];

pub fn check(facts: &Facts) -> Vec<Problem> {
    let committed = facts
        .configs
        .iter()
        .filter(|config| facts.is_committed(&config.file.path) && config.data()["sandbox"]["enabled"] != true);
    committed.filter_map(problem).collect()
}

fn problem(config: &Config) -> Option<Problem> {
    let (setting, entry) = ALLOWS_ANYTHING.iter().filter(|(agent, ..)| *agent == config.agent).find_map(
        |(_, pointer, unsafe_values)| {
            Some((
                pointer[1..].replace('/', "."),
                items(config.data().pointer(pointer)?)
                    .iter()
                    .find(|entry| unsafe_values.iter().any(|value| *entry == value))?,
            ))
        },
    )?;
    let value = entry.as_str()?;
    let (name, who) = (code(&config.file.path), config.agent.label());
    let outcome = if config.agent == Agent::Codex { "outside its sandbox" } else { "without asking" };
    let problem = INFO
        .problem("permissions", &config.file.path, format!("{name} lets {who} run any command {outcome}"))
        .cite(config.cite(entry, format!("{} has {}", code(&setting), code(value))))
        .impact(6, "It holds for every contributor and every session.")
        .effort(2, "Listing the routine commands.")
        .action(
            ActionType::ConfigureTools,
            format!("Take {} out of {name}", code(value)),
            "Allow the repository's routine commands by name, and leave wider trust to each person's own settings.",
        );
    Some(problem)
}
