//! `apex skills report`

use std::process::ExitCode;

use anyhow::{Context, Result};
use apex_skill_routing::audit::report::Report;

use super::shared::{Common, Period, read_log};
use crate::cli::output;
use crate::{render, settings, store};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    period: Period,
    #[command(flatten)]
    common: Common,
}

pub fn run(Arguments { period, common }: &Arguments) -> Result<ExitCode> {
    let options = common.settings(period.flags())?.0.skills;
    let file = options
        .audit
        .as_ref()
        .context("`apex mcp` has no audit log here, and Skillmux's is not in its usual place; name one with --audit")?;
    let report = Report::of(&read_log(file, period.span(&options))?, &options);
    if let Some(other) =
        settings::log_of_skillmux().filter(|_| period.audit.is_none() && options.audit == options.own_audit)
    {
        output::note(&format!("This is the log of `apex mcp`; `--audit {}` reads Skillmux's.", other.display()));
    }
    if report.total_requests == 0 {
        output::warn(&format!("the audit log {} has no requests in this window", file.display()));
    }
    output::print_exactly(&if common.json { store::to_json(&report)? } else { render::skills::report(&report) })?;
    Ok(ExitCode::SUCCESS)
}
