//! OpenCode: messages made of parts, whether they come from a database, from files or from an export.

use serde_json::Value;

use super::json::Loose;
use super::recorder::Recorder;
use super::tools;
use crate::session::Outcome;

const BOOKKEEPING: &str = "text reasoning step-start step-finish patch snapshot file agent compaction subtask retry";

pub struct Message<'a> {
    pub id: &'a str,
    pub role: &'a str,
    pub data: &'a Value,
    pub parts: &'a [Value],
}

/// Whether `record` is a session's own entry.
pub fn is_session(record: &Value) -> bool {
    record["id"].is_string() && record["projectID"].is_string() && record["time"].is_object()
}

pub fn read(message: &Message, is_subagent: bool, log: &mut Recorder) {
    let Message { id, role, data, parts } = *message;
    log.tick(data["time"]["created"].time());
    if role == "user" && !is_subagent {
        let is_typed = |part: &&Value| part["type"] == "text" && part["synthetic"] != true && part["ignored"] != true;
        let typed: Vec<&str> = parts.iter().filter(is_typed).chain([data]).map(|part| part["text"].str()).collect();
        let typed = typed.join("\n");
        // A fork copies messages under new ids, and keeps their times.
        log.prompt(identity(log, id, &data["time"]["created"], &typed), &typed);
    }
    for part in parts {
        match part["type"].str() {
            "tool" => tool_call(part, log),
            other => log.tally.pass_over(other, BOOKKEEPING),
        }
    }
    if data["error"]["name"] == "MessageAbortedError" {
        log.interrupt(log.local_id((id, "aborted")));
    }
}

fn identity(log: &Recorder, id: &str, time: &Value, content: &str) -> crate::session::EventId {
    match time.as_i64() {
        Some(milliseconds) => crate::session::EventId::of((milliseconds, content)),
        None => log.local_id((id, content)),
    }
}

fn tool_call(part: &Value, log: &mut Recorder) {
    let (state, call) = (&part["state"], part.first_of(&["callID", "id"]).unwrap_or(""));
    let tool = part.first_of(&["tool", "name"]).unwrap_or("");
    log.tick(state["time"]["start"].time());
    log.call(identity(log, call, &state["time"]["start"], call), call, tool, &state["input"]);
    log.tick(state["time"]["end"].time());
    let text = state.first_of(&["error", "output"]).or(state["error"]["message"].as_str());
    let text = text.map_or_else(|| state["content"].text(), Into::into);
    let outcome = match (state["status"].str(), state["metadata"]["exit"].integer()) {
        (_, Some(code)) => tools::outcome_of_exit(code),
        ("error", _) => tools::outcome(true, &text),
        ("completed", _) if !matches!(tool, "bash" | "shell") => Outcome::Succeeded,
        _ => Outcome::Unknown,
    };
    log.result(call, outcome, &text);
}
