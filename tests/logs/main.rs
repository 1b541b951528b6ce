//! Agent logs, through the binary.

mod bad_input;
mod causes;
mod discovery;
mod formats;
mod logs;
mod privacy;
mod rules;
mod sessions;
#[allow(dead_code, reason = "shared with the other test binary, which uses the rest")]
#[path = "../cli/support.rs"]
mod support;
mod teams;
mod tokens;
