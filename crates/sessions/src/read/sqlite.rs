//! What the readers of databases share.

pub use apex_files::sqlite::{MAGIC, has_table, open};
use rusqlite::Row;
use serde_json::Value;

/// The JSON object in a column of text or bytes.
pub fn record(row: &Row, column: usize) -> Option<Value> {
    super::json::record(row.get_ref(column).ok()?.as_bytes().ok()?)
}
