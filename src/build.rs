//! Which build of apex this is.

use apex_model::digest;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
/// `name=hash` for each analyzer, the shared crates and the program, from `build.rs`.
const SOURCES: &str = env!("APEX_SOURCE_HASHES");

pub fn hash() -> String {
    digest::revision(SOURCES)
}

/// A hash of one analyzer's code, and of the crates that it rests on.
pub fn analyzer_hash(name: &str) -> String {
    let is_used = |entry: &&str| entry.split_once('=').is_some_and(|(own, _)| own == name || own == "crates");
    digest::revision(SOURCES.split(',').filter(is_used).collect::<String>())
}
