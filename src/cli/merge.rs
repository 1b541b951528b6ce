//! `apex merge`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::common;
use super::output::{self, Format};
use crate::store::{self, team};

#[derive(clap::Args)]
pub struct Arguments {
    /// The output folder of a scan [default: .apex at the git root]
    out: Option<PathBuf>,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let out = common::results_folder(arguments.out.as_ref())?;
    ensure!(out.is_dir(), "{} is not a folder; run `apex scan` first", out.display());
    let folder = output::lock(&out, false)?;
    let mut warnings = Vec::new();
    let stored = store::read_scan(&out, &mut warnings);
    warnings.iter().for_each(|warning| output::warn(warning));
    let (record, reports) = stored?;
    let mut copies = Vec::new();
    for stored in reports.iter().filter(|stored| stored.report.metadata.origin_scan_id.is_some()) {
        copies.push((stored.file.clone(), stored.report.to_json()?));
    }
    let outdated = store::files_in(&out, team::COPIES);
    let findings = apex_diagnose::merge(&record, &reports, &crate::registry::rules_across_sources());
    output::publish(&folder, &findings, || Ok(copies), &outdated)?;
    output::print_findings(&findings, arguments.format, &out)?;
    Ok(if findings.level().is_some() { ExitCode::SUCCESS } else { ExitCode::from(common::EXIT_ERROR) })
}
