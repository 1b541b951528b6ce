//! The output folder: what is in it, and how it is read and replaced.

mod json;
mod publish;
pub mod team;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use apex_core::model::{Reason, Report, SCHEMA_VERSION, Source};
use apex_core::path;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use json::{TooNew, parse, read, refuse_if_newer, to_json};
pub use publish::Folder;

use crate::baseline::Baseline;
use crate::findings::{Findings, ScanIdentity, SourceGap};
use crate::history::Past;

pub const FINDINGS: &str = "findings.json";
pub const PAGE: &str = "report.html";
pub const SCAN: &str = "scan.json";
pub const SNAPSHOT: &str = "snapshot.json";
pub const HISTORY: &str = "history";
pub const REPORTS: &str = "reports";
const EXTERNAL_REPORTS: &str = "reports/external";

/// `scan.json`: what a merge needs to know that no report can say.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ScanRecord {
    pub schema_version: u32,
    #[serde(flatten)]
    pub scan: ScanIdentity,
    /// The sources that gave no report.
    pub unavailable: Vec<SourceGap>,
    /// The analyzers that ran, and found none of their kind of evidence.
    #[serde(default)]
    pub silent: Vec<String>,
    /// The rules that the settings turn off.
    #[serde(default)]
    pub rules_disabled: Vec<String>,
    /// The scan ids of the log reports that were there, and that a scan without agent-logs kept but did not merge.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub logs_left_out: Vec<String>,
    /// What the findings are compared with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Baseline>,
    /// The scans before this one.
    #[serde(default)]
    pub past: Past,
}

#[derive(Clone, Debug)]
pub struct StoredReport {
    /// From the output folder.
    pub file: String,
    pub report: Report,
}

/// The reports that a scan replaces, or removes if their analyzer does not run.
pub fn replaceable_reports(out: &Path) -> Vec<String> {
    let built_in = crate::scan::registry::names().into_iter().map(|name| format!("{REPORTS}/{name}.json"));
    built_in.filter(|file| out.join(file).symlink_metadata().is_ok()).chain(files_in(out, EXTERNAL_REPORTS)).collect()
}

/// Fails if replacing the results in `out` would destroy what a later apex stored.
pub fn refuse_newer(out: &Path) -> Result<()> {
    let own = [FINDINGS, SCAN, SNAPSHOT].map(str::to_owned).into_iter();
    let mut files = own.chain(replaceable_reports(out)).chain(files_in(out, team::COPIES));
    files.try_for_each(|file| refuse_if_newer(&out.join(file)))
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
    let is_of_team = |file: &String| [team::ORIGINALS, team::COPIES].iter().any(|folder| path::is_within(file, folder));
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
    let mut shelf = team::Shelf::read(out, repository.map_or("", String::as_str));
    warnings.append(&mut shelf.warnings);
    unreadable.append(&mut shelf.gaps);
    let newest =
        newest.or_else(|| shelf.reports.values().map(|report| &report.metadata).max_by_key(|own| own.generated_at));
    let derived = newest.map(|metadata| ScanRecord {
        schema_version: SCHEMA_VERSION,
        scan: ScanIdentity {
            scan_id: metadata.scan_id.clone(),
            repository: metadata.repository.clone(),
            generated_at: metadata.generated_at,
            apex_version: crate::build::VERSION.to_owned(),
            commit: None,
            remote: None,
            folder: String::new(),
            snapshot: None,
        },
        unavailable: Vec::new(),
        baseline: None,
        silent: Vec::new(),
        rules_disabled: Vec::new(),
        past: Past::default(),
        logs_left_out: Vec::new(),
    });
    let mut record: ScanRecord =
        stored.or(derived).with_context(|| format!("{} holds no reports to merge", out.join(REPORTS).display()))?;
    record.unavailable.extend(unreadable);
    team::adopt_unchecked(out, &record, shelf, &mut reports);
    Ok((record, reports))
}

/// Like [`json_files`], and none if the way to `folder` is a link.
pub fn files_in(out: &Path, folder: &str) -> Vec<String> {
    let is_linked = path::upwards(folder).any(|part| !part.is_empty() && out.join(part).is_symlink());
    if is_linked { Vec::new() } else { json_files(out, folder) }
}

/// The JSON files at any depth below `folder`, from `out`, sorted. Links are not followed.
fn json_files(out: &Path, folder: &str) -> Vec<String> {
    let mut files = Vec::new();
    for entry in fs::read_dir(out.join(folder)).into_iter().flatten().flatten() {
        let name = format!("{folder}/{}", entry.file_name().to_string_lossy());
        match entry.file_type() {
            Ok(kind) if kind.is_dir() => files.extend(json_files(out, &name)),
            _ if name.ends_with(".json") => files.push(name),
            _ => {}
        }
    }
    files.sort();
    files
}
