//! What the readers of databases share.

pub use apex_files::sqlite::{MAGIC, has_table, open};
use rusqlite::Row;

use super::json::{self, Json};

/// The JSON object in a column of text or bytes.
pub fn record(row: &Row, column: usize) -> Option<Json<'static>> {
    json::record(row.get_ref(column).ok()?.as_bytes().ok()?).map(Json::into_owned)
}
