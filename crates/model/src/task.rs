//! The identity of a task.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A task, whether or not it is declared. `make lint` and `npm run lint` are two; `npm` and `pnpm` run the same one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct TaskId {
    pub runner: Runner,
    /// The folder of the manifest that the runner reads.
    pub folder: String,
    pub name: String,
}

/// A program that runs a repository's tasks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Runner {
    Make,
    Just,
    Task,
    Mise,
    Node,
    Deno,
    Composer,
    Rake,
    Tox,
    Nox,
    Python,
    Cargo,
    Gradle,
    Maven,
    PreCommit,
}

impl Runner {
    /// What stands before a task's name on the command line.
    pub fn prefix(self) -> &'static str {
        match self {
            Self::Make => "make",
            Self::Just => "just",
            Self::Task => "task",
            Self::Mise => "mise run",
            Self::Node => "npm run",
            Self::Deno => "deno task",
            Self::Composer => "composer run",
            Self::Rake => "bundle exec rake",
            Self::Tox => "tox -e",
            Self::Nox => "nox -s",
            Self::Python => "uv run",
            Self::Cargo => "cargo",
            Self::Gradle => "./gradlew",
            Self::Maven => "mvn -P",
            Self::PreCommit => "pre-commit run",
        }
    }

    /// What its users call a task.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Make => "make target",
            Self::Just => "just recipe",
            Self::Task => "Taskfile task",
            Self::Mise => "mise task",
            Self::Node => "package script",
            _ => "task",
        }
    }
}
