//! Checks the reports of other scans against the repository and the settings of this one.

use anyhow::Result;
use apex_model::scan::SourceGap;
use apex_model::{Gap, Reason, StoredReport, digest, isolated, redact};
use apex_workspace::{Analyzer, Scan};

use super::finish::finish;
use crate::settings::Settings;
use crate::store::team::{self, TeamReports};

/// Drops the stored reports that this scan will overwrite. Returns a hash of the others for `snapshot.json`.
pub fn drop_replaced(team_reports: &mut TeamReports, contributors: &[String]) -> Result<Option<String>> {
    contributors.iter().for_each(|name| team_reports.supersede(&team::file_of(name)));
    let revision = digest::revision(serde_json::to_vec(&team_reports.reports)?);
    Ok((!team_reports.reports.is_empty()).then_some(revision))
}

pub fn checked_copies(
    team_reports: &mut TeamReports,
    analyzer: &dyn Analyzer,
    scan: &Scan,
    settings: &Settings,
    gaps: &mut Vec<SourceGap>,
) -> Vec<StoredReport> {
    gaps.append(&mut team_reports.gaps);
    let mut copies: Vec<StoredReport> =
        team_reports.reports.iter().map(|(file, report)| team::copy(file, report)).collect();
    let Some(reviewer) = analyzer.team().filter(|_| !copies.is_empty()) else { return Vec::new() };
    let check = || {
        for analysis in copies.iter_mut().map(|copy| &mut copy.report.analysis) {
            let redacted = redact::all(std::mem::take(analysis));
            *analysis =
                redacted.map_err(|_| Gap::new(Reason::InvalidReport, "an adopted report could not be redacted"))?;
        }
        reviewer.review(scan, copies.iter_mut().map(|copy| &mut copy.report.analysis).collect())?;
        for analysis in copies.iter_mut().map(|copy| &mut copy.report.analysis) {
            *analysis = finish(std::mem::take(analysis), analyzer.source(), scan.workspace, settings)?;
        }
        Ok(copies)
    };
    isolated(check).unwrap_or_else(|Gap { reason, detail }| {
        gaps.push(SourceGap::of(analyzer.source(), reason, detail));
        Vec::new()
    })
}
