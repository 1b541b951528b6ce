//! `apex sessions`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, anyhow, ensure};
use apex_model::sessions::SessionsOutput;
use apex_model::{SCHEMA_VERSION, Source, time};
use apex_workspace::{Analyzer, Needs};
use jiff::Timestamp;

use super::flags::Flags;
use super::{common, output};
use crate::scan::{self, Progress, Scanned};
use crate::store::team::TeamReports;
use crate::{render, store};

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// Totals, weeks, causes, files and changes
    #[default]
    Text,
    /// As in schemas/sessions.schema.json
    Json,
}

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    flags: Flags,
    /// Leave out what happened after this time; a date stands for its start, in UTC
    #[arg(long, value_name = "TIME", value_parser = time::parse_instant)]
    until: Option<Timestamp>,
    /// Use this time as the clock, so that equal inputs give equal bytes
    #[arg(long, value_name = "TIME", value_parser = time::parse_instant)]
    now: Option<Timestamp>,
    /// Also count a teammate's log report, or those in a folder
    #[arg(long, value_name = "PATH")]
    include: Vec<PathBuf>,
    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// A scan of the logs alone, which writes no results.
pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let (location, mut settings) = arguments.flags.resolve()?;
    settings.analyzers.retain(|name| *name == apex_agent_logs::NAME);
    ensure!(!settings.analyzers.is_empty(), "`only` or `skip` leaves out agent-logs, so there are no sessions to show");
    settings.external.clear();
    settings.cache.take_if(|_| arguments.no_cache);
    settings.logs.until = arguments.until.map(Timestamp::as_second);

    let mut team_reports = TeamReports::read(&settings.out_folder(&location), &location.name());
    arguments.include.iter().try_for_each(|given| team_reports.include(given, &location.name()))?;
    let (analyzers, now) = (settings.built_in_analyzers(), arguments.now.unwrap_or_else(common::clock));
    let needs =
        scan::chosen(&analyzers, &settings).into_iter().map(Analyzer::needs).fold(Needs::default(), Needs::union);
    let progress = Progress::new(!tracing::enabled!(tracing::Level::INFO));
    let workspace = progress.during("repository", || scan::open(location, &settings, needs))?;
    let Scanned { record, reports, .. } =
        scan::run(&analyzers, &workspace, &settings, &mut team_reports, now, &progress)?;
    workspace.files.cache().save();
    team_reports.warnings.iter().for_each(|warning| output::warn(warning));

    let findings = apex_diagnose::merge(&record, &reports, &crate::registry::rules_across_sources());
    let gaps = findings.metadata.data_sources_unavailable.iter().filter(|gap| gap.source == Source::AgentLogs);
    let mut gaps = gaps.map(|gap| gap.detail.as_str());
    let Some(mut overview) = findings.sessions else {
        return Err(anyhow!("{}", gaps.next().unwrap_or("no agent sessions of this repository")));
    };
    gaps.for_each(output::warn);
    overview.changes.retain(|comparison| arguments.until.is_none_or(|until| comparison.change.time <= until));
    match arguments.format {
        Format::Text => output::print(&render::sessions::text(&overview))?,
        Format::Json => {
            output::print_exactly(&store::to_json(&SessionsOutput { schema_version: SCHEMA_VERSION, overview })?)?
        }
    }
    Ok(ExitCode::SUCCESS)
}
