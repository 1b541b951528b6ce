//! The one event model that every harness's log is read into. Rules see nothing else of a log.

use std::cell::OnceCell;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use apex_commands::Call;
use apex_model::Agent;
use apex_model::cost::Tokens;

/// In seconds. A longer step is mostly a wait for somebody's approval.
const LONGEST_STEP: u64 = 300;

/// A session, or a stretch of a very long one.
#[derive(Debug, Default, Hash)]
pub struct Session {
    /// Unknown until a record shows the format.
    pub agent: Option<Agent>,
    /// A subagent has its parent's.
    pub id: String,
    /// Where the agent was started.
    pub folder: Option<String>,
    /// The remote's address, where the harness records it.
    pub remote: Option<String>,
    /// The git branch on which it started.
    pub branch: Option<String>,
    pub events: Vec<Event>,
    pub replies: Vec<Reply>,
}

/// One answer of the model, with what it used.
#[derive(Debug, Hash)]
pub struct Reply {
    pub id: EventId,
    /// In seconds since 1970.
    pub time: i64,
    /// Empty where the log does not say.
    pub model: Arc<str>,
    pub tokens: Tokens,
    /// How many tool calls it made.
    pub calls: u64,
}

/// Equal for an event and its replay in a fork, a resumed session or another copy. It is never stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EventId(u64);

impl EventId {
    pub fn of(parts: impl Hash) -> Self {
        Self(foldhash::quality::FixedState::default().hash_one(parts))
    }
}

#[derive(Debug, Hash)]
pub struct Event {
    pub id: EventId,
    /// Its place in [`Session::events`].
    pub position: usize,
    /// Its line in the log; 0 in a store that has no lines.
    pub line: usize,
    /// In seconds since 1970.
    pub time: i64,
    pub kind: Kind,
}

#[derive(Debug, Hash)]
pub enum Kind {
    /// What a person typed.
    Prompt(String),
    /// A person stopped the agent.
    Interrupt,
    Tool(ToolUse),
}

#[derive(Debug, Default, Hash)]
pub struct ToolUse {
    pub action: Action,
    /// Where it ran, when that is not where the agent was started.
    pub folder: Option<String>,
    pub outcome: Outcome,
    /// The start and end of a command's output.
    pub output: String,
    /// The size of the whole output, before the harness cut it.
    pub output_bytes: u64,
    /// From the call to its result, which includes any wait for approval.
    pub seconds: Option<u64>,
    /// The agent asked to run it outside its sandbox.
    pub is_escalated: bool,
    /// The reply that made the call, by its place in [`Session::replies`].
    pub reply: Option<usize>,
}

#[derive(Debug, Default, Hash)]
pub enum Action {
    Run(Script),
    Read(String),
    /// Lists or searches a path.
    Search(String),
    Edit(Vec<String>),
    Skill(String),
    #[default]
    Other,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// As the harness tells it: a pipe may still hide a failure.
    Succeeded,
    Failed,
    /// The path or skill does not exist.
    NotFound,
    /// A person said no.
    Refused,
    /// A permission rule said no.
    Denied,
    /// It was stopped, or never started.
    Cancelled,
    #[default]
    Unknown,
}

/// Shell text. Parsing is the costly part of reading a log, so it waits until a rule asks.
#[derive(Debug)]
pub struct Script {
    pub text: String,
    calls: OnceCell<Vec<Call>>,
}

impl Hash for Script {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}

impl Script {
    pub fn new(text: String) -> Self {
        Self { text, calls: OnceCell::new() }
    }

    pub fn calls(&self) -> &[Call] {
        self.calls.get_or_init(|| apex_commands::calls(&self.text))
    }
}

/// A shell command, with the event that it is part of.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub event: &'a Event,
    pub tool: &'a ToolUse,
    pub script: &'a Script,
}

impl Run<'_> {
    pub fn was_started(&self) -> bool {
        !matches!(self.tool.outcome, Outcome::Refused | Outcome::Denied | Outcome::Cancelled)
    }
}

impl ToolUse {
    /// The files that it wrote, as it names them.
    pub fn edited(&self) -> &[String] {
        if let Action::Edit(files) = &self.action { files } else { &[] }
    }
}

impl Event {
    pub fn tool(&self) -> Option<&ToolUse> {
        if let Kind::Tool(tool) = &self.kind { Some(tool) } else { None }
    }

    pub fn run(&self) -> Option<Run<'_>> {
        let tool = self.tool()?;
        if let Action::Run(script) = &tool.action { Some(Run { event: self, tool, script }) } else { None }
    }
}

impl Session {
    /// The seconds from an event to the agent's next one. A wait for a person's next prompt does not count.
    pub fn seconds_after(&self, event: &Event) -> u64 {
        let next = self.events.get(event.position + 1).filter(|next| next.tool().is_some());
        let gap = next.and_then(|next| u64::try_from(next.time - event.time).ok());
        gap.or_else(|| event.tool()?.seconds).unwrap_or(0).min(LONGEST_STEP)
    }

    pub fn tools(&self) -> impl Iterator<Item = (&Event, &ToolUse)> {
        self.events.iter().filter_map(|event| Some((event, event.tool()?)))
    }

    pub fn runs(&self) -> impl Iterator<Item = Run<'_>> {
        self.events.iter().filter_map(Event::run)
    }
}
