//! How a context file reaches an agent, or why it does not.

use apex_model::Agent;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "ContextCategory")]
pub enum Category {
    EntryPoint,
    Rule,
    Skill,
    Command,
    Subagent,
    Hook,
    Mcp,
    Settings,
    Plugin,
    LinkedDoc,
}

/// When a file reaches the model, most eager first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Trigger {
    /// At the start of every session.
    Always,
    /// Once the agent works in the file's folder.
    Directory,
    /// Once it touches a matching file.
    Glob,
    /// Its description is always listed, and the model may ask for the rest.
    Description,
    /// A person invokes it.
    Manual,
    /// The agent's program reads it; the model does not.
    Configuration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// Meant for agents that work in this repository.
    Own,
    /// A plugin or skill that the repository offers to others.
    Published,
    /// Test data, an example, a template or vendored code.
    Fixture,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Load {
    pub agent: Agent,
    pub trigger: Trigger,
    /// The symlink or importing file through which the agent gets there.
    pub via: Option<String>,
    /// The folder that it applies to, and that its globs start from.
    pub folder: String,
    pub globs: Vec<String>,
}

/// Why an agent that would be expected to load a file does not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// This other file is taken instead.
    ShadowedBy(String),
    /// The header's fault, as the end of a sentence.
    Header(&'static str),
    /// Its header lacks this field.
    MissingField(&'static str),
    /// What is wrong with its place or name, and where it belongs.
    Misplaced { why: &'static str, remedy: &'static str },
    /// The agent's settings leave it out, or it is past the agent's size limit.
    Excluded,
}
