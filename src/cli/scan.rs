//! `apex scan`

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result};
use apex_diagnose::Forget;
use apex_model::words::count;
use apex_model::{Findings, ScanRecord, Severity, time};
use apex_workspace::{Analyzer, Needs};
use jiff::Timestamp;
use tracing::info;

use super::common;
use super::flags::Flags;
use super::output::{self, Format};
use crate::scan::{self, Progress, Scanned};
use crate::snapshot::is_repository_only;
use crate::store::history::{Records, cutoff};
use crate::store::team::{self, TeamReports};
use crate::store::{self, read_named_findings};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    flags: Flags,
    /// Use this time as the clock, so that equal inputs give equal bytes
    #[arg(long, value_name = "TIME", value_parser = time::parse_instant)]
    now: Option<Timestamp>,
    /// Adopt a teammate's log report or review, or those in a folder
    #[arg(long, value_name = "PATH")]
    include: Vec<PathBuf>,
    /// Neither read nor write the cache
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
    /// Show no progress and no text summary; warnings, errors and the other formats are still printed
    #[arg(long, short)]
    quiet: bool,
    /// Open the report in a browser
    #[arg(long)]
    open: bool,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    crate::render::page::prepare();
    let (location, mut settings) = arguments.flags.resolve()?;
    settings.cache.take_if(|_| arguments.no_cache);
    // Before anything is written, since it may be the file that this scan replaces.
    let baseline =
        arguments.baseline.as_deref().map(read_named_findings).transpose().context("the baseline cannot be used")?;
    let folder = output::lock(&settings.out_folder(&location), settings.out.is_none())?;
    // After the wait for another scan, so that the history is in the order of the results.
    let now = arguments.now.unwrap_or_else(common::clock);

    let mut team_reports = TeamReports::read(folder.path(), &location.name());
    arguments.include.iter().try_for_each(|given| team_reports.include(given, &location.name()))?;
    // Progress lines and those of `-v` would overwrite each other.
    let progress = Progress::new(!arguments.quiet && !tracing::enabled!(tracing::Level::INFO));
    let analyzers = settings.built_in_analyzers();
    let needs =
        scan::chosen(&analyzers, &settings).into_iter().map(Analyzer::needs).fold(Needs::default(), Needs::union);
    let workspace = progress.during("repository", || scan::open(location, &settings, needs))?;
    let cache = workspace.files.cache().clone();
    cache.keep_answers();
    let Scanned { mut record, reports, snapshot, warnings } =
        scan::run(&analyzers, &workspace, &settings, &mut team_reports, now, &progress)?;
    if record.scan.snapshot.as_ref().is_some_and(is_repository_only) {
        cache.keep_answers();
    }
    scan::unused::settings_files(&workspace.files).iter().for_each(|warning| output::warn(warning));
    // Freeing it piece by piece takes a tenth of a rescan, and the process is about to end.
    std::mem::forget(workspace);
    team_reports.warnings.iter().chain(&warnings).for_each(|warning| output::warn(warning));
    record.baseline = baseline.as_ref().map(Findings::to_baseline);
    let (history_file, mut outdated) = consult_history(folder.path(), &mut record, settings.retention_days);
    let mut files = Vec::from_iter(team_reports.included);
    if !settings.logs.quotes {
        let forget = Forget(analyzers.iter().flat_map(|analyzer| analyzer.quoting_rules()).collect());
        record.baseline.iter_mut().chain(&mut record.past.previous).for_each(|baseline| forget.in_baseline(baseline));
        record.past.points.iter_mut().for_each(|point| forget.in_point(point));
        let rewritten = Records::list(folder.path()).rewritten(&forget)?;
        files.extend(rewritten.into_iter().filter(|(file, _)| *file != history_file && !outdated.contains(file)));
    }
    let start = Instant::now();
    let findings = apex_diagnose::merge(&record, &reports, &crate::registry::rules_across_sources());
    info!(
        "merged {} into {} in {:.0?}",
        count(reports.len(), "report"),
        count(findings.findings.len(), "finding"),
        start.elapsed()
    );

    scan::unused::acceptances(&settings.accept, &reports, &findings).iter().for_each(|warning| output::warn(warning));

    let with_results = || {
        cache.save();
        files.push((store::SNAPSHOT.to_owned(), snapshot));
        files.push((store::SCAN.to_owned(), store::to_json(&record)?));
        files.push((history_file, store::to_json(&apex_diagnose::history_record(&record.past, &findings))?));
        for stored in &reports {
            files.push((stored.file.clone(), stored.report.to_json()?));
        }
        Ok(files)
    };
    outdated.extend(store::replaceable_reports(folder.path()));
    outdated.extend(store::files_in(folder.path(), team::COPIES));
    let is_printed = !arguments.quiet || !matches!(arguments.format, Format::Text);
    let (published, printed) = rayon::join(
        || output::publish(&folder, &findings, with_results, &outdated),
        || is_printed.then(|| output::printed(&findings, arguments.format, folder.path())),
    );
    published?;
    printed.into_iter().try_for_each(|printed| output::print_as(arguments.format, &printed?))?;
    if arguments.open && open::that_detached(folder.path().join(store::PAGE)).is_err() {
        output::warn("no browser could be started for the report");
    }
    Ok(super::gate::conclude(&findings, arguments.fail_on))
}

/// Tells `record` of the earlier scans. It gives the file for this scan, and the files that are to go.
fn consult_history(out: &Path, record: &mut ScanRecord, retention_days: u32) -> (String, Vec<String>) {
    let mut records = Records::list(out);
    let (file, mut outdated) = records.make_room(&record.scan);
    if let Some(cutoff) = cutoff(retention_days, record.scan.generated_at) {
        outdated.extend(records.older_than(cutoff, Some(&file)).into_iter().map(|(file, _)| file));
    }
    record.past = records.past(&file, &record.scan.folder, &mut outdated);
    let problems: std::collections::BTreeSet<String> =
        records.problems.iter().map(|problem| format!("{problem:#}")).collect();
    problems.iter().for_each(|problem| output::warn(problem));
    (file, outdated)
}
