//! Turns reports into findings. It opens neither the disk nor the repository. `merge` has the steps in order.
//!
//! This crate is internal to apex. Its interface changes without notice.

mod basis;
mod causes;
mod changes;
mod collect;
mod compare;
mod finding;
mod forget;
pub mod gate;
mod join;
mod judgements;
mod limit;
mod marks;
mod member;
mod merge;
mod metadata;
mod overview;
mod pair;
mod rules;
mod summary;
mod trend;
mod verdict;
mod weigh;
mod wording;

pub use compare::{compare, mark};
pub use forget::Forget;
pub use merge::merge;
pub use rules::RULES;
pub use trend::history_record;
