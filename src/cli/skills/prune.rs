//! `apex skills prune`

use std::process::ExitCode;

use anyhow::Result;
use apex_model::SCHEMA_VERSION;
use apex_model::time::{self, Window};
use apex_model::words::count;
use apex_skill_routing::audit::Writer;
use jiff::Timestamp;
use serde_json::json;

use super::shared::Common;
use crate::cli::output;
use crate::settings::Layer;
use crate::store::{self, history::cutoff};

#[derive(clap::Args)]
pub struct Arguments {
    /// Remove what is older than this: 12h, 30d, 2w, 6m, 1y or a date [default: skills.retention_days]
    #[arg(long, value_name = "WINDOW")]
    older_than: Option<Window>,
    /// Use this time as the clock
    #[arg(long, value_name = "TIME", value_parser = time::parse_instant)]
    now: Option<Timestamp>,
    #[command(flatten)]
    common: Common,
}

/// Skillmux's own log is never touched.
pub fn run(Arguments { older_than, now, common }: &Arguments) -> Result<ExitCode> {
    let (options, now) = (common.settings(Layer::default())?.0.skills, now.unwrap_or_else(Timestamp::now));
    let cutoff = older_than.as_ref().map(|window| window.start(now)).or(cutoff(options.retention_days, now));
    let (requests, fetches) = match options.own_audit.filter(|file| file.is_file()).zip(cutoff) {
        Some((file, cutoff)) => Writer::open(&file)?.prune(cutoff)?,
        None => (0, 0),
    };
    let removed = json!({"schema_version": SCHEMA_VERSION, "cutoff": cutoff, "requests": requests, "fetches": fetches});
    let text = format!("Removed {} and {}.\n", count(requests, "request"), count(fetches, "fetch"));
    output::print_exactly(&if common.json { store::to_json(&removed)? } else { text })?;
    Ok(ExitCode::SUCCESS)
}
