//! A commit, as rules see it.

use std::sync::Arc;

use apex_model::{Agent, Evidence, EvidenceType, LONGEST_SNIPPET, redact, time, words};
use gix::ObjectId;
use serde::{Deserialize, Serialize};

use crate::intent::Intent;
use crate::stored_id;

/// A commit that touches more files is a sweep: a rename or a reformat, which says nothing about any one of them.
const SWEEP: usize = 30;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FileChange {
    /// Many changes share it, and the cache has it once for all of them.
    #[serde(skip)]
    pub path: Arc<str>,
    #[serde(with = "stored_id::optional")]
    pub old: Option<ObjectId>,
    #[serde(with = "stored_id::optional")]
    pub new: Option<ObjectId>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Commit {
    #[serde(with = "stored_id")]
    pub id: ObjectId,
    #[serde(with = "stored_id::optional")]
    pub first_parent: Option<ObjectId>,
    pub is_merge: bool,
    /// The committer's date, in seconds since 1970.
    pub time: i64,
    pub subject: String,
    pub intent: Intent,
    pub is_signed_off: bool,
    /// Version bumps touch the same files every time, and a script does them.
    pub is_release: bool,
    /// Equal for commits of one person.
    pub author: usize,
    pub(super) author_name: String,
    pub(super) author_email: String,
    pub is_bot: bool,
    pub agent: Option<Agent>,
    /// Sorted by path, as they were named then. Empty for a merge.
    pub changes: Vec<FileChange>,
    /// In the window: today's paths of the files that it added or edited, without lockfiles. Sorted.
    pub touched: Vec<String>,
}

impl Commit {
    pub fn short_id(&self) -> String {
        self.id.to_hex_with_len(7).to_string()
    }

    /// The commit as evidence, with its date after `detail`.
    pub fn cite(&self, detail: impl AsRef<str>) -> Evidence {
        let detail = format!("{} on {}", detail.as_ref(), time::date(self.time));
        Evidence {
            snippet: Some(words::clip(&redact::snippet(&self.subject), LONGEST_SNIPPET)),
            ..Evidence::new(EvidenceType::GitLog, self.id.to_string(), detail)
        }
    }

    pub fn is_fix(&self) -> bool {
        matches!(self.intent, Intent::Fix | Intent::Revert)
    }

    pub fn touches(&self, file: &str) -> bool {
        self.touched.binary_search_by(|touched| touched.as_str().cmp(file)).is_ok()
    }

    pub fn change(&self, file: &str) -> Option<&FileChange> {
        self.changes.binary_search_by(|change| (*change.path).cmp(file)).ok().map(|at| &self.changes[at])
    }

    /// One deliberate change by a person or an agent: no merge, bot or sweep.
    pub fn is_work(&self) -> bool {
        !self.is_merge && !self.is_bot && (1..=SWEEP).contains(&self.changes.len())
    }
}
