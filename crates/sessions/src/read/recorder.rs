//! Collects what a reader finds: pairs results with their calls, and hands long sessions on in stretches.

use std::sync::Arc;

use apex_model::Agent;
use apex_model::cost::Tokens;
use foldhash::HashMap;

use super::json::{Json, Unused};
use super::tally::Tally;
use super::tools;
use crate::session::{Action, Event, EventId, Kind, Outcome, Reply, Session, ToolUse};

/// With the limits below, a stretch takes about 10 MB at most, however long the log is.
const STRETCH: usize = 1000;
/// Errors stand at the start or the end of an output.
const OUTPUT_END: usize = 3000;
/// A verdict comes first; what follows is usually pasted.
const LONGEST_PROMPT: usize = 2000;

/// Receives the sessions of a log.
pub trait Sink {
    /// Asked as soon as a session's folder is known. A session that is not wanted is read no further.
    fn wants(&self, session: &Session) -> bool;
    fn take(&mut self, session: &Session);
}

pub struct Recorder<'a> {
    pub session: Session,
    pub tally: Tally,
    /// The line being read.
    pub line: usize,
    sink: &'a mut dyn Sink,
    /// The latest time that the log gave, and the one to use until it gives any.
    clock: Option<i64>,
    fallback_time: i64,
    folder: Option<String>,
    is_unwanted: bool,
    /// The events of this stretch, by their id and by the name that their result will use.
    by_id: HashMap<EventId, usize>,
    by_call: HashMap<String, usize>,
    by_reply: HashMap<EventId, usize>,
    /// The first event that no reply has been charged with.
    uncharged: usize,
    model: Arc<str>,
    has_calls: bool,
    has_prompt: bool,
}

impl<'a> Recorder<'a> {
    pub fn new(sink: &'a mut dyn Sink, fallback_time: i64) -> Self {
        Self {
            session: Session::default(),
            tally: Tally::default(),
            line: 0,
            sink,
            clock: None,
            fallback_time,
            folder: None,
            is_unwanted: false,
            by_id: HashMap::default(),
            by_call: HashMap::default(),
            by_reply: HashMap::default(),
            uncharged: 0,
            model: Arc::default(),
            has_calls: false,
            has_prompt: false,
        }
    }

    /// Ends the session so far, and starts the next one of a store that holds many.
    pub fn begin(&mut self, agent: Agent, id: &str) {
        self.end_session();
        self.session = Session { agent: Some(agent), id: id.to_owned(), ..Session::default() };
        (self.clock, self.folder, self.is_unwanted) = (None, None, false);
    }

    /// The first id that a log gives is its session's.
    pub fn identify(&mut self, id: &str) {
        if self.session.id.is_empty() {
            id.clone_into(&mut self.session.id);
        }
    }

    /// The first branch that a log gives is its session's. Call it before [`Self::enter`].
    pub fn on_branch(&mut self, branch: &str) {
        if self.session.branch.is_none() && !branch.is_empty() {
            self.session.branch = Some(branch.to_owned());
        }
    }

    pub fn use_model(&mut self, model: &str) {
        if !model.is_empty() && *self.model != *model {
            self.model = model.into();
        }
    }

    /// The reply that made the calls since the last one. Of several records of one reply, the fullest counts.
    pub fn reply(&mut self, id: EventId, tokens: Tokens) {
        if tokens == Tokens::default() {
            return;
        }
        // An event may have been given the same id.
        let id = EventId::of(("reply", id));
        let Session { replies, events, .. } = &mut self.session;
        let at = *self.by_reply.entry(id).or_insert(replies.len());
        if at == replies.len() {
            let time = self.clock.unwrap_or(self.fallback_time);
            replies.push(Reply { id, time, model: self.model.clone(), tokens, calls: 0 });
        } else if tokens.output > replies[at].tokens.output {
            replies[at].tokens = tokens;
        }
        for event in &mut events[self.uncharged..] {
            if let Kind::Tool(tool) = &mut event.kind {
                tool.reply = Some(at);
                replies[at].calls += 1;
            }
        }
        self.uncharged = events.len();
    }

    /// Tokens that the log gives only as a sum, and that belong to no one call.
    pub fn total(&mut self, id: EventId, tokens: Tokens) {
        self.uncharged = self.session.events.len();
        self.reply(id, tokens);
    }

    /// The session got its task from something other than typed words: a parent agent, a script or a command.
    pub fn prompted_otherwise(&mut self) {
        self.has_prompt = true;
    }

    pub fn enter(&mut self, folder: &str) {
        if folder.is_empty() {
            return;
        }
        if self.session.folder.is_none() {
            self.session.folder = Some(folder.to_owned());
            self.is_unwanted = !self.sink.wants(&self.session);
        }
        self.folder = (self.session.folder.as_deref() != Some(folder)).then(|| folder.to_owned());
    }

    pub fn is_unwanted(&self) -> bool {
        self.is_unwanted
    }

    pub fn tick(&mut self, time: Option<i64>) {
        self.clock = time.or(self.clock);
    }

    /// The id of an event that is never replayed in another session.
    pub fn local_id(&self, name: impl std::hash::Hash) -> EventId {
        EventId::of((&self.session.id, name))
    }

    pub fn prompt(&mut self, id: EventId, text: &str) {
        let text = text.trim();
        if !text.is_empty() {
            self.has_prompt = true;
            self.push(id, Kind::Prompt(text[..text.floor_char_boundary(LONGEST_PROMPT)].to_owned()));
        }
    }

    pub fn interrupt(&mut self, id: EventId) {
        self.push(id, Kind::Interrupt);
    }

    /// `call` is the name by which the result will refer to it.
    pub fn call(&mut self, id: EventId, call: &str, tool: &str, input: &Json) {
        let at = self.push(id, Kind::Tool(self.describe(tool, input)));
        self.by_call.insert(call.to_owned(), at);
        self.has_calls = true;
    }

    /// A later record says more exactly what a call did.
    pub fn correct_call(&mut self, call: &str, tool: &str, input: &Json) {
        let described = self.describe(tool, input);
        if let Some(tool) = self.tool(call) {
            *tool = ToolUse { reply: tool.reply, is_escalated: tool.is_escalated, ..described };
        }
    }

    fn describe(&self, tool: &str, input: &Json) -> ToolUse {
        let mut tool = tools::describe(tool, input);
        tool.folder = match (tool.folder, &self.folder) {
            (Some(own), Some(base)) if !crate::checkout::is_absolute(&own) => Some(format!("{base}/{own}")),
            (own, base) => own.or_else(|| base.clone()),
        };
        tool
    }

    /// Output of a command that is still running.
    pub fn progress(&mut self, call: &str, output: &str) {
        let Some(tool) = self.tool(call) else { return };
        match tool.action {
            _ if tool.outcome != Outcome::Unknown => {}
            Action::Run(_) => {
                tool.output_bytes = tool.output_bytes.saturating_add(tools::full_size(output));
                let earlier = std::mem::take(&mut tool.output);
                tool.output = if earlier.is_empty() { ends(output) } else { ends(&(earlier + &ends(output))) };
            }
            _ => tool.output_bytes = output.len() as u64,
        }
    }

    /// Of two results for one call, the first counts.
    pub fn result(&mut self, call: &str, outcome: Outcome, output: &str) {
        self.progress(call, output);
        let Some(event) = self.by_call.get(call).map(|&at| &mut self.session.events[at]) else { return };
        let Kind::Tool(tool) = &mut event.kind else { return };
        if tool.outcome == Outcome::Unknown {
            tool.outcome = outcome;
            let has_ended = matches!(outcome, Outcome::Succeeded | Outcome::Failed);
            tool.seconds = self.clock.filter(|_| has_ended).and_then(|now| u64::try_from(now - event.time).ok());
        }
        if outcome == Outcome::Refused {
            self.feedback(call, tools::feedback(output).unwrap_or(""));
        }
    }

    /// What a person typed when refusing a call.
    pub fn feedback(&mut self, call: &str, text: &str) {
        if let Some(&at) = self.by_call.get(call) {
            self.prompt(EventId::of((self.session.events[at].id, "feedback")), text);
        }
    }

    /// A result that the harness flags as an error, or does not.
    pub fn flagged_result(&mut self, call: &str, is_error: bool, output: &Json) {
        let output = output.text();
        self.result(call, tools::outcome(is_error, &output), &output);
    }

    /// Forgets the pieces of a running command's output, because the whole of it follows.
    pub fn replace_output(&mut self, call: &str) {
        if let Some(tool) = self.tool(call).filter(|tool| tool.outcome == Outcome::Unknown) {
            (tool.output, tool.output_bytes) = (String::new(), 0);
        }
    }

    /// For a harness that measures a call itself, or that stamps a call and its result with one time.
    pub fn set_duration(&mut self, call: &str, seconds: Option<u64>) {
        if let Some(tool) = self.tool(call) {
            tool.seconds = seconds;
        }
    }

    fn tool(&mut self, call: &str) -> Option<&mut ToolUse> {
        if let Kind::Tool(tool) = &mut self.session.events[*self.by_call.get(call)?].kind { Some(tool) } else { None }
    }

    pub fn finish(mut self) -> Tally {
        self.end_session();
        self.tally
    }

    fn end_session(&mut self) {
        self.flush();
        self.tally.lacks_prompts |= self.has_calls && !self.has_prompt && !self.is_unwanted;
        (self.has_calls, self.has_prompt) = (false, false);
    }

    fn push(&mut self, id: EventId, kind: Kind) -> usize {
        if let Some(&at) = self.by_id.get(&id) {
            return at;
        }
        if self.session.events.len() >= STRETCH {
            self.flush();
        }
        let at = self.session.events.len();
        let time = self.clock.unwrap_or(self.fallback_time);
        self.session.events.push(Event { id, position: at, line: self.line, time, kind });
        self.by_id.insert(id, at);
        at
    }

    fn flush(&mut self) {
        if !self.is_unwanted && !self.session.events.is_empty() {
            self.sink.take(&self.session);
        }
        self.session.events.clear();
        self.by_id.clear();
        self.by_call.clear();
        self.session.replies.clear();
        self.by_reply.clear();
        self.uncharged = 0;
    }
}

fn ends(output: &str) -> String {
    if output.len() <= 2 * OUTPUT_END {
        return output.to_owned();
    }
    // Whole lines only: half a credential would no longer be recognised as one.
    let head = &output[..output.floor_char_boundary(OUTPUT_END)];
    let tail = &output[output.ceil_char_boundary(output.len() - OUTPUT_END)..];
    format!("{}\n{}", head.rsplit_once('\n').map_or("", |cut| cut.0), tail.split_once('\n').map_or("", |cut| cut.1))
}

/// One harness's records, turned into events.
pub trait Reader {
    fn read(&mut self, record: &Json, log: &mut Recorder);

    /// Whether a glance shows that a record says nothing to the reader. It is not parsed at all.
    fn is_idle(&self, _record: &[u8]) -> bool {
        false
    }

    /// The fields of this format that the reader never looks at, at any depth. They are not decoded.
    fn unused(&self) -> Unused {
        |_| false
    }
}
