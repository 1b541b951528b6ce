//! What the runs say, once they are tied to changes and to the workflow files.

mod changes;
mod failures;
mod pace;
mod steps;
mod workflows;

pub use changes::{Change, Changes};
pub use failures::{Failure, Failures};
pub use pace::Pace;
pub use workflows::Workflows;
