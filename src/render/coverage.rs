//! What a verdict rests on, and what it does not.

use apex_model::words::{self, count, thousands};
use apex_model::{Findings, Source, scan};
use serde::Serialize;

#[derive(Serialize)]
pub struct Coverage {
    /// The sources that were read, as a list in words.
    pub read: String,
    /// Each source that was not read, and what cannot be found without it.
    pub unread: Vec<(String, Option<&'static str>)>,
    /// How many of the guides' claims were checked. Absent when the guides were not read.
    pub claims: Option<String>,
}

pub fn of(findings: &Findings) -> Coverage {
    let (mut read, mut unread) = (Vec::new(), Vec::new());
    for analyzer in analyzers(findings) {
        let has_gap = findings.metadata.data_sources_unavailable.iter().any(|gap| gap.analyzer == analyzer);
        let source = Source::ALL.into_iter().find(|source| source.analyzer() == analyzer);
        match (findings.was_read(analyzer), has_gap) {
            (true, false) => read.push(scan::label(analyzer)),
            (true, true) => read.push(format!("{} (in part)", scan::label(analyzer))),
            (false, _) => unread.push((scan::label(analyzer), source.map(Source::reveals))),
        }
    }
    let claims = findings.summary.claims.map(|claims| match claims.total() {
        0 => "no claims, as no guide makes one".to_owned(),
        total => format!("{} of {} in the guides", thousands(claims.checked() as u64), count(total, "claim")),
    });
    Coverage { read: words::list(read, usize::MAX), unread, claims }
}

/// Those of the six sources, and then any other that has something to say.
pub fn analyzers(findings: &Findings) -> Vec<&str> {
    let (used, unavailable) = (&findings.metadata.data_sources_used, &findings.metadata.data_sources_unavailable);
    let mut analyzers: Vec<&str> = Source::ALL.map(Source::analyzer).into();
    for other in used.iter().map(|used| &*used.analyzer).chain(unavailable.iter().map(|gap| &*gap.analyzer)) {
        if !analyzers.contains(&other) {
            analyzers.push(other);
        }
    }
    analyzers
}
