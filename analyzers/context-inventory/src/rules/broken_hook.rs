use apex_commands::calls;
use apex_files::Target;
use apex_files::formats::{Located, entries, items, strings};
use apex_guides::ContextFile;
use apex_model::Agent;
use apex_model::rule::prelude::*;
use serde_json::Value;

use crate::facts::Facts;
use crate::hooks;

pub const INFO: RuleInfo = RuleInfo {
    id: "broken-hook",
    subcategory: Subcategory::BrokenConfiguration,
    summary: "A hook's script is missing, its event or matcher can never fire, or its settings file does not parse.",
    why: "A broken hook blocks nothing, so whatever it guards or formats goes through unnoticed.",
    example: "The `PreToolUse` hook runs `.claude/hooks/guard.sh`, which does not exist",
};

struct Fault<'a> {
    /// The setting that is wrong.
    at: &'a Value,
    wrong: String,
    /// What tells it from the other hooks of its event.
    name: String,
    remedy: String,
}

pub fn check(facts: &Facts) -> Vec<Problem> {
    let mut found: Vec<Problem> = facts
        .configs
        .iter()
        .filter(|config| !config.is_mcp())
        .filter_map(|config| config.syntax_error(&INFO))
        .collect();
    let in_settings =
        facts.configs.iter().filter_map(|config| Some((config.file, config.agent, config.parsed.as_ref().ok()?)));
    let with_header = facts.context.instructions().filter(|file| file.load(Agent::ClaudeCode).is_some());
    for (file, agent, data) in in_settings.chain(with_header.map(|file| (file, Agent::ClaudeCode, &file.front.fields)))
    {
        for (event, groups) in entries(&data["hooks"]) {
            found.extend(
                items(groups)
                    .iter()
                    .filter(|group| group.is_object())
                    .flat_map(|group| faults(facts, file, agent, (event, groups), group))
                    .map(|fault| problem(file, data, event, fault)),
            );
        }
    }
    found
}

fn faults<'a>(
    facts: &Facts,
    file: &ContextFile,
    agent: Agent,
    (event, groups): (&str, &'a Value),
    group: &'a Value,
) -> Vec<Fault<'a>> {
    let never = |why: String, (name, at): (&str, &'a Value), remedy: String| {
        vec![Fault { wrong: format!("never fires: {why}"), name: name.to_owned(), at, remedy }]
    };
    if let Some(meant) = hooks::misspelt_event(agent, event) {
        return never(
            format!("{} has no such event", agent.label()),
            (event, groups),
            format!("Rename the event to {}", code(meant)),
        );
    }
    let handlers = if group["hooks"].is_null() { std::slice::from_ref(group) } else { items(&group["hooks"]) };
    if agent == Agent::ClaudeCode && hooks::is_tool_event(event) {
        if let Some((why, instead)) = hooks::dead_matcher(&group["matcher"]) {
            return never(
                why,
                (group["matcher"].as_str().unwrap_or(event), &group["matcher"]),
                format!("Write {}", code(&instead)),
            );
        }
    } else if agent == Agent::ClaudeCode
        && let Some(condition) = handlers.iter().map(|handler| &handler["if"]).find(|condition| condition.is_string())
    {
        return never("`if` works only on tool events".to_owned(), ("if", condition), "Remove its `if`".to_owned());
    }
    handlers.iter().flat_map(|handler| script_faults(facts, file, agent, handler)).collect()
}

fn script_faults<'a>(facts: &Facts, file: &ContextFile, agent: Agent, handler: &'a Value) -> Vec<Fault<'a>> {
    let command =
        ["command", "bash", "args"].iter().flat_map(|key| strings(&handler[key])).collect::<Vec<_>>().join(" ");
    // A command that tests for its script, or tolerates failure, expects that it may be absent.
    if regex!(r"\[ -[efx] |test -[efx] |command -v|\|\|").is_match(&command) {
        return Vec::new();
    }
    // Agents disagree on where a relative script starts, so it is missing only if it is in none of these.
    let folders = [handler["cwd"].as_str().unwrap_or(""), path::parent(&file.path)];
    let judge = |call| {
        let scripts: Vec<(String, bool)> =
            folders.iter().map(|folder| facts.script(call, folder)).collect::<Option<_>>()?;
        let (script, is_direct) = scripts.iter().find(|(script, _)| facts.files.exists(script)).unwrap_or(&scripts[0]);
        let (wrong, remedy) = match facts.files.resolve(script) {
            Target::Missing => ("does not exist", "Restore the script, correct its path or delete the hook".to_owned()),
            Target::File(real)
                if *is_direct
                    && agent == Agent::ClaudeCode
                    && !facts.files.get(&real)?.is_executable
                    && !regex!(r"\.(cmd|bat|ps1|exe)$").is_match(&real) =>
            {
                ("is not executable", format!("Run {}", code(&format!("git update-index --chmod=+x {real}"))))
            }
            _ => return None,
        };
        Some(Fault {
            wrong: format!("runs {}, which {wrong}", code(script)),
            name: path::name(script).to_owned(),
            at: ["args", "command", "bash"]
                .iter()
                .flat_map(|key| items(&handler[key]))
                .find(|word| word.as_str().is_some_and(|word| word.contains(path::name(script))))
                .unwrap_or(handler),
            remedy,
        })
    };
    calls(&command).iter().filter_map(judge).collect()
}

fn problem(file: &ContextFile, data: &Located, event: &str, Fault { at, wrong, name: hook, remedy }: Fault) -> Problem {
    let name = code(&file.path);
    INFO.problem("hook", &format!("{event} {hook}"), format!("The {} hook in {name} {wrong}", code(event)))
        .gather(
            &file.path,
            format!("{{count}} hooks in {name} cannot work"),
            "The broken ones are {subjects}.",
            format!("Repair or delete the {{count}} hooks in {name}"),
        )
        .cite(
            Evidence::setting(&file.path, data.line(at), format!("The {} hook {wrong}. {remedy}", code(event)))
                .about(&hook),
        )
        .impact(6, "It fails in every session.")
        .effort(1, "One setting.")
        .action(ActionType::ConfigureTools, remedy, "Then start a session, and check that the hook runs.")
}
