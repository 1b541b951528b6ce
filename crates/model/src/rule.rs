//! A rule: its manual page, and a function from facts to insights.

use crate::insight::{Action, Insight, Stance};
use crate::score::{Confidence, Rating, Score};
use crate::taxonomy::Subcategory;

/// Written once, for `apex rules` and the manual.
#[derive(Debug)]
pub struct RuleInfo {
    pub id: &'static str,
    pub subcategory: Subcategory,
    /// When it fires, in one line.
    pub summary: &'static str,
    /// What it costs an agent.
    pub why: &'static str,
    /// The title of a typical finding.
    pub example: &'static str,
}

/// What a rule's file needs, in one import.
pub mod prelude {
    pub use super::RuleInfo;
    pub use crate::words::{code, code_list, count, percent};
    pub use crate::{ActionType, Confidence, Edit, Evidence, Insight, Subcategory};
    pub use crate::{path, regex};
}

impl RuleInfo {
    /// Starts an insight that is a finding of its own, with high confidence.
    pub fn insight(&self, kind: &str, subject: &str, title: impl Into<String>) -> Insight {
        let unrated = || Rating { score: Score::new(1), reasoning: String::new() };
        Insight {
            rule: self.id.to_owned(),
            subcategory: self.subcategory,
            key: format!("{kind}:{subject}"),
            group: format!("{}:{subject}", self.id),
            stance: Stance::Cause,
            title: title.into(),
            description: self.why.to_owned(),
            evidence: Vec::new(),
            impact: unrated(),
            effort: unrated(),
            confidence: Confidence::High,
            action: Action::default(),
            gathered: None,
            weigh_by: None,
            edits: Vec::new(),
            accepted: None,
        }
    }
}
