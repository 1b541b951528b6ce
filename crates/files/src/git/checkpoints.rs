//! Agent transcripts that Entire keeps in a repository's own git, under refs of their own.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use apex_model::{path, regex};
use gix::ObjectId;

use super::repository::Git;

/// Entire starts a new chunk at 50 MB. A blob has to be held whole, so a far larger one is not read.
const LARGEST_CHUNK: u64 = 64 << 20;
/// Transcripts lie three folders down.
const DEEPEST_FOLDER: usize = 4;

#[derive(Clone, Debug)]
pub struct Transcript {
    /// `ref:path`, as `git show` takes it.
    pub name: String,
    pub chunks: Vec<ObjectId>,
    /// When its ref was last written, in seconds since 1970.
    pub time: i64,
    /// `None` when a chunk is too large, or absent from this clone.
    size: Option<u64>,
}

#[derive(Debug, Default)]
pub struct Checkpoints {
    /// Every checkpoint repeats its session so far; this is the largest copy of each.
    pub transcripts: Vec<Transcript>,
    /// The sessions of which no copy can be read.
    pub unreadable: Vec<String>,
}

impl Git {
    pub fn checkpoints(&self) -> Checkpoints {
        let repository = self.local();
        let mut copies: BTreeMap<String, Vec<Transcript>> = BTreeMap::new();
        let mut visited = HashSet::new();
        for (reference, tree, time) in tips(&repository) {
            let mut pending = vec![(tree, String::new())];
            while let Some((tree, folder)) = pending.pop() {
                let Some(tree) = visited.insert(tree).then(|| repository.find_tree(tree).ok()).flatten() else {
                    continue;
                };
                let mut files = BTreeMap::new();
                for entry in tree.iter().flatten() {
                    let (name, id) = (entry.filename().to_string(), entry.object_id());
                    if !entry.mode().is_tree() {
                        files.insert(name, id);
                    } else if folder.split('/').count() < DEEPEST_FOLDER {
                        pending.push((id, path::child(&folder, &name)));
                    }
                }
                let is_chunk = |name: &str| regex!(r"^(full\.jsonl|raw_transcript)(\.[0-9]{3})?$").is_match(name);
                let Some(first) = files.keys().find(|name| is_chunk(name)) else { continue };
                let name = format!("{reference}:{}", path::child(&folder, first));
                let chunks: Vec<ObjectId> =
                    files.iter().filter(|(name, _)| is_chunk(name)).map(|(_, id)| *id).collect();
                let size = chunks.iter().map(|id| readable_size(&repository, *id)).sum();
                let session = files.get("metadata.json").and_then(|id| session_id(&repository, *id));
                let copy = Transcript { name, chunks, time, size };
                copies.entry(session.unwrap_or_else(|| copy.chunks[0].to_string())).or_default().push(copy);
            }
        }
        let largest =
            |copies: Vec<Transcript>| copies.into_iter().min_by_key(|copy| (Reverse(copy.size), copy.name.clone()));
        let (transcripts, unreadable): (Vec<_>, Vec<_>) =
            copies.into_values().filter_map(largest).partition(|copy| copy.size.is_some());
        Checkpoints { transcripts, unreadable: unreadable.into_iter().map(|copy| copy.name).collect() }
    }

    /// The bytes of one of a transcript's chunks.
    pub fn chunk(&self, id: ObjectId) -> Option<Vec<u8>> {
        Some(self.local().find_blob(id).ok()?.take_data())
    }
}

/// Each checkpoint ref's short name, tree and time.
fn tips(repository: &gix::Repository) -> Vec<(String, ObjectId, i64)> {
    let Ok(references) = repository.references() else { return Vec::new() };
    let wanted =
        regex!(r"^refs/(?:(?:heads|remotes/[^/]+)/entire/(?:checkpoints/v[0-9]+|sessions)$|entire/checkpoints/)");
    let tip = |mut reference: gix::Reference| {
        wanted.is_match(&reference.name().as_bstr().to_string()).then_some(())?;
        let name = reference.name().shorten().to_string();
        let commit = reference.peel_to_commit().ok()?;
        Some((name, commit.tree_id().ok()?.detach(), commit.time().ok()?.seconds))
    };
    references.all().into_iter().flatten().flatten().filter_map(tip).collect()
}

fn readable_size(repository: &gix::Repository, id: ObjectId) -> Option<u64> {
    repository.find_header(id).ok().map(|header| header.size()).filter(|size| *size <= LARGEST_CHUNK)
}

fn session_id(repository: &gix::Repository, metadata: ObjectId) -> Option<String> {
    readable_size(repository, metadata)?;
    let metadata: serde_json::Value = serde_json::from_slice(&repository.find_blob(metadata).ok()?.data).ok()?;
    metadata["session_id"].as_str().filter(|id| !id.is_empty()).map(str::to_owned)
}
