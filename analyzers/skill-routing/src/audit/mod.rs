//! The audit log of Skillmux, or of apex's own server: what agents asked for, what was offered, and what they took.

mod read;
pub mod report;
mod write;

use std::collections::BTreeSet;

use apex_model::{digest, words};
use jiff::Timestamp;

pub use write::Writer;

/// The part of a log that lies in a window.
#[derive(Debug)]
pub struct Log {
    pub since: Timestamp,
    pub until: Timestamp,
    /// Oldest first.
    pub resolves: Vec<Resolve>,
    /// The skills that were fetched with no request to go with.
    pub uncorrelated: Vec<String>,
    pub damaged_rows: usize,
    /// Older versions do not record them.
    pub records_fetches: bool,
}

/// One request for skills.
#[derive(Debug)]
pub struct Resolve {
    pub id: i64,
    pub time: Timestamp,
    /// As it was typed: not redacted.
    pub query: String,
    pub retrieval: String,
    /// The reason's code, when it fell back to a weaker way of searching.
    pub degradation: Option<String>,
    /// Best first, each once.
    pub candidates: Vec<String>,
    pub latency_ms: f64,
    pub first_fetch: Option<Fetch>,
}

#[derive(Debug)]
pub struct Fetch {
    pub time: Timestamp,
    pub skill_id: String,
    /// `None` when the skill was not on the shortlist.
    pub rank: Option<u32>,
}

impl Resolve {
    pub fn offers_any(&self, ids: &BTreeSet<&str>) -> bool {
        self.candidates.iter().any(|id| ids.contains(id.as_str()))
    }

    /// What was taken from a shortlist that was not empty.
    pub fn accepted(&self) -> Option<&Fetch> {
        self.first_fetch.as_ref().filter(|_| !self.candidates.is_empty())
    }
}

impl Log {
    /// Without one such fetch, a shortlist that seems unused may well have been used.
    pub fn is_correlated(&self) -> bool {
        self.resolves.iter().any(|resolve| resolve.first_fetch.is_some())
    }

    /// As the end of a sentence about the log.
    pub fn damage(&self) -> Option<String> {
        (self.damaged_rows > 0)
            .then(|| format!("has {}; the rest was read", words::count(self.damaged_rows, "damaged or oversized row")))
    }

    pub(crate) fn revision(&self) -> String {
        digest::revision(format!("{:?}", (&self.resolves, &self.uncorrelated, self.damaged_rows)))
    }
}
