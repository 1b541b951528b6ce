//! Reads the commits that lead to HEAD, and what each one changed.

use std::collections::BinaryHeap;
use std::sync::LazyLock;

use apex_files::cache::{self, Cache};
use apex_files::git::{BlobReader, Git};
use apex_model::words::count;
use apex_model::{Gap, Reason, redact};
use foldhash::{HashMap, HashSet};
use gix::ObjectId;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::commit::Commit;
use crate::tree_diff::Differ;
use crate::{authorship, intent, stored_id};

/// Bounds time and memory on the very largest histories. The newest commits are the ones kept.
const MOST_COMMITS: usize = 200_000;
/// Neighbouring commits share trees, so each thread takes a run of them.
const RUN_LENGTH: usize = 512;
/// The pages of a pack count as memory while it is mapped, so it is opened anew for this many commits.
const COMMITS_PER_MAPPING: usize = 12 * RUN_LENGTH;

#[derive(Serialize, Deserialize)]
struct Node {
    commit: Commit,
    #[serde(with = "stored_id")]
    tree: ObjectId,
    parents: Vec<Parent>,
}

#[derive(Serialize, Deserialize)]
struct Parent(#[serde(with = "stored_id")] ObjectId);

/// The commits, each before its parents and otherwise newest first, and what could not be read.
pub fn commits(git: &Git, cache: &Cache, head: ObjectId) -> (Vec<Commit>, Vec<Gap>) {
    let repository = git.reader();
    let boundary: HashSet<ObjectId> = git.shallow_boundary().into_iter().collect();
    let mut gaps = Vec::new();
    let mut nodes = HashMap::default();
    let mut unreadable = 0;
    let mut seen = HashSet::from_iter([head]);
    let mut pending = BinaryHeap::from([(0, head)]);
    while let Some((_, id)) = pending.pop().filter(|_| nodes.len() < MOST_COMMITS) {
        let Some(node) = cache.remember(("commit", id.as_bytes()), || read(&repository, id)) else {
            unreadable += 1;
            continue;
        };
        let parents = node.parents.iter().filter(|parent| !boundary.contains(&id) && seen.insert(parent.0));
        pending.extend(parents.map(|parent| (node.commit.time, parent.0)));
        nodes.insert(id, Box::new(node));
    }
    if nodes.len() == MOST_COMMITS {
        gaps.push(Gap::new(Reason::TooLarge, format!("only the newest {} were read", count(MOST_COMMITS, "commit"))));
    }
    if nodes.keys().any(|id| boundary.contains(id)) {
        let detail =
            format!("a shallow clone with {}; `git fetch --unshallow` gets the rest", count(nodes.len(), "commit"));
        gaps.push(Gap::new(Reason::ShallowClone, detail));
    }

    let trees: HashMap<ObjectId, ObjectId> = nodes.iter().map(|(id, node)| (*id, node.tree)).collect();
    let mut ordered = children_first(nodes, head);
    for part in ordered.chunks_mut(COMMITS_PER_MAPPING) {
        let git = LazyLock::new(|| git.reopened());
        let compare = |run| add_changes(|| git.reader(), cache, run, &trees);
        unreadable += part.par_chunks_mut(RUN_LENGTH).map(compare).sum::<usize>();
    }
    if git.is_partial_clone() {
        let detail =
            "a partial clone: old versions of files are not here, so edited renames and removed symbols can be missed";
        gaps.push(Gap::new(Reason::PartialClone, detail));
    }
    if unreadable > 0 {
        let detail = format!("{} could not be read, because objects are missing", count(unreadable, "commit"));
        gaps.push(Gap::new(Reason::MissingObjects, detail));
    }
    (ordered.into_iter().map(|node| node.commit).collect(), gaps)
}

fn read(repository: &gix::Repository, id: ObjectId) -> Option<Node> {
    let object = repository.find_commit(id).inspect_err(|_| cache::note_failed_read()).ok()?;
    let decoded = object.decode().ok()?;
    let message = String::from_utf8_lossy(decoded.message);
    let subject = message.trim_start().lines().next().unwrap_or("").trim().to_owned();
    let author = decoded.author().unwrap_or_default();
    let (name, email) = (author.name.to_string(), author.email.to_string().to_lowercase());
    let parents: Vec<Parent> = decoded.parents().map(Parent).collect();
    let commit = Commit {
        id,
        first_parent: parents.first().map(|parent| parent.0),
        is_merge: parents.len() > 1,
        time: decoded.committer().map_or(0, |committer| committer.seconds()),
        is_bot: authorship::is_bot(&name, &email) || authorship::is_automated(&subject),
        agent: authorship::agent(&name, &email, &message),
        intent: intent::of(&subject),
        is_signed_off: message.contains("\nSigned-off-by:"),
        is_release: intent::is_release(&subject),
        author: 0,
        author_name: name,
        author_email: email,
        // It is kept in the cache.
        subject: redact::secrets(&subject).into_owned(),
        changes: Vec::new(),
        touched: Vec::new(),
    };
    Some(Node { commit, tree: decoded.tree(), parents })
}

/// Dates can be wrong or equal, so they only break ties in the order of the graph.
fn children_first(mut nodes: HashMap<ObjectId, Box<Node>>, head: ObjectId) -> Vec<Node> {
    let mut children: HashMap<ObjectId, usize> = HashMap::default();
    for Parent(parent) in nodes.values().flat_map(|node| &node.parents) {
        *children.entry(*parent).or_default() += 1;
    }
    let mut ordered = Vec::with_capacity(nodes.len());
    let mut ready = BinaryHeap::from([(0, head)]);
    while let Some((_, id)) = ready.pop() {
        let Some(node) = nodes.remove(&id) else { continue };
        for Parent(parent) in &node.parents {
            let waiting = children.entry(*parent).and_modify(|waiting| *waiting -= 1).or_default();
            if let Some(next) = nodes.get(parent).filter(|_| *waiting == 0) {
                ready.push((next.commit.time, *parent));
            }
        }
        ordered.push(*node);
    }
    ordered
}

/// Returns how many commits could not be compared with their parent.
fn add_changes(
    reader: impl Fn() -> BlobReader,
    cache: &Cache,
    run: &mut [Node],
    trees: &HashMap<ObjectId, ObjectId>,
) -> usize {
    let mut differ = None;
    let mut unreadable = 0;
    for node in run.iter_mut().filter(|node| !node.commit.is_merge) {
        let before = match node.parents.first().map(|parent| trees.get(&parent.0)) {
            // At the edge of a shallow clone, what the commit changed is unknown.
            Some(None) => continue,
            known => known.flatten().copied(),
        };
        let key = ("changes", before.as_ref().map(|tree| tree.as_bytes()), node.tree.as_bytes());
        match cache.remember(key, || differ.get_or_insert_with(|| Differ::new(reader())).changes(before, node.tree)) {
            Some(changes) => node.commit.changes = changes,
            None => unreadable += 1,
        }
    }
    unreadable
}
