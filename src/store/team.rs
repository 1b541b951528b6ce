//! The log reports of a team.
//!
//! Each contributor's report lies in `reports/agent-logs/`, exactly as their scan wrote it. What is merged of one that
//! another scan wrote is a copy in `reports/adopted/`, which is made anew each time.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use apex_model::scan::SourceGap;
use apex_model::{Analysis, REPORT_VERSION, Reason, Report, ScanRecord, Source, StoredReport, path, regex};

use super::json::read;
use super::layout::{FINDINGS, files_in, json_files};
use super::reviews::{self, Review};

pub const ORIGINALS: &str = "reports/agent-logs";
pub const COPIES: &str = "reports/adopted";
const LONGEST_NAME: usize = 60;

/// The contributors' reports that a scan or a merge finds.
#[derive(Default)]
pub struct TeamReports {
    /// By their file.
    pub reports: BTreeMap<String, Report>,
    /// The included reports, which are yet to be put in their files.
    pub included: BTreeMap<String, String>,
    /// The included reviews, which the scan weighs against those that are stored.
    pub reviews: Vec<Review>,
    pub gaps: Vec<SourceGap>,
    pub warnings: Vec<String>,
}

/// A contributor's name as a file name; empty if nothing of it can be one.
pub fn file_name(contributor: &str) -> String {
    let safe = regex!(r"[^\w.-]+").replace_all(contributor, "-");
    safe.trim_matches(['.', '-']).chars().take(LONGEST_NAME).collect()
}

pub fn file_of(contributor: &str) -> String {
    format!("{ORIGINALS}/{}.json", file_name(contributor))
}

impl TeamReports {
    pub fn read(out: &Path, repository: &str) -> Self {
        let mut team_reports = Self::default();
        for file in files_in(out, ORIGINALS) {
            if let Some(report) = team_reports.validated(read(&out.join(&file)), &file, repository) {
                team_reports.reports.insert(file, report);
            }
        }
        team_reports
    }

    /// Takes in a log report or a review, or those in a folder, which may be a whole output folder.
    pub fn include(&mut self, given: &Path, repository: &str) -> Result<()> {
        let given = given.canonicalize().with_context(|| format!("cannot include {}", given.display()))?;
        let inner = |own: &str| [own, path::name(own)].map(|name| given.join(name)).into_iter().find(|at| at.is_dir());
        let is_output = given.join(FINDINGS).is_file() || given.join(reviews::FOLDER).is_dir();
        let mut folders = Vec::from_iter(inner(ORIGINALS));
        if folders.is_empty() && !is_output {
            folders.push(given.clone());
        } else {
            folders.extend(inner(reviews::FOLDER));
        }
        let files_of = |folder: &PathBuf| Vec::from_iter(json_files(folder, ".").iter().map(|file| folder.join(file)));
        let files: Vec<PathBuf> = match given.is_dir() {
            true => folders.iter().flat_map(files_of).collect(),
            false => vec![given.clone()],
        };
        if files.is_empty() {
            self.warnings.push(format!("{} holds no reports to include", given.display()));
        }
        for source in files {
            let shown = source.file_name().unwrap_or_default().to_string_lossy();
            if let Ok(review) = read(&source) {
                self.reviews.push(review);
                continue;
            }
            let Some(report) = self.validated(read(&source), &shown, repository) else { continue };
            let file = file_of(report.metadata.contributor.as_deref().unwrap_or(""));
            if let Some(kept) =
                self.reports.get(&file).filter(|kept| kept.metadata.generated_at > report.metadata.generated_at)
            {
                self.warnings
                    .push(format!("{shown} was left out: {file} is newer, from {}", kept.metadata.generated_at));
                continue;
            }
            let content = std::fs::read_to_string(&source).or_else(|_| report.to_json())?;
            if self.included.insert(file.clone(), content).is_some() {
                self.warnings.push(format!("{shown} replaces another included report of the same contributor"));
            }
            self.reports.insert(file, report);
        }
        Ok(())
    }

    /// Makes room for a report that this scan wrote.
    pub fn supersede(&mut self, file: &str) {
        self.reports.remove(file);
        if self.included.remove(file).is_some() {
            self.warnings
                .push(format!("this scan wrote {file} itself, so the included report of that name was left out"));
        }
    }

    fn validated(&mut self, report: Result<Report>, shown: &str, repository: &str) -> Option<Report> {
        let (cause, detail) = match report.map(|report| (fits(&report, repository), report)) {
            Ok((Ok(()), report)) => return Some(report),
            Ok((Err(fault), _)) => (format!("{shown} {fault}"), format!("{shown} {fault}")),
            // The error names a path of this machine, which is for the terminal only.
            Err(error) => (format!("{error:#}"), format!("{shown} is not a report that this apex can read")),
        };
        self.warnings.push(cause);
        self.gaps.push(SourceGap::of(Source::AgentLogs, Reason::InvalidReport, detail));
        None
    }
}

fn fits(report: &Report, repository: &str) -> Result<()> {
    let metadata = &report.metadata;
    let is_named = metadata.contributor.as_deref().is_some_and(|name| !file_name(name).is_empty());
    ensure!(metadata.data_source == Source::AgentLogs && is_named, "is not a contributor's log report");
    is_about(&metadata.repository, repository)
}

/// The error ends a sentence about the file that names `theirs`.
pub fn is_about(theirs: &str, ours: &str) -> Result<()> {
    // A fork has another owner, and a clone without a remote has its folder's name.
    let name = |repository: &str| repository.rsplit_once('/').map(|(_, name)| name.to_lowercase());
    let is_same = name(theirs).zip(name(ours)).is_none_or(|(theirs, ours)| theirs == ours);
    ensure!(is_same, "is about {}, another repository", apex_model::quote::quote(theirs));
    Ok(())
}

/// The copy to merge: only what a log report may hold, with its quotes redacted and cut once more.
pub fn copy(file: &str, original: &Report) -> StoredReport {
    let Report { mut metadata, analysis, .. } = original.clone();
    let Analysis { scope, activity, sessions, mut observations, .. } = analysis;
    for sighting in observations.iter_mut().flat_map(|observation| &mut observation.sightings) {
        sighting.location = apex_model::quote::without_identity(&sighting.location);
        let texts = sighting.snippet.iter_mut().chain(&mut sighting.remedy);
        texts.for_each(|text| *text = apex_model::quote::quote(text));
    }
    metadata.origin_scan_id = Some(metadata.scan_id.clone());
    metadata.contributor.iter_mut().chain(&mut metadata.tools).for_each(|name| *name = apex_model::quote::quote(name));
    let analysis = Analysis { scope, activity, sessions, observations, ..Analysis::default() };
    StoredReport {
        file: file.replacen(ORIGINALS, COPIES, 1),
        report: Report { schema_version: REPORT_VERSION, metadata, analysis },
    }
}

/// Gives the copies the scan's id, and leaves each session in only the first report that has it.
pub fn count_sessions_once(scan_id: &str, own: &[StoredReport], copies: &mut [StoredReport]) {
    let sessions = own.iter().flat_map(|stored| &stored.report.analysis.sessions);
    let mut counted: HashSet<String> = sessions.map(|session| session.id.clone()).collect();
    for Report { metadata, analysis, .. } in copies.iter_mut().map(|copy| &mut copy.report) {
        scan_id.clone_into(&mut metadata.scan_id);
        analysis.sessions.retain(|session| counted.insert(session.id.clone()));
        analysis.count_sessions();
    }
}

/// For `apex merge`, which cannot see the repository: a copy that the scan checked is kept, and any other is new.
pub fn adopt_unchecked(out: &Path, record: &ScanRecord, team_reports: TeamReports, reports: &mut Vec<StoredReport>) {
    let scan_id = &record.scan.scan_id;
    let mut copies = Vec::new();
    for (file, original) in team_reports.reports {
        if original.metadata.scan_id == *scan_id {
            reports.push(StoredReport { file, report: original });
        } else if !record.logs_left_out.contains(&original.metadata.scan_id) {
            let mut new = copy(&file, &original);
            let is_current = |old: &Report| {
                old.metadata.scan_id == *scan_id && old.metadata.origin_scan_id == new.report.metadata.origin_scan_id
            };
            if let Some(checked) = read(&out.join(&new.file)).ok().filter(is_current) {
                new.report = checked;
            }
            copies.push(new);
        }
    }
    count_sessions_once(scan_id, reports, &mut copies);
    reports.extend(copies);
}
