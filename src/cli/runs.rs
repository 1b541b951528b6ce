//! `apex runs`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use apex_agent_runs::{Status, verify_file};

use super::output;
use crate::{render, store};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Say whether a PlanGate RunEvidence record is complete, partial or invalid
    Verify {
        /// The record, a JSON file
        record: PathBuf,
        /// Its task folder [default: the one that it lies in or names]
        task_dir: Option<PathBuf>,
        /// Exit with 1 on a partial record too
        #[arg(long)]
        strict: bool,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}

pub fn run(Command::Verify { record, task_dir, strict, json }: Command) -> Result<ExitCode> {
    let verdict = verify_file(&record, task_dir.as_deref()).map_err(|fault| anyhow!(fault))?;
    let text =
        if json { store::to_json(&verdict)? } else { render::runs::verdict(&record.to_string_lossy(), &verdict) };
    output::print_exactly(&text)?;
    Ok(ExitCode::from(u8::from(verdict.status == Status::Invalid || strict && verdict.status == Status::Partial)))
}
