//! `apex config`

use std::process::ExitCode;

use anyhow::Result;
use apex_model::SCHEMA_VERSION;
use serde_json::json;

use super::flags::Flags;
use super::output;
use crate::settings::Layer;
use crate::{render, store};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print the settings that a scan with these flags would use
    Show(Box<Show>),
    /// Print the JSON Schema of apex.toml, for editors
    Schema,
}

#[derive(clap::Args)]
pub struct Show {
    #[command(flatten)]
    flags: Flags,
    /// Say where each value comes from
    #[arg(long)]
    sources: bool,
    /// Print JSON, which always has the sources
    #[arg(long)]
    json: bool,
}

pub fn run(command: Command) -> Result<ExitCode> {
    let text = match command {
        Command::Schema => store::to_json(&schemars::schema_for!(Layer))?,
        Command::Show(show) => {
            let (_, settings) = show.flags.resolve()?;
            match show.json {
                true => store::to_json(&json!({"schema_version": SCHEMA_VERSION, "settings": settings.in_force}))?,
                false => render::settings::toml(&settings.in_force, show.sources),
            }
        }
    };
    output::print_exactly(&text)?;
    Ok(ExitCode::SUCCESS)
}
