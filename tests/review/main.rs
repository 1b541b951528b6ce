//! A model's review, through the binary.

mod brief;
#[allow(dead_code, reason = "shared with the other test binaries, which use the rest")]
#[path = "../logs/logs.rs"]
mod logs;
mod scans;
mod sharing;
mod shop;
mod submit;
#[allow(dead_code, reason = "shared with the other test binaries, which use the rest")]
#[path = "../cli/support.rs"]
mod support;
