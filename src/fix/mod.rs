//! Makes the edits that a scan was certain of, once they have been tried against the tree as it is now.

mod plan;
mod rewrite;
mod trial;

pub use plan::{Plan, pending};
pub use trial::Trial;
