//! Pins each file's content when a scan begins, so that an edit made during the scan changes nothing in it.

use std::fs::{self, Metadata};
use std::io::Read;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use apex_model::limits::LARGEST_FILE;

use crate::cache::Cache;
use crate::git::{Entry, Git, ObjectId, Stamp};

/// Uncommitted files are the ones that people and agents are editing, so this much of them is kept in memory.
const MOST_HELD_BYTES: u64 = 32 << 20;

#[derive(Clone, Debug, Default)]
pub(super) enum Content {
    /// In git's objects.
    #[default]
    Blob,
    /// On disk, for as long as it looks like this.
    Disk(Stamp),
    Held(Vec<u8>),
}

pub(super) struct Pinner<'a> {
    git: Option<&'a Git>,
    cache: &'a Cache,
    held_bytes: AtomicU64,
}

impl<'a> Pinner<'a> {
    pub fn new(git: Option<&'a Git>, cache: &'a Cache) -> Self {
        Self { git, cache, held_bytes: AtomicU64::new(0) }
    }

    /// The blob id of the file at `path`, and where to read it. A file that is too large to read has no id.
    pub fn pin(&self, path: &Path, metadata: &Metadata, indexed: Option<&Entry>) -> (Option<ObjectId>, Content) {
        let (size, stamp) = (metadata.len(), Stamp::of(metadata));
        let read = || (size <= LARGEST_FILE).then(|| read_start(fs::File::open(path).ok()?, size)).flatten();
        // In a copied checkout the index knows no stamp, so the cache stands in for it.
        let holds = |id: ObjectId| {
            let compare = || read().is_some_and(|bytes| self.is_blob(&bytes, id));
            if stamp.is_recent() {
                compare()
            } else {
                self.cache.remember(("unchanged", path, stamp, id.as_bytes()), compare)
            }
        };
        if let Some(entry) = indexed.filter(|entry| entry.stamp == Some(stamp) || holds(entry.id)) {
            return (Some(entry.id), Content::Disk(stamp));
        }
        let Some(bytes) = read() else { return (None, Content::Disk(stamp)) };
        let has_room = self.held_bytes.fetch_add(size, Ordering::Relaxed) + size <= MOST_HELD_BYTES;
        (Git::blob_id(self.git, &bytes), if has_room { Content::Held(bytes) } else { Content::Disk(stamp) })
    }

    fn is_blob(&self, bytes: &[u8], id: ObjectId) -> bool {
        // With `core.autocrlf`, git checks out other line endings than it stores.
        let with_unix_endings = || Git::blob_id(self.git, str::from_utf8(bytes).ok()?.replace("\r\n", "\n").as_bytes());
        Git::blob_id(self.git, bytes) == Some(id) || bytes.contains(&b'\r') && with_unix_endings() == Some(id)
    }
}

impl Content {
    /// The first `length` bytes. A file that has changed on disk is read from git, if it is there.
    pub fn read(&self, path: &Path, length: u64, blob: impl FnOnce() -> Option<Vec<u8>>) -> Option<Vec<u8>> {
        let start = |bytes: &[u8]| bytes[..bytes.len().min(length as usize)].to_vec();
        let on_disk = match self {
            Self::Held(bytes) => return Some(start(bytes)),
            Self::Blob => None,
            Self::Disk(stamp) => {
                fs::File::open(path).ok().filter(|file| file.metadata().is_ok_and(|now| Stamp::of(&now) == *stamp))
            }
        };
        match on_disk {
            Some(file) => read_start(file, length),
            None => blob().map(|bytes| if bytes.len() as u64 > length { start(&bytes) } else { bytes }),
        }
    }
}

fn read_start(file: fs::File, length: u64) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(length).read_to_end(&mut bytes).ok().map(|_| bytes)
}
