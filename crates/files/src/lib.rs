//! A repository's files: the list with roles, the only way to read one, git's objects, and the cache.
//!
//! This crate is internal to apex. Its interface changes without notice.

pub mod cache;
mod classifier;
mod commit_listing;
mod content;
pub mod encoding;
mod file;
mod files;
pub mod formats;
pub mod git;
mod ignores;
mod list;
mod listing;
mod location;
pub mod programs;
mod questions;
mod roles;
pub mod sqlite;
mod test_settings;
mod uncommitted;
mod work_tree;

pub use file::{File, Kind};
pub use files::{Files, Target};
pub use list::{list, with_edit};
pub use listing::ListOptions;
pub use location::{Changed, Location};
pub use roles::{Role, generated_notice, has_generated_header, is_code, is_lockfile, role_by_path};
pub use uncommitted::Uncommitted;
