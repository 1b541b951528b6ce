//! The output folder: what is in it, and how it is read and replaced.

mod publish;
pub mod team;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use apex_core::model::{Reason, Report, SCHEMA_VERSION, Source, slug};
use apex_core::{path, text};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use publish::Folder;

use crate::baseline::Baseline;
use crate::findings::{Findings, ScanIdentity, SourceGap};

pub const FINDINGS: &str = "findings.json";
pub const PAGE: &str = "report.html";
pub const SCAN: &str = "scan.json";
pub const REPORTS: &str = "reports";

/// `scan.json`: what a merge needs to know that no report can say.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ScanRecord {
    pub schema_version: u32,
    #[serde(flatten)]
    pub scan: ScanIdentity,
    /// The sources that gave no report.
    pub unavailable: Vec<SourceGap>,
    /// The scan ids of the log reports that were there, and that a scan without agent-logs kept but did not merge.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub logs_left_out: Vec<String>,
    /// What the findings are compared with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Baseline>,
}

#[derive(Clone, Debug)]
pub struct StoredReport {
    /// From the output folder.
    pub file: String,
    pub report: Report,
}

/// The file was written by a later apex. It must be neither misread nor replaced.
#[derive(Debug)]
struct TooNew(PathBuf, u64);

impl std::fmt::Display for TooNew {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            formatter,
            "{} has format version {}, and this apex reads up to {SCHEMA_VERSION}; upgrade apex",
            self.0.display(),
            self.1
        )
    }
}

impl std::error::Error for TooNew {}

/// A CI runner obeys `##[` anywhere in what is printed, so that is written with an escape.
pub fn to_json(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string_pretty(value)?.replace("##[", r"##\u005b") + "\n")
}

pub fn read<T: DeserializeOwned>(file: &Path) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        schema_version: u64,
    }
    let shown = file.display();
    if file.symlink_metadata().is_ok_and(|found| !found.is_file()) {
        bail!("{shown} is not a plain file");
    }
    let content = text::decode(fs::read(file).with_context(|| format!("cannot read {shown}"))?).unwrap_or_default();
    let invalid = || format!("{shown} is not a file that apex wrote");
    let version = serde_json::from_str::<Versioned>(&content).with_context(invalid)?.schema_version;
    if version > u64::from(SCHEMA_VERSION) {
        return Err(TooNew(file.to_owned(), version).into());
    }
    serde_json::from_str(&content).with_context(invalid)
}

/// Fails if replacing the results in `out` would destroy what a later apex stored.
pub fn refuse_newer(out: &Path) -> Result<()> {
    let errors = [FINDINGS, SCAN].into_iter().filter_map(|name| read::<serde::de::IgnoredAny>(&out.join(name)).err());
    errors.into_iter().find(anyhow::Error::is::<TooNew>).map_or(Ok(()), Err)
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
                let source = Source::ALL.into_iter().find(|source| file.contains(&slug(source).replace('_', "-")));
                let detail = format!("{file} is not a valid report");
                unreadable.extend(source.map(|source| SourceGap { source, reason: Reason::InvalidReport, detail }));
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
            apex_version: env!("CARGO_PKG_VERSION").to_owned(),
            commit: None,
            remote: None,
            folder: String::new(),
        },
        unavailable: Vec::new(),
        baseline: None,
        logs_left_out: Vec::new(),
    });
    let mut record: ScanRecord =
        stored.or(derived).with_context(|| format!("{} holds no reports to merge", out.join(REPORTS).display()))?;
    record.unavailable.extend(unreadable);
    team::adopt_unchecked(out, &record, shelf, &mut reports);
    Ok((record, reports))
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
