//! The record that each scan leaves, and the trend that records make. The doc comments become their JSON Schema.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::baseline::Baseline;
use crate::score::Severity;
use crate::summary::{BySeverity, Level};

/// A file in `history/`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Record {
    pub schema_version: u32,
    #[serde(flatten)]
    pub point: Point,
    /// What the next scan is compared with.
    pub baseline: Baseline,
}

/// One scan in a trend.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Point {
    pub scan_id: String,
    #[schemars(with = "String")]
    pub generated_at: Timestamp,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// The subfolder that was scanned. Each has a trend of its own.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub folder: String,
    /// Absent when no source at all was read.
    pub level: Option<Level>,
    pub total_findings: usize,
    pub by_severity: BySeverity,
    /// Absent for a first scan.
    pub since_previous: Option<Step>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Step {
    pub new: Vec<Headline>,
    pub fixed: Vec<Headline>,
    /// How many earlier findings are missing from the total because their source was not read.
    pub unchecked: usize,
    /// How many earlier findings have been accepted, in whole or in part.
    #[serde(default)]
    pub accepted: usize,
    /// As in a comparison with a baseline.
    pub inputs_changed: Option<Vec<String>>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Headline {
    pub fingerprint: String,
    pub rule: String,
    pub title: String,
    pub level: Severity,
}

/// What a scan knows of those before it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Past {
    /// Oldest first.
    pub points: Vec<Point>,
    /// The findings of the last of them.
    pub previous: Option<Baseline>,
}
