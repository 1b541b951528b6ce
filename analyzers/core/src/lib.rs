//! What every analyzer shares: the report model, and one view of the repository.
//!
//! This crate is internal to apex. Its interface changes without notice.

pub mod analyzer;
pub mod cache;
pub mod commands;
pub mod context;
pub mod digest;
pub mod formats;
pub mod git;
pub mod heat;
pub mod limits;
pub mod markdown;
pub mod model;
pub mod path;
pub mod programs;
pub mod redact;
pub mod references;
pub mod repo;
pub mod rule;
pub mod source;
pub mod sqlite;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
pub mod text;
pub mod time;
pub mod words;

/// A regular expression that is compiled on first use.
#[macro_export]
macro_rules! regex {
    ($pattern:expr $(,)?) => {{
        static REGEX: std::sync::LazyLock<$crate::Regex> =
            std::sync::LazyLock::new(|| $crate::Regex::new($pattern).expect("a valid built-in pattern"));
        &*REGEX
    }};
}

pub use regex::Regex;
