//! What references are checked against.

use apex_commands::Commands;
use apex_files::Files;
use apex_history::History;

/// What references are checked against.
#[derive(Clone, Copy)]
pub struct Checker<'a> {
    pub files: &'a Files,
    pub commands: &'a Commands,
    pub history: Option<&'a History>,
}
