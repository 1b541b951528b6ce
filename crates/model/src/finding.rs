//! One cause, with all of its problems and evidence.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::cost::TotalCost;
use crate::edit::Edit;
use crate::evidence::Evidence;
use crate::problem::Action;
use crate::scan::REVIEW;
use crate::score::{Confidence, EffortLevel, EffortSize, Score, Severity};
use crate::subject::Subject;
use crate::taxonomy::{Category, Source, Subcategory};
use crate::view::Basis;

pub(crate) const JUDGEMENT_LABEL: &str = "model's judgement, quotes checked";

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    /// `F-001` and up. It changes from scan to scan; the fingerprint does not.
    pub id: String,
    pub rule: String,
    /// Stable for as long as the problem stays.
    pub fingerprint: String,
    /// One for each subject that it gathers.
    pub keys: Vec<String>,
    /// What a baseline compares. Empty in findings from before they were gathered by cause.
    #[serde(default)]
    pub problems: Vec<ProblemId>,
    pub category: Category,
    pub subcategory: Subcategory,
    pub title: String,
    pub description: String,
    pub evidence: Vec<Evidence>,
    pub impact: Impact,
    pub effort: Effort,
    /// Present when agents' logs show what it took.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<TotalCost>,
    /// Impact divided by effort, to two decimals.
    pub priority_score: f64,
    pub confidence: Confidence,
    /// It is a model's judgement. apex has checked only that its quotes are at their places.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_model_judgement: bool,
    pub data_sources: Vec<Source>,
    /// The analyzers whose reports it draws on.
    pub analyzers: Vec<String>,
    pub action: SizedAction,
    /// What `apex fix` would do.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edits: Vec<Edit>,
    /// Present when the scan was given a baseline.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline_state: Option<State>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Impact {
    pub score: Score,
    pub level: Severity,
    pub reasoning: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Effort {
    pub score: Score,
    pub level: EffortLevel,
    pub reasoning: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct SizedAction {
    #[serde(flatten)]
    pub action: Action,
    pub effort_size: EffortSize,
}

impl Finding {
    /// How every format labels a finding that is a model's judgement.
    pub fn judgement_label(&self) -> Option<&'static str> {
        self.is_model_judgement.then_some(JUDGEMENT_LABEL)
    }

    /// The place to open first.
    pub fn location(&self) -> &str {
        let in_file = self.evidence.iter().find(|evidence| evidence.place().is_some());
        in_file.or(self.evidence.first()).map_or("", |evidence| &evidence.location)
    }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Accepted {
    pub rule: String,
    pub key: String,
    pub title: String,
    pub location: String,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum State {
    New,
    Changed,
    Unchanged,
}

/// One problem of a finding. It stays the same however findings are gathered.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct ProblemId {
    pub key: String,
    pub rule: String,
    /// Tells apart the problems of one rule and key, as for one dead path in two guides.
    pub group: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subject: Option<Subject>,
    pub location: String,
    /// The analyzers whose reports it draws on.
    pub analyzers: Vec<String>,
    /// Whether its rule ranks it below the few that are shown.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_past_limit: bool,
    #[serde(default)]
    pub basis: Basis,
}

impl ProblemId {
    pub fn is_model_judgement(&self) -> bool {
        self.analyzers == [REVIEW]
    }
}

/// Something true of the code that is not worth a finding. It counts toward nothing.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Mark {
    pub rule: String,
    pub key: String,
    pub title: String,
    /// The files and folders that it is about. Empty if it is about the whole repository.
    pub paths: Vec<String>,
}
