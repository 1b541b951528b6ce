//! OpenCode: messages made of parts, whether they come from a database, from files or from an export.

use apex_model::cost::Tokens;

use super::json::Json;
use super::recorder::Recorder;
use super::tools;
use crate::session::Outcome;

const BOOKKEEPING: &str = "text reasoning step-start step-finish patch snapshot file agent compaction subtask retry";

pub struct Message<'a> {
    pub id: &'a str,
    pub role: &'a str,
    pub data: &'a Json<'a>,
    pub parts: &'a [Json<'a>],
}

/// Whether `record` is a session's own entry.
pub fn is_session(record: &Json) -> bool {
    record["id"].is_string() && record["projectID"].is_string() && record["time"].is_object()
}

pub fn read(message: &Message, is_subagent: bool, log: &mut Recorder) {
    let Message { id, role, data, parts } = *message;
    log.tick(data["time"]["created"].time());
    if is_subagent {
        log.prompted_otherwise();
    } else if role == "user" {
        let is_typed =
            |part: &&Json| part["type"] == "text" && !part["synthetic"].is_true() && !part["ignored"].is_true();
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
    let tokens = tokens(&data["tokens"]);
    log.use_model(data["modelID"].as_str().unwrap_or(data["model"]["id"].str()));
    log.reply(identity(log, id, &data["time"]["created"], &format!("{tokens:?}")), tokens);
    if data["error"]["name"] == "MessageAbortedError" || data["error"]["type"] == "aborted" {
        log.interrupt(log.local_id((id, "aborted")));
    }
}

/// Earlier releases count reasoning inside `output` for some providers, which `total` shows.
fn tokens(used: &Json) -> Tokens {
    let mut tokens = Tokens {
        input: used["input"].amount(),
        output: used["output"].amount(),
        cache_read: used["cache"]["read"].amount(),
        cache_write: used["cache"]["write"].amount(),
    };
    if used["total"].amount() != tokens.uncached().saturating_add(tokens.cache_read) {
        tokens.output += used["reasoning"].amount();
    }
    tokens
}

fn identity(log: &Recorder, id: &str, time: &Json, content: &str) -> crate::session::EventId {
    match time.integer() {
        Some(milliseconds) => crate::session::EventId::of((milliseconds, content)),
        None => log.local_id((id, content)),
    }
}

fn tool_call(part: &Json, log: &mut Recorder) {
    let (state, call) = (&part["state"], part.first_of(&["callID", "id"]).unwrap_or(""));
    let tool = part.first_of(&["tool", "name"]).unwrap_or("");
    // 2.x keeps the times in the part, and 1.x in its state.
    let (start, end) = match &part["time"] {
        Json::Object(_) => (part["time"].get("ran").unwrap_or(&part["time"]["created"]), &part["time"]["completed"]),
        _ => (&state["time"]["start"], &state["time"]["end"]),
    };
    log.tick(start.time());
    log.call(identity(log, call, start, call), call, tool, &state["input"]);
    log.tick(end.time());
    let text = state.first_of(&["error", "output"]).or(state["error"]["message"].as_str());
    let text = text.map_or_else(|| state["content"].text(), Into::into);
    let outcome = match (state["status"].str(), state["metadata"]["exit"].integer()) {
        (_, Some(code)) => tools::outcome_of_exit(code),
        ("error", _) if state["error"]["type"] == "permission.rejected" => Outcome::Refused,
        ("error", _) if state["error"]["type"] == "aborted" => Outcome::Cancelled,
        ("error", _) => tools::outcome(true, &text),
        ("completed", _) if !matches!(tool, "bash" | "shell") => Outcome::Succeeded,
        _ => Outcome::Unknown,
    };
    log.result(call, outcome, &text);
}
