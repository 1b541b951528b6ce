//! The hook protocols of Claude Code, Codex and Cursor.

use std::path::PathBuf;

use anyhow::{Context, Result};
use apex_files::encoding;
use apex_model::regex;
use serde::Deserialize;
use serde_json::{Value, json};

/// An agent that apex can be set up for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Host {
    Claude,
    Codex,
    Cursor,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Moment {
    /// Of these files, as the agent names them.
    Edit(Vec<String>),
    Stop,
    /// One at which apex has nothing to say.
    Other,
}

#[derive(Debug)]
pub struct Event {
    pub host: Host,
    pub moment: Moment,
    pub session: String,
    pub folder: PathBuf,
}

/// The fields that apex reads, of all three.
#[derive(Deserialize)]
struct Fields {
    hook_event_name: String,
    session_id: Option<String>,
    conversation_id: Option<String>,
    cwd: Option<PathBuf>,
    workspace_roots: Option<Vec<PathBuf>>,
    cursor_version: Option<Value>,
    tool_name: Option<String>,
    #[serde(default)]
    tool_input: Value,
    tool_target_is_remote: Option<bool>,
    stop_hook_active: Option<bool>,
    loop_count: Option<u64>,
    status: Option<String>,
}

impl Event {
    pub fn parse(bytes: &[u8], host: Host) -> Result<Self> {
        let fields: Fields = serde_json::from_str(&encoding::decode(bytes)).context("stdin holds no hook event")?;
        // Cursor runs Claude Code's hooks too, with events of its own.
        let host = if fields.cursor_version.is_some() { Host::Cursor } else { host };
        let goes_on = fields.stop_hook_active == Some(true) || fields.loop_count.is_some_and(|count| count > 0);
        let moment = match (&*fields.hook_event_name, host) {
            // Cursor takes a warning only after the edit.
            ("PreToolUse", Host::Claude | Host::Codex) | ("postToolUse", Host::Cursor) => {
                Some(fields.edited()).filter(|files| !files.is_empty()).map_or(Moment::Other, Moment::Edit)
            }
            ("Stop" | "stop", _) if !goes_on && fields.status.as_deref().is_none_or(|own| own == "completed") => {
                Moment::Stop
            }
            _ => Moment::Other,
        };
        let mut folders = fields.cwd.into_iter().chain(fields.workspace_roots.unwrap_or_default());
        let folder = std::path::absolute(folders.find(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".into()))?;
        Ok(Self { host, moment, session: fields.conversation_id.or(fields.session_id).unwrap_or_default(), folder })
    }

    /// What to print. No reply grants or denies a permission.
    pub fn reply(&self, message: Option<&str>) -> Option<Value> {
        Some(match (message, self.host, &self.moment) {
            // Cursor wants JSON in any case.
            (None, Host::Cursor, _) => json!({}),
            (None, ..) => return None,
            (Some(text), Host::Cursor, Moment::Stop) => json!({"followup_message": text}),
            (Some(text), Host::Cursor, _) => json!({"additional_context": text}),
            (Some(text), _, Moment::Stop) => json!({"decision": "block", "reason": text}),
            (Some(text), ..) => {
                json!({"hookSpecificOutput": {"hookEventName": "PreToolUse", "additionalContext": text}})
            }
        })
    }
}

impl Fields {
    fn edited(&self) -> Vec<String> {
        let text = |keys: [&str; 2]| keys.into_iter().find_map(|key| self.tool_input[key].as_str());
        match self.tool_name.as_deref().unwrap_or("") {
            _ if self.tool_target_is_remote == Some(true) => Vec::new(),
            "Edit" | "MultiEdit" | "Write" | "NotebookEdit" => {
                Vec::from_iter(text(["file_path", "notebook_path"]).map(str::to_owned))
            }
            "apply_patch" => {
                let named = regex!(r"(?m)^\*\*\* (?:Update|Add) File: (.+)$")
                    .captures_iter(text(["command", "input"]).unwrap_or(""));
                named.map(|found| found[1].trim().to_owned()).collect()
            }
            _ => Vec::new(),
        }
    }
}
