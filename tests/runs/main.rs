//! Run evidence, through the binary.

mod records;
mod scan;
#[allow(dead_code, reason = "shared with the other test binaries, which use the rest")]
#[path = "../cli/support.rs"]
mod support;
mod verify;
