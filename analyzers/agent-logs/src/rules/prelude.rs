//! What a rule's file needs, in one import.

pub use apex_model::rule::prelude::*;
pub use apex_model::{Observation, Review};

pub use crate::facts::{Facts, Seen, Stretch};
pub use apex_model::Case;
pub use apex_sessions::session::{Action, Event, Kind, Outcome, Run};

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

/// Ranks a case among those of its rule that `count`, by their sessions, so that only the worst few are shown.
pub fn among_worst(problem: Problem, most: usize, case: &Case, all: &[Case], counts: fn(&Case) -> bool) -> Problem {
    let is_worse = |other: &&Case| (other.sightings.len(), case.key) > (case.sightings.len(), other.key);
    let rank = all.iter().filter(is_worse).filter(|other| counts(other)).count();
    Problem { limit: Some(apex_model::Limit { rank, most }), ..problem }
}

/// The lower median; 0 of nothing.
pub fn median(measures: impl Iterator<Item = u64>) -> u64 {
    let mut sorted: Vec<u64> = measures.collect();
    sorted.sort_unstable();
    sorted.get(sorted.len().saturating_sub(1) / 2).copied().unwrap_or(0)
}
