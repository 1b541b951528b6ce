//! GitHub Copilot CLI: one event a line. Subagents share their parent's file.

use std::collections::BTreeMap;

use apex_model::cost::Tokens;
use apex_model::regex;

use super::json::{Json, Unused, unused};
use super::recorder::{Reader, Recorder};
use super::tools;
use crate::session::{EventId, Outcome};

/// The first halves of the event types that say nothing to a rule.
const BOOKKEEPING: &str = "session assistant system tool tool_search subagent hook skill permission user external_tool";

pub fn recognises(record: &Json) -> bool {
    let family = record["type"].str().split_once('.').map(|(family, _)| family);
    record["data"].is_object() && matches!(family, Some("session" | "user" | "assistant" | "tool"))
}

#[derive(Default)]
pub struct Copilot {
    /// By model, as the last shutdown gave them.
    used: BTreeMap<String, Tokens>,
}

impl Reader for Copilot {
    fn read(&mut self, record: &Json, log: &mut Recorder) {
        log.tick(record["timestamp"].time());
        let data = &record["data"];
        let call = data["toolCallId"].str();
        let id = log.local_id((record["id"].str(), record["timestamp"].str(), call));
        match record["type"].str() {
            "session.start" | "session.resume" => {
                log.identify(data["sessionId"].str());
                log.on_branch(data["context"]["branch"].str());
                log.enter(data["context"]["cwd"].str());
            }
            "session.context_changed" => log.enter(data["cwd"].str()),
            "user.message" if is_typed(record) => log.prompt(id, &data["content"].text()),
            "user.message" => log.prompted_otherwise(),
            "session.shutdown" => {
                for (model, metrics) in data["modelMetrics"].fields() {
                    let total = tokens(&metrics["usage"]);
                    let earlier = self.used.insert(model.to_string(), total).unwrap_or_default();
                    log.use_model(model);
                    log.total(EventId::of((id, model)), growth(earlier, total).unwrap_or(total));
                }
            }
            "abort" if data["reason"] == "autopilot_credit_limit" => {}
            "abort" => log.interrupt(id),
            "tool.execution_start" => log.call(id, call, data["toolName"].str(), &data["arguments"]),
            "tool.execution_complete" => completed(call, data, log),
            "permission.completed" => match data["result"]["kind"].str() {
                "denied-interactively-by-user" => {
                    log.result(call, Outcome::Refused, "");
                    log.feedback(call, data["result"]["feedback"].str());
                }
                kind if kind.starts_with("denied-") => log.result(call, Outcome::Denied, ""),
                _ => {}
            },
            other => log.tally.pass_over(other.split('.').next().unwrap_or(other), BOOKKEEPING),
        }
    }

    fn unused(&self) -> Unused {
        unused! { "transformedContent" "detailedContent" "reasoningOpaque" "reasoningText" "encryptedContent" }
    }
}

/// Copilot's input includes what it read from and wrote to the cache.
fn tokens(usage: &Json) -> Tokens {
    let (cache_read, cache_write) = (usage["cacheReadTokens"].amount(), usage["cacheWriteTokens"].amount());
    let input = usage["inputTokens"].amount().saturating_sub(cache_read).saturating_sub(cache_write);
    Tokens { input, output: usage["outputTokens"].amount(), cache_read, cache_write }
}

/// A resumed session goes on counting in some releases, and starts again in others. A count that fell shows the latter.
fn growth(earlier: Tokens, later: Tokens) -> Option<Tokens> {
    Some(Tokens {
        input: later.input.checked_sub(earlier.input)?,
        output: later.output.checked_sub(earlier.output)?,
        cache_read: later.cache_read.checked_sub(earlier.cache_read)?,
        cache_write: later.cache_write.checked_sub(earlier.cache_write)?,
    })
}

fn is_typed(record: &Json) -> bool {
    let data = &record["data"];
    record["agentId"].is_null()
        && !data["isAutopilotContinuation"].is_true()
        && !["skill-", "agent-"].iter().any(|origin| data["source"].str().starts_with(origin))
        && !data["content"].str().starts_with("<skill-context")
}

fn completed(call: &str, data: &Json, log: &mut Recorder) {
    let result = &data["result"];
    let text = data["error"]["message"].as_str().map_or_else(|| result["content"].text(), Into::into);
    let last_line = text.trim_end().rsplit('\n').next().unwrap_or("");
    let stated = regex!(r"^<(?:exited|shellId: \S+ completed) with exit code (-?[0-9]+)>$").captures(last_line);
    let exit = (result["contents"].items().iter().find_map(|part| part["exitCode"].integer()))
        .or_else(|| stated?[1].parse().ok());
    let outcome = match exit {
        Some(code) => tools::outcome_of_exit(code),
        None if last_line.starts_with('<') && last_line.contains("still running") => Outcome::Unknown,
        None => tools::outcome(data["success"].is_false(), &text),
    };
    log.result(call, outcome, &text);
}
