//! Facts from several sources become one finding for one cause, through the binary.

mod baselines;
mod gathering;
mod joins;
mod limits;
#[allow(dead_code, reason = "shared with the other test binaries, which use the rest")]
#[path = "../logs/logs.rs"]
mod logs;
mod marks;
mod set_up;
mod shop;
#[allow(dead_code, reason = "shared with the other test binaries, which use the rest")]
#[path = "../cli/support.rs"]
mod support;
mod variables;
