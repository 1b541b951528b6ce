//! Git, in process and read-only. No filter, hook, diff driver or fetch is ever started.

mod authorship;
mod checkpoints;
mod history;
mod intent;
mod renames;
mod tree_diff;
mod walk;
mod worktrees;

use std::collections::BTreeMap;
use std::path::Path;

pub use checkpoints::{Checkpoints, Transcript};
pub use gix::ObjectId;
use gix::index::entry::Mode;
pub use history::{Commit, FileChange, History, Removal};
pub use intent::Intent;
pub use renames::Rename;

use crate::analyzer::Availability;
use crate::model::{Gap, Reason};
use crate::{regex, text};

/// Old versions of a file are read to compare them; larger ones are data.
const LARGEST_BLOB: u64 = 2 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tracked {
    File,
    Executable,
    Link,
    Submodule,
}

/// A remote's address, without its credentials.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remote {
    pub host: String,
    /// Such as `owner/name`.
    pub path: String,
}

#[derive(Clone)]
pub struct Git(gix::ThreadSafeRepository);

impl Git {
    pub fn open(root: &Path) -> Availability<Self> {
        let options = gix::open::Options::isolated()
            .config_overrides(["core.deltaBaseCacheLimit=24m", "gitoxide.objects.noReplace=true"]);
        gix::ThreadSafeRepository::open_opts(root, options)
            .map(Self)
            .map_err(|_| Gap::new(Reason::Unreadable, "`.git` could not be opened; see what `git status` says"))
    }

    pub fn head(&self) -> Option<ObjectId> {
        self.0.to_thread_local().head_id().ok().map(gix::Id::detach)
    }

    /// The index, or HEAD's tree where there is none.
    pub fn tracked(&self) -> BTreeMap<String, Tracked> {
        let repository = self.0.to_thread_local();
        let Ok(index) = repository.index_or_load_from_head_or_empty() else { return BTreeMap::new() };
        let kind = |mode: Mode| match mode {
            Mode::FILE_EXECUTABLE => Tracked::Executable,
            Mode::SYMLINK => Tracked::Link,
            // A sparse index lists a whole folder that is not checked out; like a submodule, it is opaque.
            Mode::COMMIT | Mode::DIR => Tracked::Submodule,
            _ => Tracked::File,
        };
        let name = |entry: &gix::index::Entry| entry.path(&index).to_string().trim_end_matches('/').to_owned();
        index.entries().iter().map(|entry| (name(entry), kind(entry.mode))).collect()
    }

    pub fn remote(&self) -> Option<Remote> {
        let repository = self.0.to_thread_local();
        let config = repository.config_snapshot();
        ["remote.origin.url", "remote.upstream.url"]
            .iter()
            .find_map(|key| parse_remote(&config.string(*key)?.to_string()))
    }

    pub fn reader(&self) -> BlobReader {
        BlobReader(self.0.to_thread_local())
    }
}

/// Reads old versions of files. One serves one thread, and is faster the more it is reused.
pub struct BlobReader(gix::Repository);

impl BlobReader {
    /// `None` for a blob that is missing, binary or very large.
    pub fn text(&self, id: ObjectId) -> Option<String> {
        self.0.find_header(id).ok().filter(|header| header.size() <= LARGEST_BLOB)?;
        text::decode(self.0.find_blob(id).ok()?.take_data())
    }
}

/// `None` for an address that names no host, such as a folder.
pub fn parse_remote(url: &str) -> Option<Remote> {
    let found = regex!(
        r"^(?:(?:https?|ssh|git)://(?:[^/]*@)?([A-Za-z0-9.-]+)(?::[0-9]+)?/|[A-Za-z0-9_.-]+@([A-Za-z0-9.-]+):/?)([A-Za-z0-9_./~-]+?)(?:\.git)?/?$"
    )
    .captures(url.trim())?;
    Some(Remote { host: found.get(1).or(found.get(2))?.as_str().to_lowercase(), path: found[3].to_owned() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remote_loses_its_credentials_and_a_local_one_is_no_remote() {
        let expected = Some(Remote { host: "github.com".into(), path: "acme/shop".into() });
        assert_eq!(parse_remote("https://kim:hunter2@github.com/acme/shop.git"), expected);
        assert_eq!(parse_remote("git@github.com:acme/shop"), expected);
        assert_eq!(parse_remote("/srv/git/shop.git"), None);
    }
}
