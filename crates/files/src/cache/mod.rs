//! Remembers what was worked out from blobs and commits, which never change. Losing it costs only time.

mod file;
mod memo;
mod searches;
pub(crate) use memo::note_failed_read;
pub use memo::{Cache, hash_of, keep_out_if_secret};
