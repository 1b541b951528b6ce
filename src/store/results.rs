//! Reads what a scan left in the output folder.

use std::path::Path;

use anyhow::{Context, Result, bail};
use apex_model::scan::{REVIEW, ScanIdentity, SourceGap};
use apex_model::{Findings, REPORT_VERSION, Reason, SCHEMA_VERSION, ScanRecord, Source, StoredReport, path};

use super::json::{TooNew, read, refuse_if_newer};
use super::layout::{EXTERNAL_REPORTS, FINDINGS, REPORTS, SCAN, SNAPSHOT, files_in, json_files};
use super::{reviews, team};

/// The reports that a scan replaces, or removes if their analyzer does not run.
pub fn replaceable_reports(out: &Path) -> Vec<String> {
    let built_in = crate::registry::names().into_iter().chain([REVIEW]).map(|name| format!("{REPORTS}/{name}.json"));
    built_in.filter(|file| out.join(file).symlink_metadata().is_ok()).chain(files_in(out, EXTERNAL_REPORTS)).collect()
}

/// Fails if replacing the results in `out` would destroy what a later apex stored.
pub fn refuse_newer(out: &Path) -> Result<()> {
    [FINDINGS, SNAPSHOT].iter().try_for_each(|file| refuse_if_newer(&out.join(file), SCHEMA_VERSION))?;
    let mut reports = [SCAN.to_owned()].into_iter().chain(replaceable_reports(out)).chain(files_in(out, team::COPIES));
    reports.try_for_each(|file| refuse_if_newer(&out.join(file), REPORT_VERSION))
}

pub fn read_findings(out: &Path) -> Result<Findings> {
    let file = out.join(FINDINGS);
    if file.symlink_metadata().is_err() {
        bail!("{} does not exist; run `apex scan` first, or name its folder with --out", file.display());
    }
    read(&file)
}

/// The reports in `out`. One that cannot be read becomes a gap and a warning, and the others still count.
pub fn read_scan(out: &Path, warnings: &mut Vec<String>) -> Result<(ScanRecord, Vec<StoredReport>)> {
    let (mut reports, mut unreadable) = (Vec::new(), Vec::new());
    let is_of_team = |file: &String| {
        [team::ORIGINALS, team::COPIES, reviews::FOLDER].iter().any(|folder| path::is_within(file, folder))
    };
    for file in json_files(out, REPORTS).into_iter().filter(|file| !is_of_team(file)) {
        match read(&out.join(&file)) {
            Ok(report) => reports.push(StoredReport { file, report }),
            Err(error) if error.is::<TooNew>() => return Err(error),
            Err(error) => {
                warnings.push(format!("{error:#}"));
                let source = Source::ALL.into_iter().find(|source| file.contains(source.analyzer()));
                let detail = format!("{file} is not a valid report");
                unreadable.extend(source.map(|source| SourceGap::of(source, Reason::InvalidReport, detail)));
            }
        }
    }
    let stored = out
        .join(SCAN)
        .exists()
        .then(|| read(&out.join(SCAN)))
        .and_then(|record| record.map_err(|error| warnings.push(format!("{error:#}"))).ok());
    let newest = reports.iter().map(|stored: &StoredReport| &stored.report.metadata).max_by_key(|own| own.generated_at);
    let repository =
        stored.as_ref().map(|record: &ScanRecord| &record.scan.repository).or(newest.map(|own| &own.repository));
    let mut team_reports = team::TeamReports::read(out, repository.map_or("", String::as_str));
    warnings.append(&mut team_reports.warnings);
    unreadable.append(&mut team_reports.gaps);
    let newest = newest
        .or_else(|| team_reports.reports.values().map(|report| &report.metadata).max_by_key(|own| own.generated_at));
    let derived = newest.map(|metadata| {
        ScanRecord::new(ScanIdentity {
            scan_id: metadata.scan_id.clone(),
            repository: metadata.repository.clone(),
            generated_at: metadata.generated_at,
            apex_version: crate::build::VERSION.to_owned(),
            commit: None,
            remote: None,
            folder: String::new(),
            snapshot: None,
        })
    });
    let mut record: ScanRecord =
        stored.or(derived).with_context(|| format!("{} holds no reports to merge", out.join(REPORTS).display()))?;
    record.unavailable.extend(unreadable);
    team::adopt_unchecked(out, &record, team_reports, &mut reports);
    Ok((record, reports))
}

/// Reads a `findings.json`, or the one in a folder.
pub fn read_named_findings(path: &Path) -> Result<Findings> {
    // The user named it, so a link is followed.
    let path = if path.is_symlink() { path.canonicalize().unwrap_or(path.to_owned()) } else { path.to_owned() };
    read(&if path.is_dir() { path.join(FINDINGS) } else { path })
}
