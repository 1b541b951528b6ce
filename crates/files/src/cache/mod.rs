//! Remembers what was worked out from blobs and commits, which never change. Losing it costs only time.

mod file;
mod memo;
mod searches;
pub use memo::{Cache, hash_of, keep_out_if_secret, note_failed_read};
