//! The commands that a repository declares, and those that its CI runs. They are read, never run.
//!
//! This crate is internal to apex. Its interface changes without notice.

mod basics;
mod checks;
mod ci;
mod commands;
mod declared;
mod follow;
mod generated;
mod hooks;
mod invocation;
mod libraries;
mod managers;
mod reach;
mod read;
mod runner;
mod set_up;
mod shell;
mod tools;

pub use basics::{installs, one_test};
pub use checks::Check;
pub use ci::gate::Gate;
pub use ci::gates::is_generator;
pub use ci::job::{Job, Service, Step, Variable};
pub use ci::policies::{Demand, Policy};
pub use ci::workflow::Workflow;
pub use commands::Commands;
pub use declared::manifest::{Dependency, Manifest, Task};
pub use declared::read_manifest;
pub use follow::{own_program, program_file};
pub use generated::{Generated, Generator, Generators, Inputs, Writer};
pub use invocation::{Invocation, Wanted, invocations};
pub use libraries::{Library, libraries, lists_libraries};
pub use managers::{LOCKFILES, package_manager};
pub use reach::{Reach, Reached};
pub use runner::runners_of;
pub use set_up::program_of;
pub use shell::{Call, calls, calls_in, in_folder};
pub use tools::{Purpose, TOOLS, Tool};
