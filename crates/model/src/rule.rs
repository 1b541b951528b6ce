//! A rule: its manual page, and a function from facts to problems.

use crate::cost::Costs;
use crate::facts::Facts;
use crate::problem::{Action, Problem, Stance};
use crate::redact;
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

/// A rule that reads the facts of all reports. It cannot see the repository, so `apex merge` can run it too.
#[derive(Clone, Copy)]
pub struct RuleAcrossSources {
    pub info: &'static RuleInfo,
    pub check: fn(&Facts) -> Vec<Problem>,
}

/// Where a rule's problems hold the words of a prompt.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quoted {
    InTitle,
    InKey,
}

/// What a rule's file needs, in one import.
pub mod prelude {
    pub use super::RuleInfo;
    pub use crate::edit::Edit;
    pub use crate::evidence::Evidence;
    pub use crate::problem::{ActionType, DeadReference, Problem, show_at_most};
    pub use crate::score::Confidence;
    pub use crate::subject::Subject;
    pub use crate::taxonomy::Subcategory;
    pub use crate::view::Input;
    pub use crate::words::{code, code_list, count, percent};
    pub use crate::{path, regex};
}

impl RuleInfo {
    /// Starts a problem that is a finding of its own, with high confidence.
    pub fn problem(&self, kind: &str, name: &str, title: impl Into<String>) -> Problem {
        let name = redact::name(name);
        let unrated = || Rating { score: Score::new(1), reasoning: String::new() };
        Problem {
            rule: self.id.to_owned(),
            subcategory: self.subcategory,
            key: format!("{kind}:{name}"),
            group: format!("{}:{name}", self.id),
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
            subject: None,
            dead_reference: None,
            limit: None,
            quiet: None,
            searched: Vec::new(),
            oldest_commit: None,
            costs: Costs::default(),
        }
    }
}
