//! Looks a result up by its key, or works it out and keeps it.

use std::cell::Cell;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use apex_model::answers;
use foldhash::HashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::Xxh3Default;

use super::file::Stored;

/// With a pattern, the key of its answers.
const ANSWERS: &str = "answers";

thread_local! {
    /// How often this thread has failed to read something.
    static FAILED_READS: Cell<u64> = const { Cell::new(0) };
}

/// The default keeps nothing beyond this scan.
#[derive(Default)]
pub struct Cache {
    /// Read at the first question, so that other threads can start.
    stored: OnceLock<Stored>,
    fresh: Mutex<HashMap<u128, Box<[u8]>>>,
    /// The file, and the build of apex that may read it.
    place: Option<(PathBuf, String)>,
    /// A cache that is read and never written.
    below: Option<Arc<Cache>>,
    annex: OnceLock<Arc<Cache>>,
}

/// Keeps whatever is being worked out from being remembered: what is missing now may be there next time.
pub(crate) fn note_failed_read() {
    FAILED_READS.set(FAILED_READS.get() + 1);
}

/// Keeps whatever is being worked out from being remembered, if `text` holds a credential.
pub fn keep_out_if_secret(text: &str) {
    if apex_model::redact::has_secret(text) {
        note_failed_read();
    }
}

/// It is the same in every run of one build.
pub fn hash_of(key: impl Hash) -> u128 {
    let mut hasher = Xxh3Default::new();
    key.hash(&mut hasher);
    hasher.digest128()
}

impl Cache {
    /// Each checkout has a file of its own, so that no repository can change another's results.
    pub fn open(folder: &Path, repository_root: &Path, build: &str) -> Self {
        let name = apex_model::digest::sha256_hex(repository_root.as_os_str().as_encoded_bytes());
        Self::at(folder.join("repositories").join(&name[..32]), build)
    }

    fn at(file: PathBuf, build: &str) -> Self {
        Self { place: Some((file, build.to_owned())), ..Self::default() }
    }

    /// Lets the built-in patterns start with the answers that it holds.
    pub fn serve_patterns(self: &Arc<Self>) {
        let cache = Arc::downgrade(self);
        answers::recall_with(move |pattern| cache.upgrade()?.recall((ANSWERS, pattern)));
    }

    /// Keeps the answers that the patterns have given so far. Each comes with a hash of its text, so the caller
    /// must know that all the texts came from the repository.
    pub fn keep_answers(&self) {
        answers::news().iter().for_each(|(pattern, answers)| self.keep((ANSWERS, pattern), answers));
    }

    /// For what is large and seldom needed. It has a file of its own, which most scans then need not read.
    pub fn annex(&self) -> &Arc<Self> {
        self.annex.get_or_init(|| {
            let place = self.place.as_ref().map(|(file, build)| (file.with_extension("annex"), build.clone()));
            Arc::new(Self { place, below: self.below.as_ref().map(|below| below.annex().clone()), ..Self::default() })
        })
    }

    fn stored(&self) -> &Stored {
        self.stored
            .get_or_init(|| self.place.as_ref().map(|(file, build)| Stored::read(file, build)).unwrap_or_default())
    }

    /// Knows what `below` knows, and forgets what it learns. Text that was never saved stays off the disk.
    pub fn over(below: Arc<Self>) -> Self {
        Self { below: Some(below), ..Self::default() }
    }

    /// Saves it and reads it again, so that a process that runs for long holds no more than the file does.
    pub fn renewed(&self) -> Self {
        self.save();
        self.place.as_ref().map_or_else(Self::default, |(file, build)| Self::at(file.clone(), build))
    }

    fn known<T: DeserializeOwned>(&self, key: u128) -> Option<T> {
        let decode = |bytes: &[u8]| postcard::from_bytes(bytes).ok();
        let from_this_scan = || decode(self.fresh.lock().ok()?.get(&key)?);
        self.stored().get(key).and_then(decode).or_else(from_this_scan).or_else(|| self.below.as_ref()?.known(key))
    }

    /// `work` must depend on nothing but `key`, whose first part says what is asked. It must not use rayon.
    pub fn remember<T: Serialize + DeserializeOwned>(&self, key: impl Hash, work: impl FnOnce() -> T) -> T {
        let key = hash_of(key);
        if let Some(known) = self.known(key) {
            return known;
        }
        let failed_before = FAILED_READS.get();
        let value = answers::aside(work);
        if FAILED_READS.get() == failed_before {
            self.store(key, &value);
        }
        value
    }

    /// With [`Self::keep`], for work that uses rayon. The caller answers for failed reads.
    pub fn recall<T: DeserializeOwned>(&self, key: impl Hash) -> Option<T> {
        self.known(hash_of(key))
    }

    pub fn keep(&self, key: impl Hash, value: &impl Serialize) {
        self.store(hash_of(key), value);
    }

    fn store(&self, key: u128, value: &impl Serialize) {
        if let (Ok(bytes), Ok(mut fresh)) = (postcard::to_stdvec(value), self.fresh.lock()) {
            // A copy, since the buffer has up to twice the room.
            fresh.insert(key, bytes[..].into());
        }
    }

    /// A cache that cannot be written costs time in the next scan, and nothing else.
    pub fn save(&self) {
        self.write();
        self.annex.get().inspect(|annex| annex.write());
    }

    fn write(&self) {
        if let (Some((file, build)), Ok(fresh)) = (&self.place, self.fresh.lock()) {
            let _ = self.stored().write(file, build, &fresh);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scan(folder: &Path, build: &str, work: impl FnOnce() -> u32) -> u32 {
        let cache = Cache::open(folder, Path::new("/shop"), build);
        let value = cache.remember(("test", 1), work);
        cache.save();
        value
    }

    #[test]
    fn a_value_lasts_until_the_build_changes() {
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(
            [("a", 1), ("a", 2), ("b", 3), ("b", 4)].map(|(build, n)| scan(folder.path(), build, || n)),
            [1, 1, 3, 3]
        );
    }

    #[test]
    fn what_rests_on_a_failed_read_is_worked_out_again() {
        let folder = tempfile::tempdir().unwrap();
        scan(folder.path(), "a", || {
            note_failed_read();
            1
        });
        assert_eq!(scan(folder.path(), "a", || 2), 2);
    }

    #[test]
    fn damage_to_any_byte_is_noticed_and_mended() {
        let folder = tempfile::tempdir().unwrap();
        scan(folder.path(), "a", || 1);
        let file = folder.path().join("repositories").read_dir().unwrap().next().unwrap().unwrap().path();
        let whole = std::fs::read(&file).unwrap();
        for at in 0..whole.len() {
            let mut flipped = whole.clone();
            flipped[at] ^= 4;
            for damaged in [&flipped[..], &whole[..at]] {
                std::fs::write(&file, damaged).unwrap();
                assert_eq!([2, 3].map(|n| scan(folder.path(), "a", || n)), [2, 2], "{at}");
            }
        }
    }
}
