//! Each agent's hook events, and the shapes and matchers that Claude Code accepts.

use apex_files::formats::{entries, strings};
use apex_model::words::code;
use apex_model::{Agent, regex};
use serde_json::Value;

const CLAUDE_EVENTS: &str = "SessionStart Setup UserPromptSubmit UserPromptExpansion PreToolUse PermissionRequest PermissionDenied \
    PostToolUse PostToolUseFailure PostToolBatch Notification MessageDisplay SubagentStart SubagentStop TaskCreated TaskCompleted Stop \
    StopFailure TeammateIdle InstructionsLoaded ConfigChange CwdChanged DirectoryAdded FileChanged WorktreeCreate WorktreeRemove \
    PreCompact PostCompact Elicitation ElicitationResult SessionEnd PreModelSwitch PostModelSwitch";
const GEMINI_EVENTS: &str = "SessionStart SessionEnd BeforeAgent AfterAgent BeforeModel AfterModel BeforeToolSelection BeforeTool \
    AfterTool PreCompress Notification";
const CURSOR_EVENTS: &str = "sessionStart sessionEnd preToolUse postToolUse postToolUseFailure subagentStart subagentStop \
    beforeShellExecution afterShellExecution beforeMCPExecution afterMCPExecution beforeReadFile afterFileEdit beforeSubmitPrompt \
    preCompact stop afterAgentResponse afterAgentThought beforeTabFileRead afterTabFileEdit workspaceOpen";

/// The same moment, as Claude Code and Gemini CLI name it.
const TRANSLATIONS: [(&str, &str); 5] = [
    ("PreToolUse", "BeforeTool"),
    ("PostToolUse", "AfterTool"),
    ("UserPromptSubmit", "BeforeAgent"),
    ("Stop", "AfterAgent"),
    ("PreCompact", "PreCompress"),
];

/// Events that people expect of Claude Code and that it lacks, with the event that does the job and how to narrow it.
const INVENTED_EVENTS: [(&[&str], &str, &str); 4] = [
    (&["precommit", "beforecommit"], "PreToolUse", r#""matcher": "Bash" and "if": "Bash(git commit *)""#),
    (&["postcommit", "aftercommit"], "PostToolUse", r#""matcher": "Bash" and "if": "Bash(git commit *)""#),
    (&["preedit", "beforeedit", "prewrite"], "PreToolUse", r#""matcher": "Edit|Write""#),
    (&["postedit", "afteredit", "postwrite", "afterfileedit"], "PostToolUse", r#""matcher": "Edit|Write""#),
];

const CLAUDE_TOOLS: [&str; 12] = [
    "Bash",
    "Edit",
    "Write",
    "Read",
    "Glob",
    "Grep",
    "Task",
    "Agent",
    "WebFetch",
    "WebSearch",
    "MultiEdit",
    "NotebookEdit",
];

/// The event that was meant. Agents gain events all the time, so only a near miss or another agent's name counts as wrong.
pub fn misspelt_event(agent: Agent, event: &str) -> Option<&'static str> {
    let (known, translated) = match agent {
        Agent::ClaudeCode => (CLAUDE_EVENTS, TRANSLATIONS.iter().find(|pair| pair.1 == event).map(|pair| pair.0)),
        Agent::GeminiCli => (GEMINI_EVENTS, TRANSLATIONS.iter().find(|pair| pair.0 == event).map(|pair| pair.1)),
        Agent::Cursor => (CURSOR_EVENTS, None),
        _ => return None,
    };
    let near = known
        .split_whitespace()
        .find(|own| strsim::damerau_levenshtein(&plain(own), &plain(event)) <= usize::from(own.len() > 6));
    translated.or(near).filter(|_| !known.split_whitespace().any(|own| own == event))
}

/// What to write in place of an event that Claude Code never had.
pub fn invented_event(event: &str) -> Option<String> {
    let (_, real, narrowing) = INVENTED_EVENTS.iter().find(|(names, ..)| names.contains(&plain(event).as_str()))?;
    Some(format!("Move it to `{real}`, with `{}`", narrowing.replace(" and ", "` and `")))
}

fn plain(event: &str) -> String {
    event.replace(['_', '-'], "").to_lowercase()
}

/// The part of a group of hooks that Claude Code's schema rejects, why, and what to do.
pub fn wrong_shape<'a>(event: &str, groups: &'a Value, group: &'a Value) -> Option<(&'a Value, &'static str, String)> {
    const WRAP: &str = r#"Write it as `[{"matcher": "…", "hooks": [{"type": "command", "command": "…"}]}]`"#;
    CLAUDE_EVENTS.split_whitespace().find(|known| *known == event)?;
    let matcher = &group["matcher"];
    if !groups.is_array() {
        return Some((groups, "is not a list", WRAP.to_owned()));
    }
    if !matcher.is_string() && !matcher.is_null() {
        let names: Vec<&str> = strings(matcher).chain(entries(matcher).flat_map(|(_, value)| strings(value))).collect();
        let tools: Vec<&str> = names.into_iter().filter(|name| regex!(r"^([A-Z]|mcp__)\w+$").is_match(name)).collect();
        let remedy = format!("Write {}", code(&format!("\"matcher\": \"{}\"", tools.join("|"))));
        return Some((matcher, "has a matcher that is not a string", remedy));
    }
    let Some(handlers) = group["hooks"].as_array() else {
        return Some((group, "has no inner `hooks` list", WRAP.to_owned()));
    };
    handlers.iter().find_map(|handler| match handler["type"].as_str() {
        None => Some((handler, "has no `type`", r#"Write it as `{"type": "command", "command": "…"}`"#.to_owned())),
        Some("command") if !handler["command"].is_string() => {
            Some((handler, "has no `command` string", "Give its `command` as one string".to_owned()))
        }
        Some(_) => None,
    })
}

pub fn is_tool_event(event: &str) -> bool {
    matches!(event, "PreToolUse" | "PostToolUse" | "PostToolUseFailure" | "PermissionRequest" | "PermissionDenied")
}

/// Why Claude Code's matcher can match no tool, and what to write instead.
pub fn dead_matcher(matcher: &Value) -> Option<(String, String)> {
    let text = matcher.as_str()?;
    let write = |tools: &[String]| format!("Write {}", code(&format!("\"matcher\": \"{}\"", tools.join("|"))));
    if let Some(mut tools) = tools_with_conditions(text) {
        tools.dedup();
        return Some((
            "its matcher tests the tool's input, and matchers see only the tool's name".to_owned(),
            format!(
                "{}, and put the condition in the hook's `if`, as in `\"if\": \"Bash(git commit *)\"`",
                write(&tools)
            ),
        ));
    }
    let corrected = |name: &str| match CLAUDE_TOOLS.iter().find(|tool| tool.eq_ignore_ascii_case(name)) {
        Some(tool) => (*tool != name).then(|| (*tool).to_owned()),
        None => name.strip_prefix("mcp__").filter(|server| !server.contains("__")).map(|_| format!("{name}__.*")),
    };
    let names = text.split(['|', ',']).map(str::trim).filter(|_| regex!(r"^[\w,| -]+$").is_match(text));
    let fixed = names.map(corrected).collect::<Option<Vec<_>>>().filter(|fixed| !fixed.is_empty())?;
    Some((format!("no tool is named exactly {}", code(text)), write(&fixed)))
}

/// The tools of a matcher in which every alternative adds a condition: `Bash(git *)`, `Edit:*.ts` or `tool == "Bash"`.
fn tools_with_conditions(matcher: &str) -> Option<Vec<String>> {
    let conditional = regex!(
        r#"^(?:([A-Z]\w+)(?:\((?:.*\w.*[ :*./].*|.*[ :*./].*\w.*)\)$|:.*\w)|tool(?:_name)? *== *["'](\w+)["'])"#
    );
    let tool = |alternative: &str| {
        let found = conditional.captures(alternative)?;
        Some(found.get(1).or(found.get(2))?.as_str().to_owned()).filter(|tool| CLAUDE_TOOLS.contains(&tool.as_str()))
    };
    let tools: Vec<String> =
        regex!(r"(\([^)]*\)|[^|])+").find_iter(matcher).map(|found| tool(found.as_str())).collect::<Option<_>>()?;
    // `||` is an empty alternative, which matches every tool.
    (!tools.is_empty() && !matcher.contains("||")).then_some(tools)
}
