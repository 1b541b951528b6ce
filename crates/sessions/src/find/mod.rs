//! Finds the logs to read: in each harness's own place, under a path that the user gives, or in git.

mod all;
mod exported;
pub(crate) mod found;
mod homes;
mod places;
mod work_trees;

pub use all::all;
pub use found::{Found, Log, Store};
pub use homes::Homes;
pub use work_trees::WorkTrees;
