//! A review by the user's own coding agent: the task for it, and the checks on its answer. See `docs/review.md`.

pub mod answer;
pub mod brief;
pub mod item;
pub mod problems;
pub mod quotes;
mod search;
mod submit;

pub use submit::{Kept, Outcome, Refusal, submit};
