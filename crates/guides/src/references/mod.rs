//! The paths and commands that a guide names, and the proof that one of them is dead.

mod checker;
mod dead_commands;
mod dead_paths;
mod declarations;
mod guide;
pub mod mentions;
pub mod resolve;
mod versions;

pub use checker::Checker;
pub use dead_commands::{DeadCommand, Judgement};
pub use guide::Guide;
