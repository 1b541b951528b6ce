//! Claude Code: one record a line, with tool calls and results as blocks of messages.

use apex_model::cost::Tokens;
use apex_model::regex;

use super::json::{Json, Unused, unused};
use super::recorder::{Reader, Recorder};
use crate::session::EventId;

const BOOKKEEPING: &str = "system progress summary file-history-snapshot file-history-delta queue-operation last-prompt \
    ai-title custom-title agent-name agent-color agent-setting permission-mode mode pr-link tag worktree-state bridge-session";

pub fn recognises(record: &Json) -> bool {
    match record["type"].str() {
        "user" | "assistant" => record["message"].is_object(),
        "summary" => record["leafUuid"].is_string(),
        "file-history-snapshot" | "queue-operation" | "permission-mode" | "last-prompt" => true,
        _ => record["sessionId"].is_string() && record["uuid"].is_string(),
    }
}

pub struct Claude;

impl Reader for Claude {
    fn read(&mut self, record: &Json, log: &mut Recorder) {
        log.identify(record["sessionId"].str());
        log.on_branch(record["gitBranch"].str());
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
                reply(record, id, log);
            }
            "user" if blocks("tool_result").next().is_some() => {
                for block in blocks("tool_result") {
                    log.flagged_result(block["tool_use_id"].str(), block["is_error"].is_true(), &block["content"]);
                }
            }
            "user" if is_typed(record) => say(log, id, &content.text()),
            "attachment" if record["attachment"]["commandMode"] == "prompt" && is_typed(record) => {
                say(log, id, &record["attachment"]["prompt"].text());
            }
            "user" if is_automatic(record) => log.prompted_otherwise(),
            "user" | "attachment" => {}
            other => log.tally.pass_over(other, BOOKKEEPING),
        }
    }

    fn is_idle(&self, record: &[u8]) -> bool {
        let own_fields = &record[..memchr::memchr_iter(b'{', record).nth(1).unwrap_or(record.len())];
        let bulky = regex!(r#""type":"(?:progress|file-history-snapshot|queue-operation|last-prompt)""#);
        str::from_utf8(own_fields).is_ok_and(|fields| bulky.is_match(fields))
            || own_fields.ends_with(br#""attachment":"#) && memchr::memmem::find(record, b"commandMode").is_none()
    }

    /// File contents, reasoning, subagents' progress and second copies of results are most of a log's bytes.
    fn unused(&self) -> Unused {
        unused! {
            "toolUseResult" "data" "normalizedMessages" "snapshot" "thinking" "signature" "old_string" "new_string"
            "source" "parentUuid" "userType" "slug" "version" "role" "description" "todos" "caller" "toolUseID"
            "parentToolUseID" "sourceToolAssistantUUID" "stop_reason" "stop_sequence" "cache_creation" "service_tier"
            "inference_geo" "server_tool_use" "iterations" "requestId" "stop_details" "diagnostics"
        }
    }
}

/// One reply spans several records, which share the message's id.
fn reply(record: &Json, own_id: EventId, log: &mut Recorder) {
    let (message, usage) = (&record["message"], &record["message"]["usage"]);
    let tokens = Tokens {
        input: usage["input_tokens"].amount(),
        output: usage["output_tokens"].amount(),
        cache_read: usage["cache_read_input_tokens"].amount(),
        cache_write: usage["cache_creation_input_tokens"].amount(),
    };
    log.use_model(message["model"].str());
    log.reply(message["id"].as_str().map_or(own_id, EventId::of), tokens);
}

fn is_typed(record: &Json) -> bool {
    !record["isMeta"].is_true() && !is_automatic(record) && matches!(record["origin"]["kind"].str(), "" | "human")
}

/// The editor extension and the desktop app send typed words through the SDK too, and say so in `origin`.
fn is_automatic(record: &Json) -> bool {
    let is_from_program =
        record["entrypoint"].str().starts_with("sdk-cli") || matches!(record["promptSource"].str(), "system" | "sdk");
    record["isCompactSummary"].is_true()
        || record["isSidechain"].is_true()
        || !record["planContent"].is_null()
        || is_from_program && record["origin"]["kind"] != "human"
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
    } else if injected.is_match(text) {
        log.prompted_otherwise();
    } else {
        log.prompt(id, text);
    }
}
