//! `apex doctor`

use std::process::ExitCode;

use anyhow::Result;
use apex_model::SCHEMA_VERSION;
use serde_json::json;

use super::flags::Flags;
use super::{common, output};
use crate::{doctor, render, store};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    flags: Flags,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let (location, mut settings) = arguments.flags.resolve()?;
    settings.cache = None;
    let checks = doctor::examine(location, &settings, common::clock())?;
    match arguments.json {
        true => output::print_exactly(&store::to_json(&json!({"schema_version": SCHEMA_VERSION, "checks": checks}))?)?,
        false => output::print(&render::doctor::text(&checks))?,
    }
    Ok(ExitCode::SUCCESS)
}
