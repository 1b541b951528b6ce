//! Remembers what was worked out from blobs and commits, which never change. Losing it costs only time.

mod file;
mod memo;
pub use memo::{Cache, note_failed_read};
