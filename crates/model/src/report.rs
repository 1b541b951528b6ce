//! One analyzer's report, as stored under `reports/`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};

use crate::availability::{Gap, Skipped};
use crate::claim::{ClaimCounts, GuideClaims};
use crate::fact::Fact;
use crate::observation::{Observation, SessionRecord};
use crate::problem::Problem;
use crate::scan::REVIEW;
use crate::sessions::Intervention;
use crate::taxonomy::Source;

/// The version of the findings, the history, the snapshot, external reports and all printed JSON.
pub const SCHEMA_VERSION: u32 = 1;
/// The version of the reports and of `scan.json`. Version 2 added facts and limits, without which a merge is wrong.
pub const REPORT_VERSION: u32 = 2;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    pub schema_version: u32,
    pub metadata: ReportMetadata,
    #[serde(flatten)]
    pub analysis: Analysis,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ReportMetadata {
    pub scan_id: String,
    /// In the merged copy of an adopted report: the scan that made the original.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin_scan_id: Option<String>,
    pub data_source: Source,
    pub analyzer: String,
    pub repository: String,
    #[schemars(with = "String")]
    pub generated_at: jiff::Timestamp,
    /// Whose agent logs these are.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub contributor: Option<String>,
    /// The agent harnesses that wrote those logs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tools: Vec<String>,
}

impl ReportMetadata {
    /// The analyzer that answers for the report. One that is put together by hand counts as its source's own.
    pub fn owner(&self) -> &str {
        let is_extra = self.analyzer.contains('/') || self.contributor.is_none() && !self.tools.is_empty();
        if is_extra || self.analyzer == REVIEW { &self.analyzer } else { self.data_source.analyzer() }
    }
}

/// What an analyzer found.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Analysis {
    pub scope: Scope,
    /// What this source proves alone.
    #[serde(rename = "insights")]
    pub problems: Vec<Problem>,
    /// What it saw, whether or not that is a problem. Rules across sources read these.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub facts: Vec<Fact>,
    /// The facts from agent logs. Rules judge them across the team's reports.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub observations: Vec<Observation>,
    /// How the guides' claims came out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub claims: Option<ClaimCounts>,
    /// The claims themselves, by guide.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub guides: Vec<GuideClaims>,
    /// The agent sessions that were read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sessions: Vec<SessionRecord>,
    /// The commits around which a merge compares the team's sessions.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub interventions: Vec<Intervention>,
    /// How much work each path saw in the window.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub activity: BTreeMap<String, Activity>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hotspots: Vec<Hotspot>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub code_map: Vec<Area>,
    /// The catalogue of context files. The merger carries it over untouched.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context_inventory: Option<Value>,
    /// The analyzer's own part of the findings. The merger carries it over untouched.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub section: Option<Value>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Scope {
    /// A figure that could not be measured is absent, never 0.
    #[serde(default)]
    pub metrics: BTreeMap<String, Number>,
    /// Why the source was read only in part.
    #[serde(default)]
    pub gaps: Vec<Gap>,
    #[serde(default)]
    pub skipped: Vec<Skipped>,
    /// The spans of time that were really read, where they can be shorter than the window.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub covered: Vec<Covered>,
}

/// The days, in UTC, for which one kind of record was read.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Covered {
    pub what: String,
    pub from: String,
    pub to: String,
}

impl std::fmt::Display for Covered {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} from {} to {}", self.what, self.from, self.to)
    }
}

impl Scope {
    pub fn measure(&mut self, metric: &str, value: usize) {
        self.metrics.insert(metric.to_owned(), value.into());
    }

    pub fn metric(&self, metric: &str) -> Option<u64> {
        self.metrics.get(metric).and_then(Number::as_u64)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Activity {
    pub commits: usize,
    pub fixes: usize,
    pub review_comments: usize,
    pub agent_reads: usize,
}

/// A source file in which the next bugs are likely.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Hotspot {
    pub path: String,
    /// From 0 to 1, where 1 is the hottest file.
    pub heat: f64,
    pub reasons: Vec<String>,
}

/// A source file, or a folder that stands for the source files in it that have no area of their own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Area {
    pub path: String,
    pub is_folder: bool,
    pub bytes: u64,
    /// That of its hottest file, from 0 to 1.
    pub heat: f64,
}

impl Analysis {
    /// Sets the two figures of the summary from the list of sessions.
    pub fn count_sessions(&mut self) {
        let with_signal = self.sessions.iter().filter(|session| session.has_frustration_signal).count();
        self.scope.measure("sessions_parsed", self.sessions.len());
        self.scope.measure("sessions_with_frustration_signals", with_signal);
    }
}
