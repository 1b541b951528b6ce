//! Gemini CLI: one document, or a header line and then messages, each of which may be written again.

use apex_model::cost::Tokens;
use apex_model::regex;

use super::json::{Json, Unused, unused};
use super::recorder::{Reader, Recorder};
use super::tools;
use crate::session::Outcome;

const BOOKKEEPING: &str = "info warning error";

pub fn recognises(record: &Json) -> bool {
    record["projectHash"].is_string()
        || record["type"] == "gemini"
        || (record["sessionId"].is_string() && record["startTime"].is_string())
        || (record["type"] == "user" && record["id"].is_string() && record.get("content").is_some())
}

#[derive(Default)]
pub struct Gemini {
    pub is_subagent: bool,
}

impl Reader for Gemini {
    fn read(&mut self, record: &Json, log: &mut Recorder) {
        log.identify(record["sessionId"].str());
        log.tick(record["timestamp"].time().or_else(|| record["startTime"].time()));
        self.is_subagent |= record["kind"] == "subagent";
        let id = log.local_id((record["id"].str(), record["timestamp"].str()));
        // `content` also holds the files that a prompt names with `@`, and the text behind a command.
        let text = record.get("displayContent").filter(|typed| !typed.is_null()).unwrap_or(&record["content"]).text();
        match record["type"].str() {
            "user" => {
                let injected =
                    regex!(r"^\s*(?:[/?]|<(?:session_context|hook_context|state_snapshot)>|Please continue\.$)");
                if self.is_subagent || injected.is_match(&text) {
                    log.prompted_otherwise();
                } else {
                    log.prompt(id, &text);
                }
            }
            "gemini" => {
                record["toolCalls"].items().iter().zip(0..).for_each(|(call, at)| tool_call(record, at, call, log));
                log.use_model(record["model"].str());
                log.reply(id, tokens(&record["tokens"]));
            }
            "info" if text.starts_with("Request cancelled") => log.interrupt(id),
            // What `$rewindTo` takes back has happened all the same, so it stays.
            "" => record["$set"]["messages"].items().iter().for_each(|message| self.read(message, log)),
            other => log.tally.pass_over(other, BOOKKEEPING),
        }
    }

    fn unused(&self) -> Unused {
        unused! { "resultDisplay" "old_string" "new_string" "description" }
    }
}

/// Gemini's input includes what it read from the cache.
fn tokens(used: &Json) -> Tokens {
    let cache_read = used["cached"].amount();
    Tokens {
        input: (used["input"].amount() + used["tool"].amount()).saturating_sub(cache_read),
        output: used["output"].amount() + used["thoughts"].amount(),
        cache_read,
        cache_write: 0,
    }
}

fn tool_call(message: &Json, position: usize, call: &Json, log: &mut Recorder) {
    let name = format!("{} {position} {}", message["id"].str(), call["id"].str());
    log.call(log.local_id(&name), &name, call["name"].str(), &call["args"]);
    let response = call["result"].items().first().map_or(&Json::Null, |part| &part["functionResponse"]["response"]);
    let text = response.first_of(&["error", "output"]).unwrap_or("");
    let text = text.trim_start_matches("<untrusted_context>\n").trim_end_matches("\n</untrusted_context>");
    let output = regex!(r"(?m)^Output: ").find(text).map_or(text, |label| &text[label.end()..]);
    let exit = regex!(r"(?m)^Exit Code: (-?[0-9]+)$")
        .captures_iter(text)
        .last()
        .filter(|_| call["name"] == "run_shell_command");
    let outcome = match (call["status"].str(), exit) {
        (_, Some(exit)) => tools::outcome_of_exit(exit[1].parse().unwrap_or(1)),
        ("cancelled", _) if tools::outcome(true, text) == Outcome::Failed => Outcome::Cancelled,
        ("success", _) if text.starts_with("Command was ") => Outcome::Cancelled,
        (status @ ("success" | "error" | "cancelled"), _) => {
            tools::outcome(status != "success" || response["error"].is_string(), text)
        }
        _ => return,
    };
    log.result(&name, outcome, output);
    log.set_duration(&name, None);
}

/// A subagent's log lies in a folder that is named for its parent.
pub fn parent_session<'a>(header: &Json, file: &'a str) -> Option<&'a str> {
    (header["kind"] == "subagent").then(|| apex_model::path::name(apex_model::path::parent(file)))
}
