//! A log rule works in three steps, because its sessions may be spread over several people's machines.

mod failed_then_working_command;
mod frustration_area;
mod instruction_ignored;
mod noisy_command;
mod permission_friction;
mod phantom_path;
mod prelude;
mod recurring_setup_error;
mod repeated_correction;
mod slow_command;
mod tasks;
mod unknown_skill;

use apex_model::rule::RuleInfo;
use apex_model::{Case, Observation, Problem, Review};
use tracing::debug;

use crate::facts::{Facts, Seen, Stretch};

pub struct Rule {
    pub info: &'static RuleInfo,
    /// Notes single events of one session, with no threshold.
    pub observe: fn(&Stretch) -> Vec<Seen>,
    /// Checks an observation against the repository, and may drop sightings. `None` when it no longer applies.
    pub review: fn(&Facts, &mut Observation) -> Option<Review>,
    /// Decides from the whole team's sessions. It cannot see the repository.
    pub check: fn(&apex_model::Facts) -> Vec<Problem>,
    /// Its keys are words that a person typed, so it is off when quotes are.
    pub needs_quotes: bool,
}

macro_rules! rules {
    ($($rule:ident $(quoting $needs_quotes:literal)?),+ $(,)?) => {
        pub const RULES: &[Rule] = &[$(Rule {
            info: &$rule::INFO,
            observe: $rule::observe,
            review: $rule::review,
            check: |facts| judge_all(facts.cases($rule::INFO.id), $rule::judge),
            needs_quotes: false $(|| $needs_quotes)?,
        }),+];
    };
}

rules![
    phantom_path,
    recurring_setup_error,
    failed_then_working_command,
    repeated_correction quoting true,
    frustration_area,
    instruction_ignored,
    noisy_command,
    slow_command,
    unknown_skill,
    permission_friction,
];

/// A judge is given one case, and all the cases of its rule.
fn judge_all(cases: &[Case], judge: fn(&Case, &[Case]) -> Option<Problem>) -> Vec<Problem> {
    let conclude = |case: &Case| {
        let Some(mut problem) = judge(case, cases) else {
            let why = if case.is_live() { "is below the rule's threshold" } else { "has been dealt with since" };
            debug!("{}: `{}`, seen in {}, {why}", case.rule, case.key, case.sessions());
            return None;
        };
        if let Some(score) = case.review.impact {
            problem = problem.impact_from_settings(score);
        }
        problem.accepted.clone_from(&case.review.accepted);
        Some(problem.about(case.subject.cloned()))
    };
    cases.iter().filter_map(conclude).collect()
}
