//! Checks the log reports of other scans against the repository and the settings of this one.

use anyhow::Result;
use apex_model::scan::SourceGap;
use apex_model::{Gap, Source, StoredReport, digest, isolated};
use apex_workspace::{Analyzer, Scan};

use super::finish::finish;
use crate::settings::Settings;
use crate::store::team::{self, Shelf};

/// Takes the reports that `logs` is about to replace off the shelf, and gives the snapshot's entry for the rest.
pub fn resolve(shelf: &mut Shelf, logs: &dyn Analyzer, scan: &Scan) -> Result<Option<(String, String)>> {
    let own = isolated(|| logs.contributions(scan)).unwrap_or_default();
    own.iter().filter_map(|part| part.contributor.as_deref()).for_each(|name| shelf.supersede(&team::file_of(name)));
    let revision = digest::revision(serde_json::to_vec(&shelf.reports)?);
    Ok((!shelf.reports.is_empty()).then(|| (format!("{}/adopted", logs.name()), revision)))
}

pub fn checked_copies(
    shelf: &mut Shelf,
    scan: &Scan,
    settings: &Settings,
    gaps: &mut Vec<SourceGap>,
) -> Vec<StoredReport> {
    gaps.append(&mut shelf.gaps);
    let mut copies: Vec<StoredReport> = shelf.reports.iter().map(|(file, report)| team::copy(file, report)).collect();
    if copies.is_empty() {
        return copies;
    }
    let check = || {
        apex_agent_logs::review(scan, &settings.logs, copies.iter_mut().map(|copy| &mut copy.report.analysis))?;
        for analysis in copies.iter_mut().map(|copy| &mut copy.report.analysis) {
            *analysis = finish(std::mem::take(analysis), Source::AgentLogs, scan.repo, settings)?;
        }
        Ok(copies)
    };
    isolated(check).unwrap_or_else(|Gap { reason, detail }| {
        gaps.push(SourceGap::of(Source::AgentLogs, reason, detail));
        Vec::new()
    })
}
