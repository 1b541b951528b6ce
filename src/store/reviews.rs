//! The stored form of a model's review: one file for each person who submits one.

use apex_model::{Action, Confidence, Rating, Subcategory};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::json::Format;

pub const FOLDER: &str = "reports/review";
pub const VERSION: u32 = 1;

/// The items that `apex review submit` kept for one person. Every scan checks them anew.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Review {
    pub schema_version: u32,
    pub reviewer: String,
    pub repository: String,
    /// Of the last submission.
    #[schemars(with = "String")]
    pub submitted_at: Timestamp,
    pub items: Vec<Item>,
}

impl Format for Review {
    const NEWEST: u32 = VERSION;
}

/// One judgement, and the quotes that bear it out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Item {
    /// Without `review/`.
    pub rule: String,
    pub subcategory: Subcategory,
    pub key: String,
    pub title: String,
    pub description: String,
    pub quotes: Vec<Quote>,
    pub impact: Rating,
    pub effort: Rating,
    pub confidence: Confidence,
    pub action: Action,
}

/// A quote, with what is needed to tell later whether it has moved or gone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Quote {
    pub path: String,
    /// Where it started when it was submitted.
    pub line: usize,
    /// Verbatim, apart from white space, `…` and `[redacted]`.
    pub snippet: String,
    pub detail: String,
    /// A short hash of the line before it and the line after it.
    pub context: String,
    /// Its file had the same text elsewhere too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_repeated: bool,
    /// A file in the same folder, or of the same name, had the same text too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_copies: bool,
}
