//! What could not be read, and why. It is "not checked": never 0, fixed or fine.

use std::panic::{AssertUnwindSafe, catch_unwind};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Why a source is missing or partial.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Gap {
    pub reason: Reason,
    pub detail: String,
}

impl Gap {
    pub fn new(reason: Reason, detail: impl Into<String>) -> Self {
        Self { reason, detail: detail.into() }
    }
}

/// Stable codes. Later versions may add to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Crashed,
    InvalidReport,
    NotRun,
    NotSupported,
    NoGit,
    NoCommits,
    ShallowClone,
    PartialClone,
    MissingObjects,
    NoLogs,
    Offline,
    NoRemote,
    NoToken,
    BadToken,
    NoPermission,
    NotFound,
    RateLimited,
    RequestBudget,
    Timeout,
    ServerError,
    ProtocolError,
    Expired,
    Unreadable,
    Binary,
    TooLarge,
    TooDeep,
    Minified,
    SyntaxError,
    NonUtf8Name,
    Submodule,
    BrokenLink,
    OutsideLink,
    MissingFile,
    NoFiles,
    Excluded,
}

impl Reason {
    /// In a few words, such as "too large".
    pub fn label(self) -> String {
        match self {
            // The grammars do not know every valid file, so this blames none.
            Self::SyntaxError => "not parsed".to_owned(),
            reason => crate::words::slug(reason).replace('_', " "),
        }
    }
}

/// A file that was left out.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Skipped {
    pub path: String,
    pub reason: Reason,
}

/// A value, or the reason why it could not be had.
pub type Availability<T> = Result<T, Gap>;

/// Runs `work`, and turns a panic into a gap so that the rest of the scan goes on.
pub fn isolated<T>(work: impl FnOnce() -> Availability<T>) -> Availability<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        // The panic's message may quote the repository, secrets included, so it stays out of the report.
        Err(Gap::new(Reason::Crashed, "apex hit a bug of its own here; please report it"))
    })
}
