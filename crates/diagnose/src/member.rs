//! A problem on its way to a finding.

use std::collections::BTreeSet;

use apex_model::Insight;

/// An insight, with the files of the reports that it came from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Member<'a> {
    pub insight: Insight,
    pub reports: BTreeSet<&'a str>,
    /// The titles of the other rules' insights that were joined into it.
    pub echoes: Vec<String>,
    /// It was made of observations in logs, and cites a place only where no other insight does.
    pub is_observed: bool,
}
