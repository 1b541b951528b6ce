//! Claude Code: one record a line, with tool calls and results as blocks of messages.

use apex_model::regex;
use serde_json::Value;

use super::json::Loose;
use super::recorder::{Reader, Recorder};
use crate::session::EventId;

const BOOKKEEPING: &str = "system progress summary file-history-snapshot file-history-delta queue-operation last-prompt \
    ai-title custom-title agent-name agent-color agent-setting permission-mode mode pr-link tag worktree-state bridge-session";

pub fn recognises(record: &Value) -> bool {
    match record["type"].str() {
        "user" | "assistant" => record["message"].is_object(),
        "summary" => record["leafUuid"].is_string(),
        "file-history-snapshot" | "queue-operation" | "permission-mode" | "last-prompt" => true,
        _ => record["sessionId"].is_string() && record["uuid"].is_string(),
    }
}

pub struct Claude;

impl Reader for Claude {
    fn read(&mut self, record: &Value, log: &mut Recorder) {
        log.identify(record["sessionId"].str());
        log.enter(record["cwd"].str());
        log.tick(record["timestamp"].time());
        // A fork replays records with their `uuid` and time under a new session id.
        let id = match record["uuid"].as_str() {
            Some(uuid) => EventId::of((uuid, record["timestamp"].str())),
            None => log.local_id((log.line, record["timestamp"].str())),
        };
        let content = &record["message"]["content"];
        let blocks = |kind: &'static str| content.items().iter().filter(move |block| block["type"] == kind);
        match record["type"].str() {
            "assistant" => {
                for block in blocks("tool_use") {
                    let call = block["id"].str();
                    log.call(EventId::of((id, call)), call, block["name"].str(), &block["input"]);
                }
            }
            "user" if blocks("tool_result").next().is_some() => {
                for block in blocks("tool_result") {
                    log.flagged_result(block["tool_use_id"].str(), block["is_error"] == true, &block["content"]);
                }
            }
            "user" if is_typed(record) => say(log, id, &content.text()),
            "attachment" if record["attachment"]["commandMode"] == "prompt" && is_typed(record) => {
                say(log, id, &record["attachment"]["prompt"].text());
            }
            "user" | "attachment" => {}
            other => log.tally.pass_over(other, BOOKKEEPING),
        }
    }
}

fn is_typed(record: &Value) -> bool {
    ["isMeta", "isCompactSummary", "isSidechain"].iter().all(|flag| record[flag] != true)
        && record["planContent"].is_null()
        && !record["entrypoint"].str().starts_with("sdk-cli")
        && !matches!(record["promptSource"].str(), "system" | "sdk")
        && matches!(record["origin"]["kind"].str(), "" | "human")
}

fn say(log: &mut Recorder, id: EventId, text: &str) {
    let preamble = regex!(
        r"(?s)^(?:\s*(?:<system-reminder>.*?</system-reminder>|<ide_opened_file>.*?</ide_opened_file>|<ide_selection>.*?</ide_selection>))*\s*"
    );
    let injected = regex!(
        r"^(?:<(?:command-|local-command-|bash-|task-notification|teammate-message)|This session is being continued|Stop hook feedback:|Operation stopped by hook:|Implement the following plan:|Caveat: The messages below)"
    );
    let text = &text[preamble.find(text).map_or(0, |found| found.end())..];
    if text.starts_with("[Request interrupted") {
        log.interrupt(id);
    } else if !injected.is_match(text) {
        log.prompt(id, text);
    }
}
