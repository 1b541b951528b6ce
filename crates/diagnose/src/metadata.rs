//! Says which sources were read, and which were not.

use std::collections::{BTreeMap, BTreeSet};

use apex_model::scan::SourceGap;
use apex_model::view::{Unread, View, session_hash};
use apex_model::{Metadata, Reason, Report, ScanRecord, SkippedFiles, Source, SourceUsed, StoredReport};

use crate::causes::Cause;
use crate::member::origin;

const SKIPPED_EXAMPLES: usize = 5;

pub fn of(record: &ScanRecord, reports: &[&StoredReport], causes: &[Cause], view: View) -> Metadata {
    let used = reports.iter().map(|stored| {
        let draws_on_it = |cause: &&Cause| cause.members.iter().any(|member| member.reports.contains(&origin(stored)));
        SourceUsed {
            source: stored.report.metadata.data_source,
            analyzer: stored.report.metadata.owner().to_owned(),
            report_file: stored.file.clone(),
            contributor: stored.report.metadata.contributor.clone(),
            tools: stored.report.metadata.tools.clone(),
            findings_contributed: causes.iter().filter(draws_on_it).count(),
            covered: stored.report.analysis.scope.covered.clone(),
        }
    });
    Metadata {
        scan: record.scan.clone(),
        data_sources_used: used.collect(),
        data_sources_unavailable: gaps(record, reports),
        analyzers_silent: record.silent.clone(),
        rules_disabled: record.rules_disabled.clone(),
        review_gates: record.review_gates,
        files_skipped: skipped(reports),
        view,
    }
}

/// The scan's own view, with what only the reports know.
pub fn view(record: &ScanRecord, reports: &[&StoredReport]) -> View {
    let mut view = record.view.clone();
    let sessions = reports.iter().flat_map(|stored| &stored.report.analysis.sessions);
    view.sessions = sessions.map(|session| session_hash(&session.id)).collect();
    // A source file is parsed only once a rule asks about it.
    let of_code = reports.iter().filter(|stored| stored.report.metadata.data_source == Source::SourceCode);
    let unparsed: Vec<Unread> = (of_code.flat_map(|stored| &stored.report.analysis.scope.skipped))
        .filter(|file| file.reason == Reason::SyntaxError && !view.unread.iter().any(|known| known.covers(&file.path)))
        .map(|file| Unread { path: file.path.clone(), reason: file.reason, input: None })
        .collect();
    view.unread.extend(unparsed);
    view.unread.sort();
    view
}

fn gaps(record: &ScanRecord, reports: &[&StoredReport]) -> Vec<SourceGap> {
    let has_report = |analyzer: &str| reports.iter().any(|stored| stored.report.metadata.owner() == analyzer);
    let still_true = |gap: &&SourceGap| !has_report(&gap.analyzer) || gap.reason != Reason::NotRun;
    let mut gaps: BTreeSet<SourceGap> = record.unavailable.iter().filter(still_true).cloned().collect();
    for Report { metadata, analysis, .. } in reports.iter().map(|stored| &stored.report) {
        gaps.extend(analysis.scope.gaps.iter().map(|gap| SourceGap {
            source: metadata.data_source,
            analyzer: metadata.owner().to_owned(),
            reason: gap.reason,
            detail: gap.detail.clone(),
        }));
    }
    for source in Source::ALL {
        if !has_report(source.analyzer()) && gaps.iter().all(|gap| gap.analyzer != source.analyzer()) {
            gaps.insert(SourceGap::of(source, Reason::NotRun, "there is no report from it".to_owned()));
        }
    }
    gaps.into_iter().collect()
}

fn skipped(reports: &[&StoredReport]) -> Vec<SkippedFiles> {
    let mut by_reason: BTreeMap<Reason, BTreeSet<&String>> = BTreeMap::new();
    for file in reports.iter().flat_map(|stored| &stored.report.analysis.scope.skipped) {
        by_reason.entry(file.reason).or_default().insert(&file.path);
    }
    let summarise = |(reason, paths): (Reason, BTreeSet<&String>)| SkippedFiles {
        reason,
        count: paths.len(),
        examples: paths.into_iter().take(SKIPPED_EXAMPLES).cloned().collect(),
    };
    by_reason.into_iter().map(summarise).collect()
}
