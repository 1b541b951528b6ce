//! Which sources were read, and how to get the rest.

use apex_model::{Findings, Source, SourceUsed};
use apex_workspace::Remedy;
use serde::Serialize;

use crate::remedy::remedy;

#[derive(Serialize)]
pub struct SourceState<'a> {
    label: String,
    /// `read`, `partial` or `missing`.
    state: &'static str,
    /// Each gap's own words, and the way to close it.
    gaps: Vec<(&'a str, Option<Remedy>)>,
    reports: Vec<&'a SourceUsed>,
}

/// The six sources, and then any other analyzer that has something to say.
pub fn all(findings: &Findings) -> Vec<SourceState<'_>> {
    let (used, unavailable) = (&findings.metadata.data_sources_used, &findings.metadata.data_sources_unavailable);
    let mut analyzers: Vec<&str> = Source::ALL.map(Source::analyzer).into();
    for other in used.iter().map(|used| &*used.analyzer).chain(unavailable.iter().map(|gap| &*gap.analyzer)) {
        analyzers.extend((!analyzers.contains(&other)).then_some(other));
    }
    let describe = |analyzer: &str| {
        let gaps = unavailable.iter().filter(|gap| gap.analyzer == analyzer);
        let gaps: Vec<_> = gaps.map(|gap| (gap.detail.as_str(), remedy(analyzer, gap.reason))).collect();
        let state = match (findings.was_read(analyzer), gaps.is_empty()) {
            (true, true) => "read",
            (true, false) => "partial",
            (false, _) => "missing",
        };
        let reports = used.iter().filter(|used| used.analyzer == analyzer).collect();
        SourceState { label: apex_model::scan::label(analyzer), state, gaps, reports }
    };
    analyzers.into_iter().map(describe).collect()
}
