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
use apex_model::{Insight, Observation, Standing};

use crate::facts::{Facts, Seen, Stretch};
use crate::team::{Case, Conclusion, Witness, cases};

pub struct Rule {
    pub info: &'static RuleInfo,
    /// Notes single events of one session, with no threshold.
    pub observe: fn(&Stretch) -> Vec<Seen>,
    /// Checks an observation against the repository, and may drop sightings. `None` when it no longer applies.
    pub review: fn(&Facts, &mut Observation) -> Option<Standing>,
    /// Decides from the whole team's sessions, given this rule's other cases too. It cannot see the repository.
    pub judge: fn(&Case, &[Case]) -> Option<Insight>,
    /// Its keys are words that a person typed, so it is off when quotes are.
    pub needs_quotes: bool,
}

macro_rules! rules {
    ($($rule:ident $(quoting $needs_quotes:literal)?),+ $(,)?) => {
        pub const RULES: &[Rule] = &[$(Rule {
            info: &$rule::INFO,
            observe: $rule::observe,
            review: $rule::review,
            judge: $rule::judge,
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

/// Of two witnesses that checked one subject against the repository, the earlier in the list is believed.
pub fn conclude(witnesses: &[Witness]) -> Vec<Conclusion> {
    let mut conclusions = Vec::new();
    for rule in RULES {
        let cases = cases(rule.info.id, witnesses);
        for case in &cases {
            let Some(mut insight) = (rule.judge)(case, &cases) else { continue };
            if let Some(score) = case.standing.impact {
                insight = insight.impact(score.get(), "The settings give this rule its impact.");
            }
            insight.accepted.clone_from(&case.standing.accepted);
            conclusions.push(Conclusion { insight, witnesses: case.witnesses.clone() });
        }
    }
    conclusions
}
