//! The git history: one walk of the commits, with their changes and renames.
//!
//! This crate is internal to apex. Its interface changes without notice.

mod authors;
mod authorship;
mod commit;
mod companions;
mod graph;
mod history;
mod intent;
mod renames;
mod stored_id;
mod tree_diff;
mod walk;
mod walked;

pub use commit::{Commit, FileChange};
pub use companions::Companion;
pub use history::{History, Removal};
pub use intent::Intent;
pub use renames::Rename;
pub use walked::Walked;
