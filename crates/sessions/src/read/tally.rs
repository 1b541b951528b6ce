//! How the reading of a log went.

use apex_model::Reason;

use super::json::Json;

/// How the reading of a log went.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub bytes: usize,
    pub records: usize,
    /// Cut off, glued together or not JSON.
    pub malformed: usize,
    /// Of a type that no reader knows.
    pub unknown: usize,
    /// A session has tool calls and no prompt that its reader knows, which is how a changed format shows.
    pub lacks_prompts: bool,
    /// Why the log was not read, or not to its end.
    pub fault: Option<Reason>,
    /// It is another analyzer's evidence, or none of its sessions turned out to be this repository's.
    pub is_foreign: bool,
}

impl Tally {
    pub(super) fn count<'a>(&mut self, record: Option<Json<'a>>) -> Option<Json<'a>> {
        *(if record.is_some() { &mut self.records } else { &mut self.malformed }) += 1;
        record
    }

    /// Skips a record, and counts it unless its type is among the `known` ones.
    pub(super) fn pass_over(&mut self, kind: &str, known: &str) {
        self.unknown += usize::from(!known.split_whitespace().any(|known| known == kind));
    }
}
