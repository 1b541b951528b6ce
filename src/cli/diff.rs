//! `apex diff`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use apex_model::baseline::Comparison;
use apex_model::{SCHEMA_VERSION, Severity};
use serde::Serialize;

use super::output::{self, Format};
use crate::{render, store};

#[derive(clap::Args)]
pub struct Arguments {
    /// The earlier scan: its findings.json, or its output folder
    old: PathBuf,
    /// The later scan
    new: PathBuf,
    /// Exit with 1 on a new finding of this impact level or above
    #[arg(long, value_name = "LEVEL", value_parser = super::gate::level())]
    fail_on: Option<Severity>,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize)]
struct Printed<'a> {
    schema_version: u32,
    #[serde(flatten)]
    comparison: &'a Comparison,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let old = store::read_named_findings(&arguments.old)?.to_baseline();
    let mut findings = store::read_named_findings(&arguments.new)?;
    apex_diagnose::mark(&old, &mut findings);
    let comparison = findings.baseline.as_ref().context("the scans could not be compared")?;
    match arguments.format {
        Format::Text => output::print(&render::diff::text(comparison))?,
        Format::Json => {
            output::print_exactly(&store::to_json(&Printed { schema_version: SCHEMA_VERSION, comparison })?)?
        }
        format => output::print_findings(&findings, format, &arguments.new)?,
    }
    Ok(super::gate::conclude(&findings, arguments.fail_on))
}
