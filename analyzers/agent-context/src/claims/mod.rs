//! Reads the guides into claims, and checks each against the model. One file has one kind.

mod all;
mod arguments;
mod branches;
mod checked;
mod commands;
mod defaults;
mod effects;
mod frameworks;
mod libraries;
mod paths;
mod ports;
mod removals;
mod routes;
mod styles;
mod subcommands;
mod symbol_names;
mod symbols;
mod toolchains;
mod tools;
mod versions;

pub use all::Claims;
pub use checked::{Checked, Contradiction, refuted};
pub use commands::{Command, Fault};
pub use effects::Surprise;
pub use paths::DeadPath;
pub use symbols::DeadSymbol;
