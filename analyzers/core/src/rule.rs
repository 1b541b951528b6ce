//! A rule: its manual page, and a function from facts to insights.

use crate::model::{Insight, Subcategory};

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

/// Declares an analyzer's rules. Each is a module with an `INFO` and a `check(&Facts) -> Vec<Insight>`.
#[macro_export]
macro_rules! rules {
    ($facts:ty: $($rule:ident),+ $(,)?) => {
        pub fn infos() -> Vec<&'static $crate::rule::RuleInfo> {
            vec![$(&$rule::INFO),+]
        }

        pub fn check_all(facts: &$facts) -> Vec<$crate::model::Insight> {
            $crate::rule::check_all(&[$(&|| $rule::check(facts)),+])
        }
    };
}

/// Runs the checks in parallel and keeps their order.
pub fn check_all(checks: &[&(dyn Fn() -> Vec<Insight> + Sync)]) -> Vec<Insight> {
    use rayon::prelude::*;
    checks.par_iter().flat_map_iter(|check| check()).collect()
}

/// What a rule's file needs, in one import.
pub mod prelude {
    pub use super::RuleInfo;
    pub use crate::model::{ActionType, Confidence, Edit, Evidence, Insight, Subcategory};
    pub use crate::words::{code, code_list, count, percent};
    pub use crate::{path, regex};
}
