//! `apex scan`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use apex_core::model::Severity;
use apex_core::time;
use jiff::Timestamp;

use super::output::{self, Format};
use crate::baseline::{Baseline, read_findings};
use crate::scan::{self, Progress, registry};
use crate::settings::{Layer, Logs, Settings, Skills};
use crate::store::team::{self, Shelf};
use crate::{merge, store};

#[derive(clap::Args)]
pub struct Arguments {
    /// A repository, or a folder in one
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Where to write the results [default: .apex at the git root]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Run only these analyzers, separated by commas; `apex rules` lists them
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    only: Option<Vec<String>>,
    /// Do not run these analyzers
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    skip: Option<Vec<String>>,
    /// How much history to weigh, back from HEAD's date: 12h, 30d, 2w, 6m, 1y or a date [default: 6m]
    #[arg(long, value_name = "WINDOW")]
    since: Option<String>,
    /// Use this time as the clock, so that equal inputs give equal bytes
    #[arg(long, value_name = "TIME", value_parser = time::parse_instant)]
    now: Option<Timestamp>,
    /// Read the agent logs in this file or folder, and discover none; every session there counts as this repository's
    #[arg(long, value_name = "PATH")]
    logs: Vec<PathBuf>,
    /// The name of your log report [default: your user name]
    #[arg(long, value_name = "NAME")]
    contributor: Option<String>,
    /// Adopt a teammate's log report, or those in a folder
    #[arg(long, value_name = "PATH")]
    include: Vec<PathBuf>,
    /// Skillmux's audit log [default: its usual place]
    #[arg(long, value_name = "FILE")]
    audit: Option<PathBuf>,
    /// Make no network request
    #[arg(long)]
    offline: bool,
    /// Neither read nor write the cache of GitHub's replies
    #[arg(long)]
    no_cache: bool,
    /// Mark what is new since this earlier scan: its findings.json, or its output folder
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Exit with 1 on a finding of this impact level or above; with a baseline, only on a new one
    #[arg(long, value_name = "LEVEL", value_parser = super::gate::level())]
    fail_on: Option<Severity>,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let Arguments {
        path,
        out,
        only,
        skip,
        since,
        now,
        logs,
        contributor,
        include,
        audit,
        offline,
        no_cache,
        baseline,
        fail_on,
        format,
    } = arguments;
    let location = super::locate(&path)?;
    let logs = Logs { paths: (!logs.is_empty()).then_some(logs), contributor, quotes: None };
    let flags = Layer {
        out,
        only,
        skip,
        since,
        logs,
        skills: Skills { audit },
        offline: offline.then_some(true),
        ..Layer::default()
    };
    let mut settings = Settings::resolve(flags, &location)?;
    settings.cache.take_if(|_| no_cache);
    // Before anything is written, since it may be the file that this scan replaces.
    let baseline = baseline.as_deref().map(read_findings).transpose().context("the baseline cannot be used")?;
    settings.warnings.iter().for_each(|warning| output::warn(warning));
    let now = now.unwrap_or_else(|| time::instant(Timestamp::now().as_second()));

    let folder = output::lock(&settings.out_folder(&location), settings.out.is_none())?;
    let mut shelf = Shelf::read(folder.path(), &location.name());
    include.iter().try_for_each(|given| shelf.include(given, &location.name()))?;
    let (mut record, reports) =
        scan::run(&registry::configured(&settings), location, &settings, &mut shelf, now, &Progress::new(true))?;
    record.baseline = baseline.as_ref().map(Baseline::from);
    shelf.warnings.iter().for_each(|warning| output::warn(warning));
    let mut files = Vec::from_iter(shelf.included);
    files.push((store::SCAN.to_owned(), store::to_json(&record)?));
    for stored in &reports {
        files.push((stored.file.clone(), store::to_json(&stored.report)?));
    }
    let mut outdated: Vec<String> =
        registry::names().iter().map(|name| format!("{}/{name}.json", store::REPORTS)).collect();
    outdated.extend(team::files_in(folder.path(), team::COPIES));
    let findings = merge::merge(&record, &reports);
    output::deliver(&folder, &findings, files, &outdated, format)?;
    Ok(super::gate::conclude(&findings, fail_on))
}
