//! Reads objects. A reader gets faster with use, so finished ones are kept for the next.

use std::ops::Deref;
use std::sync::{Arc, Mutex};

use gix::ObjectId;

use crate::{cache, encoding};

/// Old versions of a file are read to compare them; larger ones are data.
const LARGEST_BLOB: u64 = 2 << 20;

#[derive(Clone, Default)]
pub(super) struct Pool(Arc<Mutex<Vec<gix::Repository>>>);

/// One serves one thread.
pub struct BlobReader {
    repository: Option<gix::Repository>,
    pool: Pool,
}

impl Pool {
    pub fn reader(&self, shared: &gix::ThreadSafeRepository) -> BlobReader {
        let idle = self.0.lock().ok().and_then(|mut idle| idle.pop());
        let new = || {
            let mut repository = shared.to_thread_local();
            // Otherwise each object that a partial clone lacks would start a new search of the disk.
            repository.objects.refresh_never();
            repository
        };
        BlobReader { repository: Some(idle.unwrap_or_else(new)), pool: self.clone() }
    }
}

impl BlobReader {
    pub fn size(&self, id: ObjectId) -> Option<u64> {
        self.find_header(id).inspect_err(|_| cache::note_failed_read()).ok().map(|header| header.size())
    }

    /// `None` for a blob that is missing, or larger than `most`.
    pub fn bytes(&self, id: ObjectId, most: u64) -> Option<Vec<u8>> {
        self.size(id).filter(|size| *size <= most)?;
        Some(self.find_blob(id).inspect_err(|_| cache::note_failed_read()).ok()?.take_data())
    }

    /// `None` for a blob that is missing, binary or very large.
    pub fn text(&self, id: ObjectId) -> Option<String> {
        encoding::decode_unless_binary(&self.bytes(id, LARGEST_BLOB)?)
    }
}

impl Deref for BlobReader {
    type Target = gix::Repository;

    fn deref(&self) -> &gix::Repository {
        self.repository.as_ref().expect("it is taken only when the reader is dropped")
    }
}

impl Drop for BlobReader {
    fn drop(&mut self) {
        if let Ok(mut idle) = self.pool.0.lock() {
            idle.extend(self.repository.take());
        }
    }
}
