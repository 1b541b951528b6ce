//! Declares and runs the rules of an analyzer.

use apex_model::Insight;

/// Declares an analyzer's rules. Each is a module with an `INFO` and a `check(&Facts) -> Vec<Insight>`.
#[macro_export]
macro_rules! rules {
    ($facts:ty: $($rule:ident),+ $(,)?) => {
        pub fn infos() -> Vec<&'static apex_model::rule::RuleInfo> {
            vec![$(&$rule::INFO),+]
        }

        pub fn check_all(facts: &$facts) -> Vec<apex_model::Insight> {
            $crate::rules::check_all(&[$(&|| $rule::check(facts)),+])
        }
    };
}

/// Runs the checks in parallel and keeps their order.
pub fn check_all(checks: &[&(dyn Fn() -> Vec<Insight> + Sync)]) -> Vec<Insight> {
    use rayon::prelude::*;
    checks.par_iter().flat_map_iter(|check| check()).collect()
}
