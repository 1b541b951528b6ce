//! `apex scan`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use apex_core::time;
use jiff::Timestamp;

use super::output::{self, Format};
use crate::scan::{self, Progress, registry};
use crate::settings::{Layer, Settings};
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
    /// Make no network request
    #[arg(long)]
    offline: bool,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let Arguments { path, out, only, skip, since, now, offline, format } = arguments;
    let location = super::locate(&path)?;
    let flags = Layer { out, only, skip, since, offline: offline.then_some(true), ..Layer::default() };
    let settings = Settings::resolve(flags, &location)?;
    settings.warnings.iter().for_each(|warning| output::warn(warning));
    let now = now.unwrap_or_else(|| time::instant(Timestamp::now().as_second()));

    let folder = output::lock(&settings.out_folder(&location), settings.out.is_none())?;
    let (record, reports) = scan::run(&registry::analyzers(), location, &settings, now, &Progress::new(true))?;
    let mut files = vec![(store::SCAN.to_owned(), store::to_json(&record)?)];
    for stored in &reports {
        files.push((stored.file.clone(), store::to_json(&stored.report)?));
    }
    let outdated: Vec<String> =
        registry::names().iter().map(|name| format!("{}/{name}.json", store::REPORTS)).collect();
    output::deliver(&folder, &merge::merge(&record, &reports), files, &outdated, format)?;
    Ok(ExitCode::SUCCESS)
}
