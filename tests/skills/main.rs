//! Skill routing, through the binary.

mod audit;
mod descriptions;
mod eval;
mod promote;
mod shop;
#[allow(dead_code, reason = "shared with the other test binaries, which use the rest")]
#[path = "../cli/support.rs"]
mod support;
