//! Declares and runs the rules of an analyzer.

use std::time::Instant;

use apex_model::Problem;
use apex_model::words::count;
use tracing::debug;

/// Declares an analyzer's rules. Each is a module with an `INFO` and a `check(&Facts) -> Vec<Problem>`.
#[macro_export]
macro_rules! rules {
    ($facts:ty: $($rule:ident),+ $(,)?) => {
        pub fn infos() -> Vec<&'static apex_model::rule::RuleInfo> {
            vec![$(&$rule::INFO),+]
        }

        pub fn check_all(facts: &$facts) -> Vec<apex_model::Problem> {
            $crate::rules::check_all(&[$(($rule::INFO.id, &|| $rule::check(facts))),+])
        }
    };
}

/// A rule's id, and its check.
type Check<'a> = (&'a str, &'a (dyn Fn() -> Vec<Problem> + Sync));

/// Runs the checks in parallel and keeps their order.
pub fn check_all(checks: &[Check]) -> Vec<Problem> {
    use rayon::prelude::*;
    let run = |(rule, check): &Check| {
        let start = Instant::now();
        let problems = check();
        debug!("{rule} found {} in {:.0?}", count(problems.len(), "problem"), start.elapsed());
        problems
    };
    checks.par_iter().with_max_len(1).flat_map_iter(run).collect()
}
