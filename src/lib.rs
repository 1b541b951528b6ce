//! The apex program. This library exists for its own tests, and has no stable interface.

pub mod build;
pub mod check;
pub mod cli;
pub mod doctor;
pub mod external;
pub mod fix;
pub mod hook;
pub mod mcp;
pub mod registry;
pub mod remedy;
pub mod render;
pub mod review;
pub mod rollup;
pub mod scan;
pub mod settings;
pub mod setup;
pub mod snapshot;
pub mod store;
