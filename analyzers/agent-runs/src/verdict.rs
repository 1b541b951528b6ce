//! Whether a record can be believed. The status is always derived, and never read from the record.

use apex_model::{SCHEMA_VERSION, redact};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::record::{Note, Record, items, object};
use crate::task::Task;
use crate::{binding, shape};

/// What [`Verdict::unverified`] calls the comparison with the task folder.
pub const TASK_FOLDER: &str = "task_folder";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Complete,
    /// Valid, with fields that are unavailable or checks that were not made.
    Partial,
    Invalid,
}

#[derive(Debug, Serialize)]
pub struct Verdict {
    pub schema_version: u32,
    pub status: Status,
    /// Why it is invalid.
    pub reasons: Vec<String>,
    pub unavailable: Vec<String>,
    /// The checks that were not made.
    pub unverified: Vec<&'static str>,
    pub escalation: Vec<Note>,
    /// Only a valid one.
    #[serde(skip)]
    pub(crate) record: Option<Record>,
}

pub fn verify(record: &[u8], task: Option<&Task>) -> Verdict {
    let (value, mut reasons) = match object(record) {
        Ok(value) => {
            let unbound = task.map(|task| binding::faults(&value, task)).unwrap_or_default();
            let reasons = [shape::faults(&value), unbound].concat();
            (value, reasons)
        }
        Err(fault) => (serde_json::Value::Null, vec![format!("the file {fault}")]),
    };
    let typed = reasons.is_empty().then(|| Record::deserialize(&value));
    let record = typed.and_then(|typed| typed.map_err(|error| reasons.push(error.to_string())).ok());
    let unavailable = shape::unavailable(&value);
    let skipped = [(TASK_FOLDER, task.is_none()), ("harness_drift", shape::admits_unchecked_drift(&value))];
    let unverified: Vec<_> =
        skipped.into_iter().filter_map(|(check, is_skipped)| is_skipped.then_some(check)).collect();
    let notes = items(&value["escalation"]).iter().filter_map(|note| Note::deserialize(note).ok());
    Verdict {
        schema_version: SCHEMA_VERSION,
        status: match record {
            None => Status::Invalid,
            Some(_) if unavailable.is_empty() && unverified.is_empty() => Status::Complete,
            Some(_) => Status::Partial,
        },
        escalation: notes.map(|note| Note { detail: redact::snippet(&note.detail), ..note }).collect(),
        reasons,
        unavailable,
        unverified,
        record,
    }
}
