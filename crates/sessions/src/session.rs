//! The one event model that every harness's log is read into. Rules see nothing else of a log.

use std::cell::OnceCell;
use std::hash::{DefaultHasher, Hash, Hasher};

use apex_commands::Call;
use apex_model::Agent;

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
    pub events: Vec<Event>,
}

/// Equal for an event and its replay in a fork, a resumed session or another copy. It is never stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EventId(u64);

impl EventId {
    pub fn of(parts: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        parts.hash(&mut hasher);
        Self(hasher.finish())
    }
}

#[derive(Debug, Hash)]
pub struct Event {
    pub id: EventId,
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
    pub fn tools(&self) -> impl Iterator<Item = (&Event, &ToolUse)> {
        self.events.iter().filter_map(|event| Some((event, event.tool()?)))
    }

    pub fn runs(&self) -> impl Iterator<Item = Run<'_>> {
        self.events.iter().filter_map(Event::run)
    }
}
