//! `apex setup`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use apex_model::words::count;

use super::{changes, common, output};
use crate::hook::Host;
use crate::setup;

#[derive(clap::Args)]
pub struct Arguments {
    /// The agent to set up
    agent: Host,
    /// The repository, or a folder in it
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Write the changes instead of printing them
    #[arg(long)]
    apply: bool,
}

pub fn run(Arguments { agent, path, apply }: &Arguments) -> Result<ExitCode> {
    let (mut plans, mut errors) = (Vec::new(), Vec::new());
    for outcome in setup::plans(&common::whole_repository(path)?, *agent)? {
        outcome.map_or_else(|error| errors.push(error), |plan| plans.push(plan));
    }
    match (changes::carry_out(&plans, *apply, &mut errors), apply) {
        (0, _) if !errors.is_empty() => {}
        (0, _) => output::note("It is set up already; nothing to change."),
        (_, true) => output::note(setup::next_step(*agent)),
        (done, false) => output::note(&format!("{} would change; add --apply to write.", count(done, "file"))),
    }
    Ok(if errors.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
