//! Codex: rollout files, in which a slow command's exit code arrives with a later call.

use std::collections::HashMap;

use apex_model::regex;
use serde_json::{Value, json};

use super::json::{self, Loose};
use super::recorder::{Reader, Recorder};
use super::tools;
use crate::session::{EventId, Outcome};

const BOOKKEEPING: &str = "compacted world_state inter_agent_communication_metadata reasoning agent_message \
    web_search_call tool_search_call tool_search_output image_generation_call ghost_snapshot compaction";
/// Ids of this length are random. Shorter ones are counters, which unrelated sessions share.
const UNIQUE_ID_LENGTH: usize = 16;

pub fn recognises(record: &Value) -> bool {
    let is_wrapped = matches!(record["type"].str(), "session_meta" | "response_item" | "event_msg" | "turn_context");
    let is_old_header = record["id"].is_string() && record.get("instructions").is_some();
    (is_wrapped && record["payload"].is_object()) || is_old_header || record["record_type"] == "state"
}

#[derive(Default)]
pub struct Codex {
    /// The session whose history this one may replay, else its own id. `None` before the header.
    lineage: Option<String>,
    is_unattended: bool,
    turn: String,
    /// The call that started each running process, and the process that each poll asks about.
    processes: HashMap<String, String>,
    polls: HashMap<String, String>,
}

impl Reader for Codex {
    fn read(&mut self, record: &Value, log: &mut Recorder) {
        log.tick(record["timestamp"].time());
        let payload = &record["payload"];
        match record["type"].str() {
            "session_meta" => self.header(payload, log),
            "turn_context" => {
                self.enter_turn(payload);
                log.enter(payload["cwd"].str());
            }
            "event_msg" => self.event(payload, log),
            "response_item" => self.item(payload, log),
            // Until September 2025 the header and the items had no wrapper.
            "" if record["id"].is_string() => self.header(record, log),
            "" if record["record_type"] == "state" => {}
            _ => self.item(record, log),
        }
    }
}

impl Codex {
    /// A fork repeats its parent's header after its own.
    fn header(&mut self, header: &Value, log: &mut Recorder) {
        if self.lineage.is_some() {
            return;
        }
        let source = &header["source"];
        let parent = (header["parent_thread_id"].as_str())
            .or(source["subagent"]["thread_spawn"]["parent_thread_id"].as_str())
            .or(header["forked_from_id"].as_str().filter(|_| source.is_object()));
        log.identify(parent.unwrap_or(header["id"].str()));
        self.lineage = Some(header["forked_from_id"].as_str().unwrap_or(&log.session.id).to_owned());
        self.is_unattended = *source == "exec" || source.get("subagent").is_some();
        log.session.remote = header["git"]["repository_url"].as_str().map(str::to_owned);
        log.enter(header["cwd"].str());
    }

    fn enter_turn(&mut self, payload: &Value) {
        if let Some(turn) = payload["turn_id"].as_str() {
            turn.clone_into(&mut self.turn);
        }
    }

    /// Replays get new times, so ids alone tell them from new events.
    fn id(&self, name: &str, detail: &str) -> EventId {
        EventId::of((self.lineage.as_ref().filter(|_| name.len() < UNIQUE_ID_LENGTH), name, detail))
    }

    fn event(&mut self, event: &Value, log: &mut Recorder) {
        let item = &event["item"];
        match (event["type"].str(), item["type"].str()) {
            ("task_started", _) => self.enter_turn(event),
            ("user_message", _) => self.say(event["message"].str(), log),
            ("turn_aborted", _) if event["reason"] == "interrupted" => log.interrupt(self.id(&self.turn, "aborted")),
            ("exec_command_end", _) => ended(event["call_id"].str(), event, log),
            ("item_completed", "UserMessage") => self.say(&item["content"].text(), log),
            ("item_completed", "CommandExecution") => {
                let call = item["id"].str();
                log.call(self.id(call, ""), call, "shell", item);
                ended(call, item, log);
            }
            ("item_completed", "FileChange") => {
                for file in item["changes"].as_object().into_iter().flat_map(|changes| changes.keys()) {
                    log.call(self.id(item["id"].str(), file), "", "edit", &json!({ "path": file }));
                }
            }
            _ => {}
        }
    }

    fn item(&mut self, item: &Value, log: &mut Recorder) {
        let call = item["call_id"].str();
        match (item["type"].str(), item["name"].str()) {
            ("message" | "", _) if item["role"] == "user" => self.say(&item["content"].text(), log),
            ("message" | "", _) if item["role"].is_string() => {}
            ("function_call", "write_stdin") => {
                let arguments = json::record(item["arguments"].str().as_bytes()).unwrap_or_default();
                self.polls.insert(call.to_owned(), arguments["session_id"].to_string());
            }
            ("function_call", name) => log.call(self.id(call, ""), call, name, &item["arguments"]),
            ("custom_tool_call", "exec") => log.call(self.id(call, ""), call, "shell", &scripted(item["input"].str())),
            ("custom_tool_call", name) => log.call(self.id(call, ""), call, name, &item["input"]),
            ("local_shell_call", _) => log.call(self.id(call, ""), call, "shell", &item["action"]),
            ("function_call_output" | "custom_tool_call_output", _) => self.output(call, &item["output"].text(), log),
            (other, _) => log.tally.pass_over(other, BOOKKEEPING),
        }
    }

    /// A prompt is logged twice, once among injected text; both copies get one id.
    fn say(&self, text: &str, log: &mut Recorder) {
        if let Some(found) = regex!(r"^\s*<environment_context>\s*<cwd>([^<]+)</cwd>").captures(text) {
            log.enter(&found[1]);
        }
        let text = text.rsplit("## My request for Codex:").next().unwrap_or(text).trim();
        if !self.is_unattended && !regex!(r"^(?:<[A-Za-z_ -]+[ >]|# AGENTS\.md instructions|Warning: )").is_match(text)
        {
            log.prompt(self.id(&self.turn, text), text);
        }
    }

    fn output(&mut self, call: &str, text: &str, log: &mut Recorder) {
        let started_by = self.polls.remove(call).and_then(|process| self.processes.remove(&process));
        let call = started_by.as_deref().unwrap_or(call);
        if let Some(old) = text.starts_with("{\"output\"").then(|| json::record(text.as_bytes())).flatten() {
            let outcome = old["metadata"]["exit_code"].integer().map_or(Outcome::Unknown, tools::outcome_of_exit);
            return log.result(call, outcome, old["output"].str());
        }
        let (header, output) = text.split_once("\nOutput:").unwrap_or((text, text));
        let status = regex!(
            r"(?m)^(?:(?:Process exited with code|Exit code:) (-?[0-9]+)|Process running with session ID ([0-9]+))$"
        );
        match status.captures_iter(header).last().map(|found| (found.get(1), found.get(2))) {
            Some((Some(code), _)) => {
                log.result(call, tools::outcome_of_exit(code.as_str().parse().unwrap_or(1)), output)
            }
            Some((_, Some(process))) => {
                self.processes.insert(process.as_str().to_owned(), call.to_owned());
                log.progress(call, output);
            }
            _ if text.starts_with("apply_patch verification failed") => log.result(call, Outcome::Failed, output),
            // With no exit code, as in code mode, only a marker says how it went.
            _ => match tools::outcome(true, text) {
                Outcome::Failed => log.progress(call, output),
                marked => log.result(call, marked, output),
            },
        }
    }
}

fn ended(call: &str, end: &Value, log: &mut Recorder) {
    let outcome = match end["exit_code"].integer() {
        _ if end["status"] == "declined" => Outcome::Refused,
        code => code.map_or(Outcome::Unknown, tools::outcome_of_exit),
    };
    log.replace_output(call);
    log.result(call, outcome, end["aggregated_output"].str());
    if let Some(seconds) = end["duration"]["secs"].as_u64() {
        log.set_duration(call, Some(seconds));
    }
}

/// The commands in a code-mode script, as the arguments of one shell call.
fn scripted(source: &str) -> Value {
    let field = |name: &str| -> Vec<String> {
        let fields = regex!(r#"(?-u:\b)(cmd|workdir)"?\s*:\s*("(?:[^"\\]|\\.)*")"#).captures_iter(source);
        fields.filter(|found| &found[1] == name).filter_map(|found| serde_json::from_str(&found[2]).ok()).collect()
    };
    json!({ "cmd": field("cmd").join("\n"), "workdir": field("workdir").first() })
}
