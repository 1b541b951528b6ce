//! `apex check`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use apex_model::Severity;

use super::output::{self, Format};
use super::{common, gate};
use crate::check::{self, Span};
use crate::settings::{Layer, Settings};
use crate::{render, store};

#[derive(clap::Args)]
pub struct Arguments {
    /// A repository, or the folder in it whose changes count [default: all of this repository]
    path: Option<PathBuf>,
    /// Check what is staged, and not all uncommitted work
    #[arg(long)]
    staged: bool,
    /// Check all since the work forked from this commit, branch or tag
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Check this commit in place of the work tree
    #[arg(long, value_name = "REV", conflicts_with = "staged")]
    rev: Option<String>,
    /// Exit with 1 on a finding of this impact level or above
    #[arg(long, value_name = "LEVEL", value_parser = gate::level())]
    fail_on: Option<Severity>,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Print no text unless there is a finding
    #[arg(long, short)]
    quiet: bool,
    /// Ask only these analyzers, separated by commas
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    only: Option<Vec<String>>,
    /// Do not ask these analyzers
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    skip: Option<Vec<String>>,
    /// How much history to weigh: 12h, 30d, 2w, 6m, 1y or a date [default: 6m]
    #[arg(long, value_name = "WINDOW")]
    since: Option<String>,
    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
    #[command(flatten)]
    of_scan: OfScan,
}

/// Users' settings of the pre-commit hook may pass any flag of `apex scan`. These mean nothing to a check.
#[derive(clap::Args)]
struct OfScan {
    #[arg(long, hide = true)]
    offline: bool,
    #[arg(long, hide = true)]
    open: bool,
    #[arg(long, hide = true)]
    out: Option<PathBuf>,
    #[arg(long, hide = true)]
    baseline: Option<PathBuf>,
    #[arg(long, hide = true)]
    now: Option<String>,
    #[arg(long, hide = true)]
    contributor: Option<String>,
    #[arg(long, hide = true)]
    audit: Option<PathBuf>,
    #[arg(long, hide = true)]
    logs: Vec<PathBuf>,
    #[arg(long, hide = true)]
    include: Vec<PathBuf>,
    #[arg(long, hide = true)]
    analyzer: Vec<String>,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let mut location = match &arguments.path {
        Some(path) => common::locate(path)?,
        None => common::whole_repository(Path::new("."))?,
    };
    if let Some(revision) = &arguments.rev {
        location = location.at(revision).map_err(|cause| anyhow!(cause)).context("--rev cannot be used")?;
    }
    let Arguments { only, skip, since, base, of_scan, .. } = arguments;
    let mut settings = Settings::resolve(Layer { only, skip, since, out: of_scan.out, ..Layer::default() }, &location)?;
    settings.warnings.iter().for_each(|warning| output::warn(warning));
    if !of_scan.analyzer.is_empty() {
        output::warn("a check runs no external analyzer; `apex scan` and the pre-commit hook `apex-scan` do");
    }
    settings.cache.take_if(|_| arguments.no_cache);
    let index = std::env::var_os("GIT_INDEX_FILE").map(|file| location.root.join(file));
    let checked = check::run(location, &settings, &Span { base, is_staged: arguments.staged, index }, common::clock())?;
    match arguments.format {
        Format::Text if arguments.quiet && checked.findings.findings.is_empty() => {}
        Format::Text => output::print(&render::check::text(&checked))?,
        Format::Json => output::print_exactly(&store::to_json(&checked.result())?)?,
        Format::Markdown => output::print_exactly(&render::check::summary(&checked))?,
        Format::Github => output::print_exactly(&render::check::commands(&checked))?,
        Format::Sarif => output::print_findings(&checked.findings, Format::Sarif, Path::new(""))?,
    }
    Ok(gate::enforce(&checked.findings, arguments.fail_on))
}
