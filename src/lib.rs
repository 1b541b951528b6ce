//! The apex program. This library exists for its own tests, and has no stable interface.

pub mod baseline;
pub mod cli;
pub mod findings;
pub mod fix;
pub mod merge;
pub mod render;
pub mod rollup;
pub mod scan;
pub mod settings;
pub mod store;
