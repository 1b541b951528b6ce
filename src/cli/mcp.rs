//! `apex mcp`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::common;

#[derive(clap::Args)]
pub struct Arguments {
    /// The repository, or a folder in it
    #[arg(default_value = ".")]
    path: PathBuf,
}

pub fn run(Arguments { path }: &Arguments) -> Result<ExitCode> {
    crate::mcp::serve(common::locate(path)?.root)?;
    Ok(ExitCode::SUCCESS)
}
