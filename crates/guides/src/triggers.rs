//! Each agent's own rules for whether, and when, a file in one of its places loads.

use apex_model::Agent;

use crate::front_matter::FrontMatter;
use crate::load::{Obstacle, Trigger};

#[derive(Clone, Copy, Debug)]
pub enum Decide {
    /// Always at the root, and by directory below it.
    Entry,
    Manual,
    Listed,
    Configuration,
    /// Like `Entry`, unless this header field holds globs.
    ByGlobs(&'static str),
    CursorRule,
    CopilotRule,
    WindsurfRule,
    KiroRule,
    ContinueRule,
    SkillHeader,
    ClaudeSubagent,
    CopilotSubagent,
    Never {
        why: &'static str,
        remedy: &'static str,
    },
}

/// The trigger, and the globs that gate it.
pub type Decision = Result<(Trigger, Vec<String>), Obstacle>;

const NO_HEADER: Obstacle = Obstacle::Header("it does not open with a header between two `---` lines");
const NOT_YAML: Obstacle = Obstacle::Header("its header is not valid YAML");
const NO_DESCRIPTION: Obstacle = Obstacle::MissingField("description");
const NO_NAME: Obstacle = Obstacle::MissingField("name");

impl Decide {
    pub fn decide(self, agent: Agent, front: &FrontMatter, is_at_root: bool) -> Decision {
        let plain = |trigger| Ok((trigger, Vec::new()));
        let eager = if is_at_root { Trigger::Always } else { Trigger::Directory };
        let on_request = if front.has("description") { Trigger::Description } else { Trigger::Manual };
        let globs_or = |field: &str, otherwise| match front.globs(field) {
            globs if globs.is_empty() => plain(otherwise),
            globs if agent == Agent::Copilot && globs.iter().any(|glob| glob == "**") => plain(eager),
            globs => Ok((Trigger::Glob, globs)),
        };
        match self {
            Self::Entry => plain(eager),
            Self::Manual => plain(Trigger::Manual),
            Self::Listed => plain(Trigger::Description),
            Self::Configuration => plain(Trigger::Configuration),
            Self::ByGlobs(field) => globs_or(field, eager),
            Self::CursorRule if !front.is_present => Err(NO_HEADER),
            Self::CursorRule | Self::ContinueRule if front.is_on("alwaysApply") => plain(eager),
            Self::CursorRule => globs_or("globs", on_request),
            Self::ContinueRule => globs_or("globs", if front.has("alwaysApply") { on_request } else { eager }),
            Self::CopilotRule => globs_or("applyTo", on_request),
            Self::WindsurfRule => match front.text("trigger") {
                Some("always_on") => plain(eager),
                Some("glob") => globs_or("globs", Trigger::Manual),
                Some("model_decision") => plain(Trigger::Description),
                _ => plain(Trigger::Manual),
            },
            Self::KiroRule => match front.text("inclusion") {
                Some("fileMatch") => globs_or("fileMatchPattern", Trigger::Manual),
                Some("auto") => plain(Trigger::Description),
                Some("manual") => plain(Trigger::Manual),
                _ => plain(eager),
            },
            Self::SkillHeader => skill(agent, front).map(|trigger| (trigger, front.globs("paths"))),
            Self::ClaudeSubagent => claude_subagent(front).and_then(plain),
            Self::CopilotSubagent if !front.has("description") => {
                Err(if front.is_present { NO_DESCRIPTION } else { NO_HEADER })
            }
            Self::CopilotSubagent => plain(Trigger::Description),
            Self::Never { why, remedy } => Err(Obstacle::Misplaced { why, remedy }),
        }
    }
}

fn skill(agent: Agent, front: &FrontMatter) -> Result<Trigger, Obstacle> {
    let is_strict = matches!(agent, Agent::Codex | Agent::GeminiCli);
    match agent {
        _ if is_strict && !front.is_present => Err(NO_HEADER),
        Agent::Codex if !front.is_valid => Err(NOT_YAML),
        _ if is_strict && !front.has("description") => Err(NO_DESCRIPTION),
        Agent::Codex if front.text("name").is_some_and(|name| name.chars().count() > 64) => {
            Err(Obstacle::Header("its `name` is longer than 64 characters"))
        }
        Agent::GeminiCli if !front.has("name") => Err(NO_NAME),
        // It can still be called by name, but has no description to be matched by.
        Agent::ClaudeCode if front.is_present && !front.is_valid => Ok(Trigger::Manual),
        _ if !is_strict && front.is_on("disable-model-invocation") => Ok(Trigger::Manual),
        _ => Ok(Trigger::Description),
    }
}

fn claude_subagent(front: &FrontMatter) -> Result<Trigger, Obstacle> {
    match front.text("name") {
        _ if !front.is_present => Err(NO_HEADER),
        _ if !front.is_valid => Err(NOT_YAML),
        None => Err(NO_NAME),
        Some(name) if name.contains(':') || name.starts_with('-') => {
            Err(Obstacle::Header("its `name` has a `:` or starts with `-`"))
        }
        Some(_) if !front.has("description") => Err(NO_DESCRIPTION),
        Some(_) => Ok(Trigger::Description),
    }
}
