//! Turns reports into findings. It opens neither the disk nor the repository.
//!
//! This crate is internal to apex. Its interface changes without notice.

mod compare;
pub mod gate;
mod gather;
mod join;
mod logs;
mod member;
mod merge;
mod summary;
mod trend;
mod verdict;
mod weigh;

pub use compare::{compare, mark};
pub use merge::merge;
pub use trend::history_record;
