//! A log rule works in three steps, because its sessions may be spread over several people's machines.

mod failed_then_working_command;
mod frustration_area;
mod instruction_ignored;
mod noisy_command;
mod permission_friction;
mod phantom_path;
mod recurring_setup_error;
mod repeated_correction;
mod slow_command;
mod tasks;
mod unknown_skill;

use apex_core::model::{Insight, Observation, Standing};
use apex_core::rule::RuleInfo;

use crate::facts::{Facts, Seen, Stretch};
use crate::team::Case;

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

/// What a rule's file needs, in one import.
mod prelude {
    pub use apex_core::model::{Observation, Standing};
    pub use apex_core::rule::prelude::*;

    pub use crate::facts::{Facts, Seen, Stretch};
    pub use crate::session::{Action, Kind, Outcome, Run};
    pub use crate::team::Case;

    /// From this many sessions on, the harm is seen again and again.
    const MANY_SESSIONS: usize = 5;

    pub fn subject(observation: &Observation) -> &str {
        observation.key.split_once(':').map_or("", |(_, subject)| subject)
    }

    pub fn addressed(time: Option<i64>) -> Standing {
        Standing { addressed_at: time.map(apex_core::time::instant), ..Standing::default() }
    }

    /// `usual`, or one more for a case with many sessions.
    pub fn by_spread(case: &Case, usual: u8) -> u8 {
        usual + u8::from(case.sightings.len() >= MANY_SESSIONS)
    }
}
