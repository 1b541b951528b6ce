//! Skill routing, through the binary.

mod audit;
mod descriptions;
mod eval;
mod meaning;
mod promote;
#[allow(dead_code, reason = "shared with the tests of GitHub, which use the rest")]
#[path = "../github/server.rs"]
mod server;
mod shop;
#[allow(dead_code, reason = "shared with the other test binaries, which use the rest")]
#[path = "../cli/support.rs"]
mod support;
