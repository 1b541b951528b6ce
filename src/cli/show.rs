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
    #[arg(required_unless_present = "all")]
    id: Option<String>,
    /// Show every finding; with --prompt, as one task
    #[arg(long, conflicts_with = "id")]
    all: bool,
    /// Word it as a task for a coding agent
    #[arg(long)]
    prompt: bool,
    /// The output folder of the scan [default: .apex at the git root]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let findings = store::read_findings(&common::results_folder(arguments.out.as_ref())?)?;
    let in_full = |finding| detail::finding(finding, output::width());
    output::print(&match (arguments.id.as_deref().map(|id| findings.find(id)).transpose()?, arguments.prompt) {
        (Some(finding), true) => prompt::task(finding),
        (Some(finding), false) => in_full(finding),
        (None, _) if findings.findings.is_empty() => "The last scan found nothing to fix in what it read.\n".to_owned(),
        (None, true) => prompt::clean_up(&findings, arguments.out.as_deref()),
        (None, false) => findings.in_order().into_iter().map(in_full).collect::<Vec<_>>().join("\n"),
    })?;
    Ok(ExitCode::SUCCESS)
}
