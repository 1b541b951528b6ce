//! Which sources were read, and how to get the rest.

use apex_model::{Findings, SourceUsed};
use apex_workspace::Remedy;
use serde::Serialize;

use crate::remedy::remedy;
use crate::render::coverage;

#[derive(Serialize)]
pub struct SourceState<'a> {
    label: String,
    analyzer: &'a str,
    /// Each gap's own words, and the way to close it.
    gaps: Vec<(&'a str, Option<Remedy>)>,
    reports: Vec<&'a SourceUsed>,
}

pub fn all(findings: &Findings) -> Vec<SourceState<'_>> {
    let (used, unavailable) = (&findings.metadata.data_sources_used, &findings.metadata.data_sources_unavailable);
    let describe = |analyzer| {
        let gaps = unavailable.iter().filter(|gap| gap.analyzer == analyzer);
        let gaps = gaps.map(|gap| (gap.detail.as_str(), remedy(analyzer, gap.reason))).collect();
        let reports = used.iter().filter(|used| used.analyzer == analyzer).collect();
        SourceState { label: apex_model::scan::label(analyzer), analyzer, gaps, reports }
    };
    coverage::analyzers(findings).into_iter().map(describe).collect()
}
