//! What a scan had in view, and what each problem rests on. Together they tell "fixed" from "not checked".

use std::collections::BTreeSet;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::availability::Reason;
use crate::{digest, path};

/// Two of a team's sessions are unlikely to share this many digits of a hash.
const SESSION_DIGITS: usize = 10;

/// A kind of file that rules read as a whole, so that one unread file can change what they say of the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    Guides,
    /// Manifests and task files.
    Tasks,
    Ci,
    Code,
    Tests,
}

/// A file, or a whole folder, that the scan did not read.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Unread {
    pub path: String,
    pub reason: Reason,
    /// Absent if it bears only on the problems that cite it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<Input>,
}

impl Unread {
    pub fn covers(&self, file: &str) -> bool {
        path::is_within(file, &self.path)
    }
}

/// The part of the history that was weighed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Period {
    #[schemars(with = "String")]
    pub from: Timestamp,
    #[schemars(with = "String")]
    pub to: Timestamp,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct View {
    /// Sorted by path.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unread: Vec<Unread>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub history: Option<Period>,
    /// A short hash of each agent session that was read.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub sessions: BTreeSet<String>,
    /// The rules that held a problem back, because an unread file could disprove it.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub rules_withheld: BTreeSet<String>,
}

impl View {
    /// The unread paths that rules would have read as a whole.
    pub fn unread_inputs(&self) -> BTreeSet<&str> {
        self.unread.iter().filter(|unread| unread.input.is_some()).map(|unread| unread.path.as_str()).collect()
    }

    pub fn lacks_any(&self, inputs: &[Input]) -> bool {
        self.unread.iter().filter_map(|unread| unread.input).any(|input| inputs.contains(&input))
    }
}

/// What a later scan must have in view to call a problem fixed.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Basis {
    /// The files that it cites.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub files: BTreeSet<String>,
    /// For a problem that is counted in the window: the time from which history must still be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub history_from: Option<Timestamp>,
    /// The newest sessions that show it, as in the view.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub sessions: BTreeSet<String>,
    /// For a problem that was not checked: the unread paths that hid it.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub hidden_by: BTreeSet<String>,
    /// For a problem whose commits or sessions have left the view: the last scan that saw it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub last_seen: Option<Timestamp>,
}

pub fn session_hash(id: &str) -> String {
    digest::sha256_hex(id)[..SESSION_DIGITS].to_owned()
}
