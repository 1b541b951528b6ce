//! apex inside an agent's loop: `check`, the hooks, the server, `setup`, `init` and the clean-up.

mod changes;
mod clean_up;
mod depot;
mod first_guide;
mod hooks;
mod server;
mod set_up;

#[allow(dead_code, reason = "shared with the other test binaries, which use the rest")]
#[path = "../cli/support.rs"]
mod support;
#[path = "../tools/mod.rs"]
mod tools;
