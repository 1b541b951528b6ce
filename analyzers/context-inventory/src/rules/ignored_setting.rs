use apex_files::formats::items;
use apex_model::Agent;
use apex_model::rule::prelude::*;
use serde_json::Value;

use crate::facts::{Config, Facts};
use crate::permissions::{Rule, guards, rules};

pub const INFO: RuleInfo = RuleInfo {
    id: "ignored-setting",
    subcategory: Subcategory::BrokenConfiguration,
    summary: "A committed permission is written in a form or place that its agent ignores.",
    why: "The team relies on a permission that is not in force.",
    example: "Claude Code ignores `Write(./migrations/**)` in `.claude/settings.json`",
};

/// Tools whose path rules Claude Code never consults, and the tool whose rules it consults for them.
const UNCONSULTED: [(&str, &str); 4] =
    [("Write", "Edit"), ("MultiEdit", "Edit"), ("NotebookEdit", "Edit"), ("Glob", "Read")];

/// Lists that Claude Code does not read from its settings, as JSON pointers, and the list under `permissions` that it does.
const MISPLACED_LISTS: [(&str, &str); 6] = [
    ("/allowedTools", "allow"),
    ("/allow", "allow"),
    ("/permissions/allowedTools", "allow"),
    ("/disallowedTools", "deny"),
    ("/deny", "deny"),
    ("/permissions/disallowedTools", "deny"),
];

/// Values that an agent refuses from a project: the setting, the value and why.
const REFUSED: [(Agent, &str, &str, &str); 3] = [
    (
        Agent::ClaudeCode,
        "/permissions/defaultMode",
        "bypassPermissions",
        "Since version 2.1.257 a project cannot turn this mode on",
    ),
    (Agent::ClaudeCode, "/permissions/allow", "*", "An allow rule must name its tool"),
    (Agent::GeminiCli, "/general/defaultApprovalMode", "yolo", "Only the command line can turn this mode on"),
];

pub fn check(facts: &Facts) -> Vec<Problem> {
    let mut found = Vec::new();
    for config in facts.claude_settings() {
        found.extend(unconsulted_guards(config));
        found.extend(MISPLACED_LISTS.iter().filter_map(|(pointer, list)| misplaced_list(config, pointer, list)));
    }
    let committed = facts.configs.iter().filter(|config| facts.is_committed(&config.file.path));
    found.extend(committed.flat_map(refused_values));
    found
}

fn unconsulted_guards(config: &Config) -> Vec<Problem> {
    let settings = config.data();
    let judge = |rule: Rule| {
        let (_, consulted) = UNCONSULTED.iter().find(|(tool, _)| *tool == rule.tool && !rule.argument.is_empty())?;
        // A denied read stops edits too, and a rule on the whole tool is consulted.
        let is_guarded = guards(settings)
            .any(|other| (other.tool == *consulted && other.covers_path(rule.argument)) || other.text == rule.tool)
            || rules(settings, "deny").any(|other| other.tool == "Read" && other.covers_path(rule.argument));
        let instead = format!("{consulted}({})", rule.argument);
        let why = "It checks paths only against `Edit` and `Read` rules, so this path is not guarded";
        let problem = problem(config, rule.at, rule.text, why, format!("Write {} instead", code(&instead)));
        (!is_guarded).then(|| {
            problem
                .impact(6, "What the rule should guard is open in every session.")
                .example_fix(format!("\"{instead}\""))
        })
    };
    guards(settings).filter_map(judge).collect()
}

fn misplaced_list(config: &Config, pointer: &str, list: &str) -> Option<Problem> {
    let at = config.data().pointer(pointer)?;
    let is_in_force = |entry: &Value| items(&config.data()["permissions"][list]).contains(entry);
    at.as_array()?.iter().find(|entry| !is_in_force(entry))?;
    let why = format!("It reads such rules only from `permissions.{list}`");
    let remedy = format!("Move the rules that are still wanted to `permissions.{list}`");
    let problem = problem(config, at, &pointer[1..].replace('/', "."), &why, remedy);
    Some(match list {
        "deny" => problem.impact(6, "What the rules should guard is open in every session."),
        _ => problem.impact(4, "Everyone is still asked about these tools."),
    })
}

fn refused_values(config: &Config) -> Vec<Problem> {
    let judge = |(_, pointer, value, why): &(Agent, &str, &str, &str)| {
        let at = items(config.data().pointer(pointer)?).iter().find(|entry| entry == value)?;
        let remedy = format!("Delete {}, and allow the routine commands by name", code(value));
        Some(problem(config, at, value, why, remedy).impact(3, "Sessions that should run unattended stop to ask."))
    };
    REFUSED.iter().filter(|(agent, ..)| *agent == config.agent).filter_map(judge).collect()
}

fn problem(config: &Config, at: &Value, setting: &str, why: &str, remedy: String) -> Problem {
    let (file, name, who) = (&config.file.path, code(&config.file.path), config.agent.label());
    INFO.problem("setting", &format!("{file} {setting}"), format!("{who} ignores {} in {name}", code(setting)))
        .gather(
            file,
            format!("{who} ignores {{count}} permissions in {name}"),
            &format!("One is {}. {why}.", code(setting)),
            format!("Rewrite the {{count}} permissions in {name} as the evidence says"),
        )
        .describe(format!("{why}."))
        .cite(config.cite(at, format!("{} has no effect. {remedy}", code(setting))))
        .effort(1, "One line for each.")
        .action(ActionType::ConfigureTools, remedy, "Then start a session, and check its list of permissions.")
}
