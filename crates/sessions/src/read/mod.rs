//! Streams a log of any harness into the event model. The format is told from the content, never from the name.

mod claude;
mod code_mode;
mod codex;
mod copilot;
mod cursor;
pub mod cursor_store;
mod document;
mod gemini;
mod json;
mod lines;
mod open;
mod opencode;
mod opencode_store;
mod other_evidence;
mod recorder;
mod sqlite;
mod tally;
pub(crate) mod tools;

pub use open::read;
pub use recorder::Sink;
pub use tally::Tally;
