//! What a fact or a problem is about.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::task::TaskId;

/// Sources meet on equal subjects, however each of them spells the thing.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    /// A file or folder, from the git root.
    Path(String),
    Task(TaskId),
    /// A command line, such as a generator that CI runs.
    Command(String),
    /// A check that can fail a change: its tool, such as `cargo clippy`, or else its command.
    Check(String),
    Symbol(String),
    /// An environment variable.
    Variable(String),
    /// A server by its usual name, such as `postgres`, or else `port 8080`.
    Service(String),
    /// A program, by the name that starts it.
    Tool(String),
    Skill(String),
}

impl Subject {
    pub fn name(&self) -> &str {
        match self {
            Self::Task(task) => &task.name,
            Self::Path(name)
            | Self::Command(name)
            | Self::Check(name)
            | Self::Symbol(name)
            | Self::Variable(name)
            | Self::Service(name)
            | Self::Tool(name)
            | Self::Skill(name) => name,
        }
    }

    /// Its name comes from outside.
    pub(crate) fn redacted(mut self) -> Self {
        let name = match &mut self {
            Self::Task(TaskId { name, .. })
            | Self::Path(name)
            | Self::Command(name)
            | Self::Check(name)
            | Self::Symbol(name)
            | Self::Variable(name)
            | Self::Service(name)
            | Self::Tool(name)
            | Self::Skill(name) => name,
        };
        *name = crate::redact::name(name);
        self
    }

    pub fn noun(&self) -> &'static str {
        match self {
            Self::Path(_) => "path",
            Self::Task(_) | Self::Command(_) => "command",
            Self::Check(_) => "check",
            Self::Symbol(_) => "symbol",
            Self::Variable(_) => "variable",
            Self::Service(_) => "service",
            Self::Tool(_) => "tool",
            Self::Skill(_) => "skill",
        }
    }

    /// What a CI job does to provide it.
    pub fn set_up_verb(&self) -> &'static str {
        match self {
            Self::Service(_) => "starts",
            Self::Tool(_) => "installs",
            Self::Variable(_) => "sets",
            _ => "first runs",
        }
    }

    /// Whether it is something that a machine must have before the commands work.
    pub fn is_set_up(&self) -> bool {
        matches!(self, Self::Variable(_) | Self::Service(_) | Self::Tool(_))
    }
}
