//! A log rule works in three steps, because its sessions may be spread over several people's machines.

mod dependency_source_read;
mod failed_then_working_command;
mod frustration_area;
mod improvised_helper;
mod instruction_ignored;
mod large_file_reread;
mod noisy_command;
mod permission_friction;
mod phantom_path;
mod prelude;
mod recurring_detour;
mod recurring_lint_failure;
mod recurring_setup_error;
mod repeated_correction;
mod repeated_request;
mod repeated_warning;
mod reported_check_failure;
mod sandbox_denial;
mod shell_mismatch;
mod slow_command;
mod tasks;
mod unknown_skill;

use apex_model::cost::Prices;
use apex_model::rule::RuleInfo;
use apex_model::{Case, Observation, Problem, Review};
use tracing::debug;

use crate::facts::{Facts, Seen, Stretch};

/// A cause that took this long, or this many tokens besides those from the cache, is one step more serious.
const COSTLY_MINUTES: u64 = 30;
const COSTLY_TOKENS: u64 = 500_000;
/// One that took less than both of these is one step less so.
const CHEAP_MINUTES: u64 = 1;
const CHEAP_TOKENS: u64 = 10_000;
/// A cheap cause is not worth a change if it is in less than this part of all sessions, or its impact was this low.
const SMALLEST_CHEAP_SHARE: f64 = 0.03;
const LOW_IMPACT: u8 = 2;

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
    recurring_lint_failure,
    reported_check_failure,
    sandbox_denial,
    recurring_detour,
    shell_mismatch,
    large_file_reread,
    dependency_source_read,
    repeated_request quoting true,
    improvised_helper,
    repeated_warning,
];

/// A judge is given one case, and all the cases of its rule.
fn judge_all(cases: &[Case], judge: fn(&Case, &[Case]) -> Option<Problem>) -> Vec<Problem> {
    let conclude = |case: &Case| {
        let Some(problem) = judge(case, cases) else {
            let why = if case.is_live() { "is below the rule's threshold" } else { "has been dealt with since" };
            debug!("{}: `{}`, seen in {}, {why}", case.rule, case.key, case.sessions());
            return None;
        };
        let Some(mut problem) = weigh(problem.costing(case.costs()), case) else {
            debug!("{}: `{}`, seen in {}, cost too little", case.rule, case.key, case.sessions());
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

/// Without tokens, a log may lack times too, and what it shows is not known to be cheap.
fn weigh(problem: Problem, case: &Case) -> Option<Problem> {
    let Some(cost) = problem.costs.total(&Prices::default()) else { return Some(problem) };
    let (score, tokens) = (problem.impact.score.get(), cost.tokens.uncached());
    let is_slight = case.share() < SMALLEST_CHEAP_SHARE || score <= LOW_IMPACT;
    // A line of the repository's is at fault, or the settings ask for the rule.
    let is_wanted = !case.review.evidence.is_empty() || case.review.impact.is_some();
    let (score, verdict) = match (cost.minutes, tokens) {
        (COSTLY_MINUTES.., _) | (_, COSTLY_TOKENS..) => (score + 1, "That is costly"),
        (..CHEAP_MINUTES, 1..CHEAP_TOKENS) if is_slight && !is_wanted => return None,
        (..CHEAP_MINUTES, 1..CHEAP_TOKENS) => (score.saturating_sub(1), "That is cheap"),
        _ => return Some(problem),
    };
    let reasoning = format!("{} {verdict}: {cost}.", problem.impact.reasoning);
    Some(problem.impact(score, reasoning))
}
