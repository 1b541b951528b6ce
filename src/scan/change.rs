//! Asks the analyzers what a change broke, and merges that as a scan would.

use apex_files::Location;
use apex_model::scan::ScanIdentity;
use apex_model::{Analysis, Findings, ScanRecord, isolated};
use apex_workspace::change::ChangeSet;
use apex_workspace::{Prepared, Scan};
use jiff::Timestamp;

use super::results::Results;
use super::run::chosen;
use crate::settings::Settings;

/// Nothing of a check is stored, so it needs no id of its own.
const SCAN_ID: &str = "check";

/// Without a change there are no findings.
pub fn of_change(location: &Location, change: Option<&ChangeSet>, settings: &Settings, now: Timestamp) -> Findings {
    let mut record = ScanRecord::new(ScanIdentity {
        scan_id: SCAN_ID.to_owned(),
        repository: location.name(),
        generated_at: now,
        apex_version: crate::build::VERSION.to_owned(),
        commit: None,
        remote: None,
        folder: location.folder.clone(),
        snapshot: None,
    });
    let Some(change) = change else { return apex_diagnose::merge(&record, &[], &[]) };
    let (analyzers, scan) = (settings.built_in_analyzers(), Scan { workspace: &change.after, now, offline: true });
    let mut results = Results::new(&scan, settings, SCAN_ID);
    // One after the other, since the first that needs the earlier commit reads it for all.
    for analyzer in chosen(&analyzers, settings) {
        let Some(problems) = isolated(|| analyzer.check(change).transpose()).transpose() else { continue };
        let report = Prepared::one_report(|| Ok(Analysis { problems: problems?, ..Analysis::default() }));
        let outcome = results.analyze(analyzer, Ok(report));
        results.add(analyzer.name(), analyzer.source(), outcome);
    }
    (record.unavailable, record.view) = (results.unavailable, change.after.view());
    apex_diagnose::merge(&record, &results.reports, &[])
}
