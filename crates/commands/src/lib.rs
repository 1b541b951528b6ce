//! The commands that a repository declares, and those that its CI runs. They are read, never run.
//!
//! This crate is internal to apex. Its interface changes without notice.

mod ci;
mod commands;
mod declared;
mod follow;
mod invocation;
mod managers;
mod reach;
mod read;
mod runner;
mod set_up;
mod shell;
mod tools;

pub use ci::gate::Gate;
pub use ci::job::{Job, Service, Step, Variable};
pub use ci::workflow::Workflow;
pub use commands::Commands;
pub use declared::manifest::{Dependency, Manifest, Task};
pub use declared::read_manifest;
pub use invocation::{Invocation, Wanted, invocations};
pub use managers::{LOCKFILES, package_manager};
pub use reach::{Reach, Reached};
pub use runner::runners_of;
pub use set_up::program_of;
pub use shell::{Call, calls, calls_in};
pub use tools::{Purpose, TOOLS, Tool};
