//! What the team's sessions cost, and how they differed after a change to a guide, hook, skill or task.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::agent::Agent;
use crate::cost::{Tokens, TotalCost};

/// What one session did and spent. It holds names from the repository and keys of observations, and no quote.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Usage {
    #[schemars(with = "String")]
    pub started: Timestamp,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<Agent>,
    /// Without the waits for a person.
    pub seconds: u64,
    pub tool_calls: u64,
    pub failed_calls: u64,
    pub stopped_calls: u64,
    /// By model.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub tokens: BTreeMap<String, Tokens>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub edited_code: bool,
    /// The repository's tasks and the well-known checking tools that it ran.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub ran: BTreeSet<String>,
    /// Those of them that failed at least once.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub failed: BTreeSet<String>,
    /// The keys of the errors that it met, including those that have been fixed since.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub met: BTreeSet<String>,
    /// Sorted by path.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reads: Vec<FileReads>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct FileReads {
    pub path: String,
    pub reads: u64,
    pub bytes: u64,
}

/// A commit that changed a guide, hook, skill or task, and one thing that it was about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Intervention {
    #[schemars(with = "String")]
    pub time: Timestamp,
    pub commit: String,
    /// The commit's subject line.
    pub title: String,
    pub about: Measure,
    /// The file that it changed.
    pub path: String,
}

/// Something that a session does or does not do.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Measure {
    /// Of the sessions that edited code, those that ran the command.
    Ran { command: String },
    /// Of the sessions that ran the command, those in which it failed.
    Failed {
        command: String,
        /// Whether it is quick enough for a hook: a linter, a formatter or a type checker.
        is_static: bool,
    },
    /// Of all sessions, those in which a person reported that this kind of check fails.
    Reported { check: String },
    /// Of all sessions, those that met the error with this key.
    Met { key: String },
    /// Of all sessions, those that read the file.
    Read { path: String },
}

/// What `apex sessions` prints, and the `sessions` of the findings.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Overview {
    pub totals: Totals,
    /// Oldest first. A session counts in the week in which it started, and weeks without one are left out.
    pub weeks: Vec<Week>,
    /// The findings from logs, those that took the most time first.
    pub causes: Vec<CostlyCause>,
    pub most_read: Vec<MostRead>,
    /// Newest first. They say what was seen, and prove no cause.
    pub changes: Vec<Comparison>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Totals {
    pub sessions: u64,
    /// Those of them from older reports, which count toward no other figure.
    pub sessions_without_usage: u64,
    pub tool_calls: u64,
    /// Those that ended in an error.
    pub failed_calls: u64,
    /// The failed calls that a person or a rule refused, or that were cancelled.
    pub stopped_calls: u64,
    pub minutes: u64,
    pub tokens: Tokens,
    /// For the models that the user's settings give a price.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dollars: Option<f64>,
    /// The tokens of each model.
    pub models: BTreeMap<String, Tokens>,
    /// The models that `dollars` leaves out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unpriced_models: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Week {
    /// Its Monday, in UTC.
    pub week: String,
    #[serde(flatten)]
    pub totals: Totals,
    pub failed_per_100_calls: f64,
    /// Without those read from the cache.
    pub tokens_per_session: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CostlyCause {
    /// That of its finding.
    pub fingerprint: String,
    pub rule: String,
    pub title: String,
    pub action: String,
    pub cost: TotalCost,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MostRead {
    pub sessions: u64,
    #[serde(flatten)]
    pub file: FileReads,
}

/// The sessions before and after one commit, on one measure.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Comparison {
    #[serde(flatten)]
    pub change: Intervention,
    /// What was counted, in words.
    pub measure: String,
    pub before: Share,
    pub after: Share,
    pub verdict: Verdict,
    /// Of Fisher's exact test, two-sided, after Holm's correction. Absent with too few sessions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub p_value: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub advice: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Share {
    /// The sessions that did it.
    pub count: u64,
    /// The sessions that could have.
    pub sessions: u64,
}

impl Share {
    pub fn rate(self) -> f64 {
        self.count as f64 / self.sessions.max(1) as f64
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Rose,
    Fell,
    NoClearChange,
    TooFew,
}

/// The JSON of `apex sessions`.
#[derive(Debug, Serialize, JsonSchema)]
pub struct SessionsOutput {
    pub schema_version: u32,
    #[serde(flatten)]
    pub overview: Overview,
}
