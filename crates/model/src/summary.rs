//! The verdict and the counts at the top of the findings.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::claim::ClaimCounts;
use crate::taxonomy::Category;

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct OverallScore {
    pub level: Level,
    pub reasoning: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Blocked,
    Constrained,
    Productive,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Summary {
    pub total_findings: usize,
    pub accepted_findings: usize,
    pub by_severity: BySeverity,
    pub by_effort_size: ByEffortSize,
    pub top_categories: Vec<Category>,
    /// Of the authors in the window, those who made a commit that a finding cites, however old.
    pub commit_authors_impacted: Ratio,
    pub sessions_with_frustration_signals: Ratio,
    /// How the guides' claims came out. Absent when the guides were not read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub claims: Option<ClaimCounts>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct BySeverity {
    pub critical: usize,
    pub high: usize,
    pub medium: usize,
    pub low: usize,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ByEffortSize {
    pub pebble: usize,
    pub stone: usize,
    pub rock: usize,
    pub boulder: usize,
}

/// 0 of 0 means that its source was not read.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Ratio {
    pub value: u64,
    pub total: u64,
}
