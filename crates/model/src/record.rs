//! `scan.json`, and the reports as they lie beside it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::baseline::Baseline;
use crate::report::Report;
use crate::scan::{ScanIdentity, SourceGap};
use crate::trend::Past;

/// `scan.json`: what a merge needs to know that no report can say.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ScanRecord {
    pub schema_version: u32,
    #[serde(flatten)]
    pub scan: ScanIdentity,
    /// The sources that gave no report.
    pub unavailable: Vec<SourceGap>,
    /// The analyzers that ran, and found none of their kind of evidence.
    #[serde(default)]
    pub silent: Vec<String>,
    /// The rules that the settings turn off.
    #[serde(default)]
    pub rules_disabled: Vec<String>,
    /// The scan ids of the log reports that were there, and that a scan without agent-logs kept but did not merge.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub logs_left_out: Vec<String>,
    /// What the findings are compared with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Baseline>,
    /// The scans before this one.
    #[serde(default)]
    pub past: Past,
}

#[derive(Clone, Debug)]
pub struct StoredReport {
    /// From the output folder.
    pub file: String,
    pub report: Report,
}
