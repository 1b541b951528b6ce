//! The files that git knows: those of the scanned commit, and those of the index.

use std::collections::BTreeMap;
use std::fs::Metadata;
use std::path::Path;
use std::time::SystemTime;

use apex_model::limits::{LONGEST_PATH, MOST_FILES};
use apex_model::{path, words};
use gix::ObjectId;
use gix::index::entry::{Flags, Mode, Stat};
use gix::objs::tree::EntryKind;

use super::repository::Git;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tracked {
    File,
    Executable,
    Link,
    Submodule,
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub mode: Tracked,
    pub id: ObjectId,
    /// How the file looked on disk when it had this id.
    pub stamp: Option<Stamp>,
    /// A sparse checkout leaves it out of the work tree.
    pub is_left_out: bool,
}

/// What changes on disk whenever a file's content does, as finely as git's index records it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stamp {
    size: u32,
    modified: (u32, u32),
    changed: (u32, u32),
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        let changed = {
            use std::os::unix::fs::MetadataExt;
            (metadata.ctime() as u32, metadata.ctime_nsec() as u32)
        };
        #[cfg(not(unix))]
        let changed = (0, 0);
        let modified = metadata.modified().ok().and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
        let modified = modified.map_or((0, 0), |time| (time.as_secs() as u32, time.subsec_nanos()));
        Self { size: metadata.len() as u32, modified, changed }
    }

    /// Clocks of file systems tick as seldom as every two seconds, so such a file could still change without a trace.
    pub fn is_recent(&self) -> bool {
        let now = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |now| now.as_secs());
        u64::from(self.modified.0.max(self.changed.0)) + 2 >= now
    }

    fn recorded(stat: &Stat) -> Self {
        let changed = if cfg!(unix) { (stat.ctime.secs, stat.ctime.nsecs) } else { (0, 0) };
        Self { size: stat.size, modified: (stat.mtime.secs, stat.mtime.nsecs), changed }
    }
}

impl Git {
    /// `None` where there is no index to read.
    pub fn index(&self) -> Option<BTreeMap<String, Entry>> {
        self.entries_of(&self.local().open_index().ok()?)
    }

    /// The files of the index, where it can be read, and those of the scanned commit.
    pub fn index_and_tree(&self) -> (Option<BTreeMap<String, Entry>>, BTreeMap<String, Entry>) {
        let index = self.local().open_index().ok();
        let indexed = index.as_ref().and_then(|index| self.entries_of(index));
        // Git notes the tree that its index would make, which spares inflating every folder of the commit.
        let noted = index.as_ref().and_then(|index| index.tree()).filter(|tree| tree.num_entries.is_some());
        let same = indexed.as_ref().filter(|_| noted.is_some_and(|tree| Some(tree.id) == self.top_tree()));
        let committed = same.cloned().unwrap_or_else(|| self.tree().unwrap_or_default());
        (indexed, committed)
    }

    /// What the next commit would hold. While `git commit -a` runs its hooks, that is in another `file` than the index.
    pub fn staged(&self, file: Option<&Path>) -> Option<BTreeMap<String, Entry>> {
        let repository = self.local();
        let file = file.map_or_else(|| repository.index_path(), Path::to_owned);
        // Git writes no index until something is added.
        if self.head().is_none() && !file.exists() {
            return Some(BTreeMap::new());
        }
        let mut index = gix::index::File::at(file, repository.object_hash(), false, Default::default()).ok()?;
        index.remove_entries(|_, _, entry| entry.flags.contains(Flags::INTENT_TO_ADD));
        self.entries_of(&index)
    }

    fn entries_of(&self, index: &gix::index::File) -> Option<BTreeMap<String, Entry>> {
        let written = (index.timestamp().unix_seconds() as u32, index.timestamp().nanoseconds());
        let describe = |entry: &gix::index::Entry| {
            let mode = match entry.mode {
                Mode::FILE_EXECUTABLE => Tracked::Executable,
                Mode::SYMLINK => Tracked::Link,
                Mode::COMMIT => Tracked::Submodule,
                _ => Tracked::File,
            };
            // A file written in the same tick as the index may have changed again without a trace.
            let stamp = Some(Stamp::recorded(&entry.stat)).filter(|stamp| stamp.modified < written);
            let is_left_out = entry.flags.contains(Flags::SKIP_WORKTREE);
            (entry.path(index).to_string(), Entry { mode, id: entry.id, stamp, is_left_out })
        };
        // A sparse index lists a whole folder that is not checked out, in place of its files.
        let (folders, files): (Vec<_>, Vec<_>) = index.entries().iter().partition(|entry| entry.mode == Mode::DIR);
        let folders =
            folders.iter().map(|entry| (entry.path(index).to_string().trim_end_matches('/').to_owned(), entry.id));
        let inside = self.files_below(folders.collect()).ok()?;
        let left_out = inside.into_iter().map(|(file, entry)| (file, Entry { is_left_out: true, ..entry }));
        Some(files.into_iter().map(describe).chain(left_out).collect())
    }

    /// Whether a tracked file was never checked out, as against deleted.
    pub fn is_left_out(&self, file: &str) -> bool {
        self.index().is_none_or(|index| index.get(file).is_some_and(|entry| entry.is_left_out))
    }

    /// The files of the scanned commit; none before the first commit.
    pub fn tree(&self) -> Result<BTreeMap<String, Entry>, String> {
        if self.head().is_none() {
            return Ok(BTreeMap::new());
        }
        self.files_below(vec![(String::new(), self.top_tree().ok_or_else(|| self.lack_of_objects())?)])
    }

    fn top_tree(&self) -> Option<ObjectId> {
        Some(self.reader().find_commit(self.head()?).ok()?.tree_id().ok()?.detach())
    }

    fn lack_of_objects(&self) -> String {
        let head = self.head().map_or("HEAD".to_owned(), |head| head.to_hex_with_len(10).to_string());
        format!("commit {head} lacks objects in this clone")
    }

    /// The files of these trees, each of which comes after its path.
    fn files_below(&self, mut pending: Vec<(String, ObjectId)>) -> Result<BTreeMap<String, Entry>, String> {
        let (reader, mut files) = (self.reader(), Vec::new());
        let mut seen = 0;
        while let Some((folder, id)) = pending.pop() {
            for entry in reader.find_tree(id).map_err(|_| self.lack_of_objects())?.iter().flatten() {
                let name = String::from_utf8_lossy(entry.filename());
                let (here, id) = (path::child(&folder, &name), entry.object_id());
                // A crafted tree can refer to one subtree many times over.
                seen += 1;
                if seen > MOST_FILES || here.len() > LONGEST_PATH {
                    let most = words::count(MOST_FILES, "file");
                    return Err(format!("its tree has over {most}, or a path of over {LONGEST_PATH} bytes"));
                }
                let mode = match entry.mode().kind() {
                    _ if !is_plain_name(&name) => continue,
                    EntryKind::Tree => {
                        pending.push((here, id));
                        continue;
                    }
                    EntryKind::Blob => Tracked::File,
                    EntryKind::BlobExecutable => Tracked::Executable,
                    EntryKind::Link => Tracked::Link,
                    EntryKind::Commit => Tracked::Submodule,
                };
                files.push((here, Entry { mode, id, stamp: None, is_left_out: false }));
            }
        }
        Ok(files.into_iter().collect())
    }

    /// The id that git would give a file with these bytes.
    pub fn blob_id(git: Option<&Self>, bytes: &[u8]) -> Option<ObjectId> {
        let kind = git.and_then(|git| git.head()).map_or(gix::hash::Kind::Sha1, |head| head.kind());
        gix::objs::compute_hash(kind, gix::objs::Kind::Blob, bytes).ok()
    }
}

/// Git refuses to check out any other.
fn is_plain_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..") && !name.eq_ignore_ascii_case(".git") && !name.contains('/')
}
