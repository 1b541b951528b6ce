//! `apex accept`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::{changes, common, output};
use crate::fix::Plan;
use crate::settings::FILE_NAME;
use crate::settings::accepting::with_accepted;
use crate::{render, store};

#[derive(clap::Args)]
pub struct Arguments {
    /// The finding's id, such as F-001, or its fingerprint
    id: String,
    /// Why the team lives with it
    #[arg(long, value_name = "TEXT")]
    reason: String,
    /// The output folder of the scan [default: .apex at the git root]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(Arguments { id, reason, out }: &Arguments) -> Result<ExitCode> {
    ensure!(!reason.trim().is_empty(), "the reason is empty");
    let out = common::results_folder(out.as_ref())?;
    let findings = store::read_findings(&out)?;
    let (finding, location) = (findings.find(id)?, changes::scanned_repository(&out, &findings)?);
    let is_left_out =
        location.git.as_ref().is_ok_and(|git| git.committed_file(FILE_NAME, 0).is_some() && git.is_left_out(FILE_NAME));
    ensure!(!is_left_out || location.root.join(FILE_NAME).exists(), "{FILE_NAME} is committed, and not checked out");
    let title = render::one_line(&finding.title);
    match Plan::of(&location.root, FILE_NAME, |content| with_accepted(content, finding, reason.trim()))? {
        Some(plan) => {
            plan.write()?;
            output::print(&format!("Accepted in {FILE_NAME}: {title}\n"))?;
        }
        None => output::print(&format!("Already accepted: {title}\n"))?,
    }
    Ok(ExitCode::SUCCESS)
}
