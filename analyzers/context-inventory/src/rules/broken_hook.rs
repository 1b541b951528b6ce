use apex_commands::calls;
use apex_files::Target;
use apex_files::formats::{Located, entries, items, strings};
use apex_guides::{Category, ContextFile};
use apex_model::Agent;
use apex_model::rule::prelude::*;
use serde_json::Value;

use crate::facts::{Facts, action_type, has_personal_path, plugin_root};
use crate::{hook_code, hooks};

pub const INFO: RuleInfo = RuleInfo {
    id: "broken-hook",
    subcategory: Subcategory::BrokenConfiguration,
    summary: "A hook has the wrong shape, can never fire, lacks its script or its input, or cannot block what it refuses.",
    why: "A broken hook blocks nothing, so whatever it guards or formats goes through unnoticed.",
    example: "The `PreToolUse` hook runs `.claude/hooks/guard.sh`, which does not exist",
};

/// The hooks of one event in one file.
struct Event<'a> {
    file: &'a ContextFile,
    agent: Agent,
    data: &'a Located,
    name: &'a str,
    groups: &'a Value,
}

struct Fault<'a> {
    /// The setting that is wrong.
    at: &'a Value,
    wrong: String,
    /// What tells it from the other hooks of its event.
    name: String,
    remedy: String,
}

pub fn check(facts: &Facts) -> Vec<Problem> {
    let settings = facts.configs.iter().filter(|config| !config.is_mcp());
    let mut found: Vec<Problem> = settings.filter_map(|config| config.syntax_error(&INFO)).collect();
    let in_settings =
        facts.configs.iter().filter_map(|config| Some((config.file, config.agent, config.parsed.as_ref().ok()?)));
    // An installed skill or subagent may have a `hooks` field that is meant for its own tool.
    let with_header = facts.written_here().filter(|file| file.is_prose() && file.load(Agent::ClaudeCode).is_some());
    for (file, agent, data) in in_settings.chain(with_header.map(|file| (file, Agent::ClaudeCode, &file.front.fields)))
    {
        for (name, groups) in entries(&data["hooks"]) {
            let event = Event { file, agent, data, name, groups };
            found.extend(items(groups).iter().flat_map(|group| problems(facts, &event, group)));
        }
    }
    found
}

fn problems<'a>(facts: &Facts, event: &Event<'a>, group: &'a Value) -> Vec<Problem> {
    if event.agent == Agent::ClaudeCode
        && event.file.category == Category::Settings
        && let Some((at, wrong, remedy)) = hooks::wrong_shape(event.name, event.groups, group)
    {
        let wrong = format!("{wrong}, so Claude Code skips the whole file");
        let name = group["matcher"].as_str().unwrap_or(event.name).to_owned();
        let problem = problem(event, Fault { at, wrong, name, remedy });
        return vec![
            problem.impact(7, "Every hook, permission and setting in the file is missing from every session."),
        ];
    }
    if event.file.is_prose() && !group.is_object() {
        return Vec::new();
    }
    let handlers = if group["hooks"].is_null() { std::slice::from_ref(group) } else { items(&group["hooks"]) };
    match never_fires(event, group, handlers) {
        Some(fault) => vec![problem(event, fault)],
        None => handlers.iter().flat_map(|handler| command_problems(facts, event, handler)).collect(),
    }
}

fn never_fires<'a>(event: &Event<'a>, group: &'a Value, handlers: &'a [Value]) -> Option<Fault<'a>> {
    let never = |why: &str, name: &str, at: &'a Value, remedy: String| {
        Some(Fault { wrong: format!("never fires: {why}"), name: name.to_owned(), at, remedy })
    };
    let is_claude = event.agent == Agent::ClaudeCode;
    let renaming =
        hooks::misspelt_event(event.agent, event.name).map(|meant| format!("Rename the event to {}", code(meant)));
    if let Some(remedy) = renaming.or_else(|| hooks::invented_event(event.name).filter(|_| is_claude)) {
        return never(&format!("{} has no such event", event.agent.label()), event.name, event.groups, remedy);
    }
    if !is_claude {
        return None;
    }
    if hooks::is_tool_event(event.name) {
        let matcher = &group["matcher"];
        let (why, remedy) = hooks::dead_matcher(matcher)?;
        return never(&why, matcher.as_str().unwrap_or(event.name), matcher, remedy);
    }
    let condition = handlers.iter().map(|handler| &handler["if"]).find(|condition| condition.is_string())?;
    never("`if` works only on tool events", "if", condition, "Remove its `if`".to_owned())
}

fn command_problems(facts: &Facts, event: &Event, handler: &Value) -> Vec<Problem> {
    let words = ["command", "bash", "args"].iter().flat_map(|key| strings(&handler[key]));
    let mut command = words.collect::<Vec<_>>().join(" ");
    let fault = |name: &str, wrong: &str, remedy: &str| {
        let fault = Fault { at: handler, wrong: wrong.to_owned(), name: name.to_owned(), remedy: remedy.to_owned() };
        vec![problem(event, fault)]
    };
    if has_personal_path(&command) && facts.is_committed(&event.file.path) {
        let root = if event.agent == Agent::ClaudeCode {
            "\"$CLAUDE_PROJECT_DIR\""
        } else {
            "$(git rev-parse --show-toplevel)"
        };
        let remedy = format!("Start the path from `{root}`, or move the hook to that person's own settings");
        return fault("home folder", "needs a path in one person's home folder, so it works for nobody else", &remedy);
    }
    let plugin_variable = regex!(r"\$\{CLAUDE_PLUGIN_ROOT\}|\$CLAUDE_PLUGIN_ROOT\b");
    if let Some(root) = plugin_root(event.file) {
        command = plugin_variable.replace_all(&command, "\0").replace('\0', &path::child("$CLAUDE_PROJECT_DIR", root));
    } else if event.file.category == Category::Settings
        && plugin_variable.is_match(&command)
        && !may_lack_script(&command)
    {
        let wrong = "reads `$CLAUDE_PLUGIN_ROOT`, which is set only for a plugin's hooks";
        return fault("CLAUDE_PLUGIN_ROOT", wrong, "Start the path from `\"$CLAUDE_PROJECT_DIR\"`");
    }
    let scripts = scripts(facts, event, handler, &command);
    let unusable = scripts.iter().filter_map(|script| script_fault(facts, event, handler, script));
    let mut found: Vec<Problem> =
        unusable.filter(|_| !may_lack_script(&command)).map(|fault| problem(event, fault)).collect();
    if found.is_empty() && event.agent == Agent::ClaudeCode {
        found.extend(code_problem(facts, event, handler, &command, &scripts));
    }
    found
}

/// A command that tests for its script, or tolerates failure, expects that it may be absent.
fn may_lack_script(command: &str) -> bool {
    regex!(r"\[ -[efxn] |test -[efx] |command -v|\|\|").is_match(command)
}

/// The repository's scripts that the command starts, and whether it starts each directly.
fn scripts(facts: &Facts, event: &Event, handler: &Value, command: &str) -> Vec<(String, bool)> {
    // Agents disagree on where a relative script starts, so it is missing only if it is in none of these.
    let folders = [handler["cwd"].as_str().unwrap_or(""), path::parent(&event.file.path)];
    let locate = |call| {
        let places: Vec<_> = folders.iter().map(|folder| facts.script(call, folder)).collect::<Option<_>>()?;
        places.iter().find(|(script, _)| facts.files.exists(script)).or(places.first()).cloned()
    };
    calls(command).iter().filter_map(locate).collect()
}

fn script_fault<'a>(
    facts: &Facts,
    event: &Event,
    handler: &'a Value,
    (script, is_direct): &(String, bool),
) -> Option<Fault<'a>> {
    let (wrong, remedy) = match facts.files.resolve(script) {
        Target::Missing => ("does not exist", "Restore the script, correct its path or delete the hook".to_owned()),
        Target::File(real)
            if *is_direct
                && event.agent == Agent::ClaudeCode
                && !facts.files.get(&real)?.is_executable
                && !regex!(r"\.(cmd|bat|ps1|exe)$").is_match(&real) =>
        {
            ("is not executable", format!("Run {}", code(&format!("chmod +x {real} && git add --chmod=+x {real}"))))
        }
        _ => return None,
    };
    let mut words = ["args", "command", "bash"].iter().flat_map(|key| items(&handler[key]));
    Some(Fault {
        wrong: format!("runs {}, which {wrong}", code(script)),
        name: path::name(script).to_owned(),
        at: words.find(|word| word.as_str().is_some_and(|word| word.contains(path::name(script)))).unwrap_or(handler),
        remedy,
    })
}

/// A mistake in the command line, or in a script that it starts.
fn code_problem(
    facts: &Facts,
    event: &Event,
    handler: &Value,
    command: &str,
    scripts: &[(String, bool)],
) -> Option<Problem> {
    let read = |(script, _): &(String, bool)| match facts.files.resolve(script) {
        Target::File(real) => facts.files.text(&real).map(|text| (Some(real), text)),
        _ => None,
    };
    let sources: Vec<(Option<String>, String)> =
        [(None, command.to_owned())].into_iter().chain(scripts.iter().filter_map(read)).collect();
    let report = |(script, text): &(Option<String>, String), line: usize, name: &str, wrong: &str, remedy: &str| {
        let place = script.as_ref().map_or(String::new(), |script| format!(" (line {line} of {})", code(script)));
        let name = script.as_deref().map_or(name.to_owned(), |script| format!("{} {name}", path::name(script)));
        let fault = Fault { at: handler, wrong: wrong.to_owned(), name, remedy: format!("{remedy}{place}") };
        let in_script = script.iter().map(|script| Evidence::line(script, text, line, format!("The hook {wrong}")));
        problem(event, fault).cite_all(in_script)
    };
    let any = |test: fn(&str) -> bool| sources.iter().any(|(_, text)| test(text));
    // A script that reads stdin does not need the variable that its command line passes.
    if !any(hook_code::reads_stdin)
        && let Some((source, (variable, line))) =
            sources.iter().find_map(|source| Some((source, hook_code::unset_variable(&source.1, source.0.is_some())?)))
    {
        let wrong = format!("reads {}, which Claude Code never sets", code(&format!("${variable}")));
        let remedy =
            format!("Take the value from the JSON on stdin, as `jq -r '{}'` does", hook_code::input_field(variable));
        return Some(report(source, line, variable, &wrong, &remedy));
    }
    if event.name != "PreToolUse" || any(hook_code::prints_decision) || any(hook_code::exits_with_two) {
        return None;
    }
    let (source, line) = sources.iter().find_map(|source| Some((source, hook_code::refusal_with_one(&source.1)?)))?;
    let remedy = "Exit with 2 wherever it refuses, and print the reason to stderr";
    Some(report(source, line, "exit 1", "refuses with exit code 1, which blocks nothing", remedy))
}

fn problem(event: &Event, Fault { at, wrong, name: hook, remedy }: Fault) -> Problem {
    let (file, name, moment) = (&event.file.path, code(&event.file.path), code(event.name));
    let detail = format!("The {moment} hook {wrong}. {remedy}");
    INFO.problem("hook", &format!("{} {hook}", event.name), format!("The {moment} hook in {name} {wrong}"))
        .gather(
            file,
            format!("{{count}} hooks in {name} cannot work"),
            &format!("One {moment} hook {wrong}; the evidence has each fault and its remedy."),
            format!("Repair or delete the {{count}} hooks in {name}"),
        )
        .cite(Evidence::setting(file, event.data.line(at), detail).about(&hook))
        .impact(6, "It fails in every session.")
        .effort(1, "A line or two for each hook.")
        .action(action_type(event.file), remedy, "Then start a session, and check that the hook runs.")
}
