//! `apex show`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::{common, output};
use crate::render::{detail, prompt};
use crate::store;

#[derive(clap::Args)]
pub struct Arguments {
    /// The finding's id, such as F-001, or its fingerprint
    id: String,
    /// Word it as a task for a coding agent
    #[arg(long)]
    prompt: bool,
    /// The output folder of the scan [default: .apex at the git root]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let findings = store::read_findings(&common::results_folder(arguments.out.as_ref())?)?;
    let finding = findings.find(&arguments.id)?;
    output::print(&if arguments.prompt { prompt::task(finding) } else { detail::finding(finding, output::width()) })?;
    Ok(ExitCode::SUCCESS)
}
