//! One open repository, with all that is worked out from it, and the contract with analyzers.
//!
//! This crate is internal to apex. Its interface changes without notice.

mod analyzer;
pub mod change;
pub mod heat;
pub mod rules;
#[cfg(feature = "testing")]
pub mod testing;
mod view;
mod workspace;

pub use analyzer::{Analyzer, Contribution, Prepared, Remedy, Scan, TeamAnalyzer};
pub use workspace::{Needs, OpenOptions, Workspace};
