//! Cursor's agent transcripts. They have no ids, no folder, and as a rule no tool results.

use apex_model::{path, regex, time};

use super::json::Json;
use super::recorder::{Reader, Recorder};

pub fn recognises(record: &Json) -> bool {
    (record["role"].is_string() && record["message"].get("content").is_some() && record["type"].is_null())
        || record["type"] == "turn_ended"
}

pub struct Cursor {
    /// The log's own name, which tells a subagent's lines from its parent's.
    file: String,
    is_subagent: bool,
}

impl Cursor {
    pub fn new(file: &str, log: &mut Recorder) -> Self {
        let parent = parent_session(file);
        // In a checkpoint every transcript has the same name.
        log.identify(parent.unwrap_or(if path::stem(file) == "full" { file } else { path::stem(file) }));
        Self { file: path::name(file).to_owned(), is_subagent: parent.is_some() }
    }
}

impl Reader for Cursor {
    fn read(&mut self, record: &Json, log: &mut Recorder) {
        let content = &record["message"]["content"];
        let id = |log: &Recorder, block: usize| log.local_id((&self.file, log.line, block));
        for (block, position) in content.items().iter().zip(1..) {
            match block["type"].str() {
                "tool_use" | "tool_call" => {
                    log.call(id(log, position), block["id"].str(), block["name"].str(), &block["input"]);
                }
                "tool_result" => {
                    log.flagged_result(block["tool_use_id"].str(), block["is_error"].is_true(), &block["content"]);
                }
                _ => {}
            }
        }
        match record["role"].str() {
            "user" if !self.is_subagent => {
                let text = content.text();
                log.tick(stated_day(&text));
                let query = regex!(r"(?s)<user_query>(.*?)</user_query>").captures(&text);
                let typed = query.map(|found| found.extract::<1>().1[0]).or((!text.starts_with('<')).then_some(&*text));
                log.prompt(id(log, 0), &typed.unwrap_or("").replace("[REDACTED]", ""));
            }
            "user" => log.prompted_otherwise(),
            "assistant" | "tool" => {}
            _ if record["error"].str().starts_with("User aborted") => log.interrupt(id(log, 0)),
            _ => log.tally.pass_over(record["type"].str(), "turn_ended"),
        }
    }
}

/// The day in `<timestamp>Monday, Mar 3, 2025, 9:00 AM (UTC+1)</timestamp>`.
fn stated_day(text: &str) -> Option<i64> {
    let found = regex!(r"<timestamp>(?:[A-Za-z]+, )?([A-Z][a-z]{2})[a-z]* ([0-9]{1,2}), ([0-9]{4})").captures(text)?;
    let day = jiff::civil::Date::strptime("%b %d %Y", format!("{} {} {}", &found[1], &found[2], &found[3])).ok()?;
    time::parse_instant(&day.to_string()).ok().map(|start| start.as_second())
}

/// The session that a log at `<session>/subagents/<name>` belongs to.
fn parent_session(file: &str) -> Option<&str> {
    file.rsplit_once("/subagents/").map(|(parent, _)| path::name(parent))
}
