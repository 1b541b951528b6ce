//! The cache's file: a line that names the build, then one block for each scan that learned something.
//!
//! A block is its length, a checksum and its entries; an entry is a key, a length and a value. A rescan appends a small
//! block instead of writing everything again.

use std::fs;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

const LARGEST_CACHE: u64 = 1 << 30;
/// Entries that a scan had no use for may serve another branch, so some are put up with.
const MOST_IDLE_BYTES: usize = 8 << 20;
/// The files of other checkouts are removed when they have not been written for this long.
const LONGEST_REST: Duration = Duration::from_secs(30 * apex_model::time::DAY as u64);

#[derive(Default)]
pub struct Stored {
    bytes: Vec<u8>,
    entries: HashMap<u128, Entry>,
    is_whole: bool,
}

/// Where a value is, and whether this scan has used it.
struct Entry {
    start: u32,
    end: u32,
    is_used: AtomicBool,
}

fn header(build: &str) -> String {
    format!("apex cache of {build}\n")
}

fn take<const N: usize>(bytes: &[u8], at: &mut usize) -> Option<[u8; N]> {
    let taken = *bytes.get(*at..)?.first_chunk()?;
    *at += N;
    Some(taken)
}

fn take_range(bytes: &[u8], at: &mut usize) -> Option<Range<usize>> {
    let length = u32::from_le_bytes(take(bytes, at)?) as usize;
    let range = *at..at.checked_add(length).filter(|end| *end <= bytes.len())?;
    *at = range.end;
    Some(range)
}

impl Stored {
    pub fn read(file: &Path, build: &str) -> Self {
        let is_plain = file.metadata().is_ok_and(|found| found.is_file() && found.len() <= LARGEST_CACHE);
        let bytes =
            is_plain.then(|| fs::read(file).ok()).flatten().filter(|bytes| bytes.starts_with(header(build).as_bytes()));
        let mut stored = Self { bytes: bytes.unwrap_or_default(), ..Self::default() };
        stored.is_whole = !stored.bytes.is_empty() && stored.index(header(build).len()).is_some();
        stored
    }

    /// `None` from the first damaged block on.
    fn index(&mut self, mut at: usize) -> Option<()> {
        while at < self.bytes.len() {
            let checksum = u64::from_le_bytes(take(&self.bytes, &mut at)?);
            let block =
                take_range(&self.bytes, &mut at).filter(|block| xxh3_64(&self.bytes[block.clone()]) == checksum)?;
            let entries = || {
                let (bytes, mut inside) = (&self.bytes[..block.end], block.start);
                std::iter::from_fn(move || {
                    let (key, value) =
                        (u128::from_le_bytes(take(bytes, &mut inside)?), take_range(bytes, &mut inside)?);
                    Some((key, Entry { start: value.start as u32, end: value.end as u32, is_used: false.into() }))
                })
            };
            self.entries.reserve(entries().count());
            self.entries.extend(entries());
        }
        Some(())
    }

    pub fn get(&self, key: u128) -> Option<&[u8]> {
        let entry = self.entries.get(&key)?;
        entry.is_used.store(true, Relaxed);
        Some(self.value(entry))
    }

    fn value(&self, entry: &Entry) -> &[u8] {
        &self.bytes[entry.start as usize..entry.end as usize]
    }

    pub fn write(&self, file: &Path, build: &str, fresh: &HashMap<u128, Box<[u8]>>) -> io::Result<()> {
        let used = || {
            let used = self.entries.iter().filter(|(_, entry)| entry.is_used.load(Relaxed));
            used.map(|(key, entry)| (*key, self.value(entry)))
        };
        let fresh = || fresh.iter().map(|(key, value)| (*key, &**value));
        if fresh().len() == 0 {
            return Ok(());
        }
        let used_bytes: usize = used().map(|(_, value)| value.len() + size_of::<u128>()).sum();
        if self.is_whole && self.bytes.len() <= 2 * used_bytes + MOST_IDLE_BYTES {
            return fs::File::options().append(true).open(file)?.write_all(&block(fresh()));
        }
        let folder = file.parent().unwrap_or(file);
        fs::create_dir_all(folder)?;
        remove_forgotten(folder)?;
        // Readable by its owner alone, since it quotes the repository.
        let mut staged = tempfile::NamedTempFile::new_in(folder)?;
        staged.write_all(header(build).as_bytes())?;
        staged.write_all(&block(used().chain(fresh())))?;
        staged.persist(file).map(drop).map_err(|error| error.error)
    }
}

fn block<'a>(entries: impl Iterator<Item = (u128, &'a [u8])>) -> Vec<u8> {
    const HEAD: usize = size_of::<u64>() + size_of::<u32>();
    let entries: Vec<_> = entries.collect();
    let mut block = vec![0; HEAD];
    block.reserve_exact(entries.iter().map(|(_, value)| size_of::<u128>() + size_of::<u32>() + value.len()).sum());
    for (key, value) in entries {
        block.extend(key.to_le_bytes());
        block.extend((value.len() as u32).to_le_bytes());
        block.extend(value);
    }
    let head = [&xxh3_64(&block[HEAD..]).to_le_bytes()[..], &((block.len() - HEAD) as u32).to_le_bytes()].concat();
    block[..HEAD].copy_from_slice(&head);
    block
}

fn remove_forgotten(folder: &Path) -> io::Result<()> {
    let rest = |entry: &fs::DirEntry| entry.metadata().ok()?.modified().ok()?.elapsed().ok();
    let forgotten = fs::read_dir(folder)?.flatten().filter(|entry| rest(entry).is_some_and(|rest| rest > LONGEST_REST));
    forgotten.for_each(|entry| _ = fs::remove_file(entry.path()));
    Ok(())
}
