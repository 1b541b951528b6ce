//! Checks the log reports of other scans against the repository and the settings of this one.

use apex_core::analyzer::{Availability, Scan};
use apex_core::model::Source;

use super::finish::finish;
use crate::settings::Settings;
use crate::store::StoredReport;
use crate::store::team::{self, Shelf};

pub fn checked_copies(shelf: &Shelf, scan: &Scan, settings: &Settings) -> Availability<Vec<StoredReport>> {
    let mut copies: Vec<StoredReport> = shelf.reports.iter().map(|(file, report)| team::copy(file, report)).collect();
    if copies.is_empty() {
        return Ok(copies);
    }
    apex_agent_logs::review(scan, &settings.logs, copies.iter_mut().map(|copy| &mut copy.report.analysis))?;
    for analysis in copies.iter_mut().map(|copy| &mut copy.report.analysis) {
        *analysis = finish(std::mem::take(analysis), Source::AgentLogs, scan.repo, settings)?;
    }
    Ok(copies)
}
