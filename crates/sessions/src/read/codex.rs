//! Codex: rollout files, in which a slow command's exit code arrives with a later call.

use std::collections::HashMap;

use apex_model::cost::Tokens;
use apex_model::regex;

use super::json::{self, Json, Unused, unused};
use super::recorder::{Reader, Recorder};
use super::{code_mode, tools};
use crate::session::{EventId, Outcome};

const BOOKKEEPING: &str = "compacted world_state inter_agent_communication_metadata reasoning agent_message \
    web_search_call tool_search_call tool_search_output image_generation_call ghost_snapshot compaction \
    context_compaction token_usage_record retained_context security_risk_score inter_agent_communication";
/// The bulky payloads that say nothing to a rule.
const IDLE: [&str; 6] =
    ["reasoning", "agent_reasoning", "agent_message", "task_complete", "patch_apply_end", "mcp_tool_call_end"];
/// Ids of this length are random. Shorter ones are counters, which unrelated sessions share.
const UNIQUE_ID_LENGTH: usize = 16;

pub fn recognises(record: &Json) -> bool {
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
    /// The code-mode call that is running, until a record says which command it started.
    script: Option<String>,
    /// The session's tokens so far.
    used: Tokens,
}

impl Reader for Codex {
    fn read(&mut self, record: &Json, log: &mut Recorder) {
        log.tick(record["timestamp"].time());
        let payload = &record["payload"];
        match record["type"].str() {
            "session_meta" => self.header(payload, log),
            "turn_context" => {
                self.enter_turn(payload);
                log.use_model(payload["model"].str());
                log.enter(&tools::local_path(payload["cwd"].str()));
            }
            "event_msg" => self.event(payload, log),
            "response_item" => self.item(payload, log),
            // Until September 2025 the header and the items had no wrapper.
            "" if record["id"].is_string() => self.header(record, log),
            "" if record["record_type"] == "state" => {}
            _ => self.item(record, log),
        }
    }

    fn is_idle(&self, record: &[u8]) -> bool {
        let Some(payload) = memchr::memchr_iter(b'{', record).nth(1) else { return false };
        let (own_fields, payload) = record.split_at(payload);
        let kind = payload.strip_prefix(br#"{"type":""#).and_then(|rest| rest.split(|byte| *byte == b'"').next());
        own_fields.ends_with(br#""payload":"#)
            && kind.is_some_and(|kind| IDLE.iter().any(|idle| idle.as_bytes() == kind))
    }

    /// Reasoning, instructions and second copies of results are most of a log's bytes.
    fn unused(&self) -> Unused {
        unused! {
            "encrypted_content" "replacement_history" "base_instructions" "rate_limits" "stdout" "parsed_cmd"
            "unified_diff" "summary" "last_agent_message" "sandbox_policy" "permission_profile" "collaboration_mode"
            "user_instructions" "developer_instructions" "formatted_output" "internal_chat_message_metadata_passthrough"
            "file_system_sandbox_policy" "reasoning_output_tokens" "total_tokens" "model_context_window" "tools"
        }
    }
}

impl Codex {
    /// A fork repeats its parent's header after its own.
    fn header(&mut self, header: &Json, log: &mut Recorder) {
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
        if self.is_unattended {
            log.prompted_otherwise();
        }
        log.on_branch(header["git"]["branch"].str());
        log.enter(&tools::local_path(header["cwd"].str()));
    }

    fn enter_turn(&mut self, payload: &Json) {
        if let Some(turn) = payload["turn_id"].as_str() {
            turn.clone_into(&mut self.turn);
        }
    }

    /// Replays get new times, so ids alone tell them from new events.
    fn id(&self, name: &str, detail: &str) -> EventId {
        EventId::of((self.lineage.as_ref().filter(|_| name.len() < UNIQUE_ID_LENGTH), name, detail))
    }

    fn event(&mut self, event: &Json, log: &mut Recorder) {
        let item = &event["item"];
        match (event["type"].str(), item["type"].str()) {
            ("task_started", _) => self.enter_turn(event),
            ("user_message", _) => self.say(event["message"].str(), log),
            ("turn_aborted", _) if event["reason"] == "interrupted" => log.interrupt(self.id(&self.turn, "aborted")),
            ("token_count", _) => self.count(&event["info"], log),
            ("exec_command_end", _) => ended(event["call_id"].str(), event, log),
            ("item_completed", "UserMessage") => self.say(&item["content"].text(), log),
            ("item_completed", "CommandExecution") => {
                let (script, own) = (self.script.take(), item["id"].str());
                match &script {
                    Some(call) => log.correct_call(call, "shell", item),
                    None => log.call(self.id(own, ""), own, "shell", item),
                }
                ended(script.as_deref().unwrap_or(own), item, log);
            }
            ("item_completed", "FileChange") => {
                for (file, _) in item["changes"].fields() {
                    log.call(
                        self.id(item["id"].str(), file),
                        "",
                        "edit",
                        &Json::object([("path", Json::Text(file.clone()))]),
                    );
                }
            }
            _ => {}
        }
    }

    /// The count is written again whenever the rate limits are, with the same total.
    fn count(&mut self, info: &Json, log: &mut Recorder) {
        let total = tokens(&info["total_token_usage"]);
        if info.is_object() && std::mem::replace(&mut self.used, total) != total {
            log.reply(EventId::of((self.id(&self.turn, "reply"), total)), tokens(&info["last_token_usage"]));
        }
    }

    /// A call that only waits for what an earlier one started.
    fn poll(&mut self, call: &str, process: String, log: &mut Recorder) {
        log.call(self.id(call, ""), call, "poll", &Json::Null);
        self.polls.insert(call.to_owned(), process);
    }

    fn item(&mut self, item: &Json, log: &mut Recorder) {
        let call = item["call_id"].str();
        match (item["type"].str(), item["name"].str()) {
            ("message" | "", _) if item["role"] == "user" => self.say(&item["content"].text(), log),
            ("message" | "", _) if item["role"].is_string() => {}
            ("function_call", "write_stdin" | "wait") => {
                let arguments = json::record(item["arguments"].str().as_bytes()).unwrap_or_default();
                let cell = arguments["cell_id"].as_str().map(|cell| format!("cell {cell}"));
                self.poll(call, cell.unwrap_or_else(|| arguments["session_id"].amount().to_string()), log);
            }
            ("function_call", name) => log.call(self.id(call, ""), call, name, &item["arguments"]),
            ("custom_tool_call", "exec") => match code_mode::polled(item["input"].str()) {
                Some(process) => self.poll(call, process.to_owned(), log),
                None => {
                    let (tool, input) = code_mode::call(item["input"].str());
                    log.call(self.id(call, ""), call, tool, &input);
                    self.script = (tool == "shell").then(|| call.to_owned());
                }
            },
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
        let text = regex!(r"## My request(?: for Codex)?:").split(text).last().unwrap_or(text).trim();
        if !self.is_unattended && !regex!(r"^(?:<[A-Za-z_ -]+[ >]|# AGENTS\.md instructions|Warning: )").is_match(text)
        {
            log.prompt(self.id(&self.turn, text), text);
        } else if text.starts_with("<user_action>") {
            log.prompted_otherwise();
        }
    }

    fn output(&mut self, call: &str, text: &str, log: &mut Recorder) {
        self.script = None;
        let started_by = self.polls.remove(call).and_then(|process| self.processes.remove(&process));
        let call = started_by.as_deref().unwrap_or(call);
        if let Some(old) = text.starts_with("{\"output\"").then(|| json::record(text.as_bytes())).flatten() {
            let outcome = old["metadata"]["exit_code"].integer().map_or(Outcome::Unknown, tools::outcome_of_exit);
            return log.result(call, outcome, old["output"].str());
        }
        let (header, output) = text.split_once("\nOutput:").unwrap_or((text, text));
        if header.starts_with("Script ") {
            return self.script_output(call, header, output, log);
        }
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
            // With no exit code, only a marker says how it went.
            _ => match tools::outcome(true, text) {
                Outcome::Failed => log.progress(call, output),
                marked => log.result(call, marked, output),
            },
        }
    }

    /// Unless a script prints an exit code, nobody knows whether its command worked.
    fn script_output(&mut self, call: &str, header: &str, output: &str, log: &mut Recorder) {
        let printed = code_mode::printed(output);
        let cell = regex!(r"^Script running with cell ID (\S+)").captures(header);
        match (cell.map(|found| format!("cell {}", &found[1])).or(printed.process), printed.exit_code) {
            (Some(process), _) => {
                self.processes.insert(process, call.to_owned());
                log.progress(call, &printed.output);
            }
            (None, Some(code)) => log.result(call, tools::outcome_of_exit(code), &printed.output),
            (None, None) => log.progress(call, &printed.output),
        }
    }
}

/// Codex's input includes what it read from and wrote to the cache.
fn tokens(usage: &Json) -> Tokens {
    let (cache_read, cache_write) = (usage["cached_input_tokens"].amount(), usage["cache_write_input_tokens"].amount());
    let input = usage["input_tokens"].amount().saturating_sub(cache_read).saturating_sub(cache_write);
    Tokens { input, output: usage["output_tokens"].amount(), cache_read, cache_write }
}

fn ended(call: &str, end: &Json, log: &mut Recorder) {
    let outcome = match end["exit_code"].integer() {
        _ if end["status"] == "declined" => match tools::outcome(true, end["aggregated_output"].str()) {
            Outcome::Denied => Outcome::Denied,
            _ => Outcome::Refused,
        },
        code => code.map_or(Outcome::Unknown, tools::outcome_of_exit),
    };
    log.replace_output(call);
    log.result(call, outcome, end["aggregated_output"].str());
    if let Some(seconds) = end["duration"]["secs"].integer() {
        log.set_duration(call, seconds.try_into().ok());
    }
}
