//! The command line: one file for each command.

mod claims;
mod common;
mod completions;
mod config;
mod diff;
mod dispatch;
mod doctor;
mod fix;
mod flags;
mod gate;
mod history;
mod merge;
mod output;
mod review;
mod rollup;
mod rules;
mod runs;
mod scan;
mod sessions;
mod show;
mod skills;
mod verbose;
pub use dispatch::{command, main};
