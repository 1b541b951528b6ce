//! What a rule's file needs, in one import.

pub use apex_model::rule::prelude::*;
pub use apex_model::{Observation, Review};

pub use crate::facts::{Facts, Seen, Stretch};
pub use apex_model::Case;
pub use apex_sessions::session::{Action, Kind, Outcome, Run};

/// From this many sessions on, the harm is seen again and again.
const MANY_SESSIONS: usize = 5;

/// The key without its kind.
pub fn key_name(observation: &Observation) -> &str {
    observation.key.split_once(':').map_or("", |(_, subject)| subject)
}

pub fn addressed(time: Option<i64>) -> Review {
    Review { addressed_at: time.map(apex_model::time::instant), ..Review::default() }
}

/// `usual`, or one more for a case with many sessions.
pub fn by_spread(case: &Case, usual: u8) -> u8 {
    usual + u8::from(case.sightings.len() >= MANY_SESSIONS)
}

/// The lower median; 0 of nothing.
pub fn median(measures: impl Iterator<Item = u64>) -> u64 {
    let mut sorted: Vec<u64> = measures.collect();
    sorted.sort_unstable();
    sorted.get(sorted.len().saturating_sub(1) / 2).copied().unwrap_or(0)
}
