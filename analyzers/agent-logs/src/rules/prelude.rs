//! What a rule's file needs, in one import.

pub use apex_model::rule::prelude::*;
pub use apex_model::{Observation, Standing};

pub use crate::facts::{Facts, Seen, Stretch};
pub use crate::team::Case;
pub use apex_sessions::session::{Action, Kind, Outcome, Run};

/// From this many sessions on, the harm is seen again and again.
const MANY_SESSIONS: usize = 5;

pub fn subject(observation: &Observation) -> &str {
    observation.key.split_once(':').map_or("", |(_, subject)| subject)
}

pub fn addressed(time: Option<i64>) -> Standing {
    Standing { addressed_at: time.map(apex_model::time::instant), ..Standing::default() }
}

/// `usual`, or one more for a case with many sessions.
pub fn by_spread(case: &Case, usual: u8) -> u8 {
    usual + u8::from(case.sightings.len() >= MANY_SESSIONS)
}
