//! An open git repository, and the commit that is scanned.

use std::path::{Path, PathBuf};

use apex_model::{Availability, Gap, Reason};
use gix::ObjectId;

use super::reader::{self, BlobReader};
use super::remote::{Remote, parse_remote};

#[derive(Clone)]
pub struct Git {
    repository: gix::ThreadSafeRepository,
    /// The scanned commit. It is looked up once, since HEAD may move during a scan.
    head: Option<ObjectId>,
    readers: reader::Pool,
}

impl Git {
    pub fn open(root: &Path) -> Availability<Self> {
        // The cache knows a commit by its id, so no `git replace` may give that id another content.
        let options = gix::open::Options::isolated()
            .config_overrides(["core.deltaBaseCacheLimit=16m", "core.useReplaceRefs=false"]);
        let repository = gix::ThreadSafeRepository::open_opts(root, options)
            .map_err(|_| Gap::new(Reason::Unreadable, "`.git` could not be opened; see what `git status` says"))?;
        let head = repository.to_thread_local().head_id().ok().map(gix::Id::detach);
        Ok(Self { repository, head, readers: reader::Pool::default() })
    }

    /// A handle with mappings of the packs of its own, so that the memory of a long read ends with it.
    pub fn reopened(&self) -> Self {
        Self::open(self.repository.git_dir()).map_or_else(|_| self.clone(), |git| Self { head: self.head, ..git })
    }

    /// `None` if `revision` leads to no commit.
    pub fn at(self, revision: &str) -> Option<Self> {
        let commit = self.local().rev_parse_single(revision).ok()?.object().ok()?.peel_to_commit().ok()?.id;
        Some(Self { head: Some(commit), ..self })
    }

    /// With `None`, it is as before the first commit.
    pub fn at_commit(self, head: Option<ObjectId>) -> Self {
        Self { head, ..self }
    }

    /// The newest commit that leads both to `other` and to the scanned one.
    pub fn merge_base(&self, other: ObjectId) -> Option<ObjectId> {
        self.local().merge_base(self.head?, other).ok()?.map(gix::Id::detach)
    }

    pub fn first_parent(&self) -> Option<ObjectId> {
        self.local().find_commit(self.head?).ok()?.parent_ids().next().map(gix::Id::detach)
    }

    /// Whether git has stopped in a merge, whose files are not yet committed.
    pub fn is_merging(&self) -> bool {
        self.repository.git_dir().join("MERGE_HEAD").exists()
    }

    pub fn head(&self) -> Option<ObjectId> {
        self.head
    }

    /// Why there is no commit to scan.
    pub fn lack_of_head(&self) -> Gap {
        match self.local().config_snapshot().string("extensions.refStorage") {
            Some(format) if format.as_slice() != b"files" => Gap::new(
                Reason::NotSupported,
                "its refs are in a reftable, which apex cannot read; `git refs migrate --ref-format=files` converts them",
            ),
            _ => Gap::new(Reason::NoCommits, "the repository has no commits yet"),
        }
    }

    /// One person's ignore patterns, which all work trees of a clone share.
    pub fn exclude_file(&self) -> PathBuf {
        self.local().common_dir().join("info/exclude")
    }

    /// The commits at which a shallow clone's history ends, sorted.
    pub fn shallow_boundary(&self) -> Vec<ObjectId> {
        self.local().shallow_commits().ok().flatten().map(|ids| ids.iter().copied().collect()).unwrap_or_default()
    }

    pub fn is_partial_clone(&self) -> bool {
        let repository = self.local();
        let config = repository.config_snapshot();
        config.boolean("remote.origin.promisor") == Some(true) || config.string("extensions.partialClone").is_some()
    }

    /// `None` if the scanned commit has nothing at `path`, and `Some(None)` if that is no file of up to `most` bytes.
    pub fn committed_file(&self, path: &str, most: u64) -> Option<Option<Vec<u8>>> {
        let reader = self.reader();
        let entry = reader.find_commit(self.head?).ok()?.tree().ok()?.lookup_entry_by_path(path).ok()??;
        Some(entry.mode().is_blob().then(|| reader.bytes(entry.object_id(), most)).flatten())
    }

    pub fn reader(&self) -> BlobReader {
        self.readers.reader(&self.repository)
    }

    pub(super) fn local(&self) -> gix::Repository {
        self.repository.to_thread_local()
    }

    pub fn remote(&self) -> Option<Remote> {
        let repository = self.local();
        let config = repository.config_snapshot();
        ["remote.origin.url", "remote.upstream.url"]
            .iter()
            .find_map(|key| parse_remote(&config.string(*key)?.to_string()))
    }
}
