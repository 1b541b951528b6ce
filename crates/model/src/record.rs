//! `scan.json`, and the reports as they lie beside it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::acceptance::Acceptances;
use crate::baseline::Baseline;
use crate::cost::Prices;
use crate::report::{REPORT_VERSION, Report};
use crate::scan::{ScanIdentity, SourceGap};
use crate::score::Score;
use crate::trend::Past;
use crate::view::View;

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
    /// Whether the user's settings let a model's judgement fail a gate.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub review_gates: bool,
    /// The impact that the settings give a rule, for the rules that run in a merge.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub rule_impacts: BTreeMap<String, Score>,
    /// Likewise the acceptances: those of the settings, and the comments in the files that facts cite.
    #[serde(default)]
    pub acceptances: Acceptances,
    /// The prices in the user's settings.
    #[serde(default, skip_serializing_if = "Prices::is_empty")]
    pub prices: Prices,
    /// The scan ids of the log reports that were there, and that a scan without agent-logs kept but did not merge.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub logs_left_out: Vec<String>,
    /// What was read of the files and the history. The merge adds the rest.
    #[serde(default)]
    pub view: View,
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

impl ScanRecord {
    /// The record of a scan of which nothing else is known.
    pub fn new(scan: ScanIdentity) -> Self {
        Self {
            schema_version: REPORT_VERSION,
            scan,
            unavailable: Vec::new(),
            silent: Vec::new(),
            rules_disabled: Vec::new(),
            review_gates: false,
            rule_impacts: BTreeMap::new(),
            acceptances: Acceptances::default(),
            prices: Prices::default(),
            logs_left_out: Vec::new(),
            view: View::default(),
            baseline: None,
            past: Past::default(),
        }
    }
}
