//! The facts in one person's logs, before any threshold.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::cost::Cost;
use crate::evidence::Evidence;
use crate::score::Score;
use crate::sessions::Usage;
use crate::subject::Subject;

/// One subject of one rule, and the sessions that met it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Observation {
    pub rule: String,
    /// `kind:subject`, as in a problem.
    pub key: String,
    /// What the sessions needed and did not get. It joins them to what other sources say about that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subject: Option<Subject>,
    /// At most one for each session.
    pub sightings: Vec<Sighting>,
    /// What the scan that checked it found. The next scan works it out anew.
    #[serde(default, rename = "standing")]
    pub review: Review,
}

/// What the repository and its settings say about an observation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Review {
    /// The instruction line or task that is involved.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<Evidence>,
    /// The file in which a new instruction belongs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guide: Option<String>,
    /// The existing path that agents most likely wanted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub likely_path: Option<String>,
    /// The repository's own command for the job.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// The agent's settings file in which a hook belongs, if it has hooks that apex can write.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settings: Option<String>,
    /// When the repository last acted on it. It is reported only if a session met it after that.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub addressed_at: Option<Timestamp>,
    /// The impact that the settings give its rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub impact: Option<Score>,
    /// The reason that the repository gives for living with it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accepted: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Sighting {
    pub session: String,
    /// The last time that the session met it.
    #[schemars(with = "String")]
    pub time: Timestamp,
    /// The log, and the line in it.
    pub location: String,
    /// A short, redacted quote.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub snippet: Option<String>,
    /// The command that worked afterwards, redacted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remedy: Option<String>,
    /// For a rule that measures, one figure for each time: seconds, bytes of output, or signs of frustration.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub measures: Vec<u64>,
    /// What the session spent on it, from each failure to its recovery.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<Box<Cost>>,
}

/// Listed so that a session in two people's reports is counted once.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct SessionRecord {
    pub id: String,
    /// Of its last event.
    #[schemars(with = "String")]
    pub time: Timestamp,
    /// Whether a person corrected the agent or lost patience.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_frustration_signal: bool,
    /// Absent in older reports.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
}
