//! Each agent's hook events and matchers.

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
    let plain = |name: &str| name.replace(['_', '-'], "").to_lowercase();
    let near = known
        .split_whitespace()
        .find(|own| strsim::damerau_levenshtein(&plain(own), &plain(event)) <= usize::from(own.len() > 6));
    translated.or(near).filter(|_| !known.split_whitespace().any(|own| own == event))
}

pub fn is_tool_event(event: &str) -> bool {
    matches!(event, "PreToolUse" | "PostToolUse" | "PostToolUseFailure" | "PermissionRequest" | "PermissionDenied")
}

/// Why Claude Code's matcher can match no tool, and what to write instead.
pub fn dead_matcher(matcher: &Value) -> Option<(String, String)> {
    if let Some(names) = matcher.as_array() {
        let joined = names.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("|");
        return Some(("its matcher is a list, not a string".to_owned(), format!("\"matcher\": \"{joined}\"")));
    }
    let text = matcher.as_str()?;
    if let Some(rule) = regex!(r"^([A-Z]\w+)\(.*[ :*].*\)$")
        .captures(text)
        .filter(|rule| CLAUDE_TOOLS.contains(&&rule[1]) && !text.ends_with("(.*)"))
    {
        return Some((
            "its matcher is a permission rule, and matchers see only the tool's name".to_owned(),
            format!("\"matcher\": \"{}\", with the rule in the hook's \"if\"", &rule[1]),
        ));
    }
    let corrected = |name: &str| match CLAUDE_TOOLS.iter().find(|tool| tool.eq_ignore_ascii_case(name)) {
        Some(tool) => (*tool != name).then(|| (*tool).to_owned()),
        None => name.strip_prefix("mcp__").filter(|server| !server.contains("__")).map(|_| format!("{name}__.*")),
    };
    let names = text.split(['|', ',']).map(str::trim).filter(|_| regex!(r"^[\w,| -]+$").is_match(text));
    let fixed = names.map(corrected).collect::<Option<Vec<_>>>().filter(|fixed| !fixed.is_empty())?;
    Some((format!("no tool is named exactly {}", code(text)), format!("\"matcher\": \"{}\"", fixed.join("|"))))
}
