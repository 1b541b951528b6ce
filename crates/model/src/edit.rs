//! Edits that are certain enough for `apex fix` to make.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Edit {
    pub path: String,
    /// The SHA-256 of the file when it was scanned. Absent for a file that is to be created.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sha256: Option<String>,
    #[serde(flatten)]
    pub change: Change,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "operation", rename_all = "snake_case")]
pub enum Change {
    /// Replaces `old` with `new` on a line.
    Replace {
        line: usize,
        /// The byte of the line at which `old` starts. Absent in what the first release stored.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        at: Option<usize>,
        old: String,
        new: String,
    },
    /// Adds a paragraph at the end of the file, or a line at the end of a section.
    Append {
        /// The section's heading. It is added if the file lacks it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        under: Option<String>,
        text: String,
    },
    /// Creates the file.
    Create { text: String },
}

impl Edit {
    pub fn create(path: &str, text: String) -> Self {
        Self { path: path.to_owned(), sha256: None, change: Change::Create { text } }
    }
}
