//! Reads the commits that lead to HEAD, and what each one changed.

use apex_files::cache::Cache;
use apex_files::git::Git;
use apex_model::words::count;
use apex_model::{Gap, Reason, redact};
use foldhash::HashSet;
use gix::ObjectId;
use rayon::prelude::*;

use crate::commit::Commit;
use crate::graph::{self, Graph, Node, Parent};
use crate::tree_diff::Differ;
use crate::{authorship, intent};

/// Bounds time and memory on the very largest histories. The newest commits are the ones kept.
const MOST_COMMITS: usize = 200_000;
/// Neighbouring commits share trees, so each thread takes a run of them.
const RUN_LENGTH: usize = 512;
/// The pages of a pack count as memory while it is mapped, so it is opened anew for this many commits.
const COMMITS_PER_MAPPING: usize = 12 * RUN_LENGTH;

/// The commits, each before its parents and otherwise newest first, and what could not be read.
pub fn commits(git: &Git, cache: &Cache, head: ObjectId) -> (Vec<Commit>, Vec<Gap>) {
    let repository = git.reader();
    let boundary: HashSet<ObjectId> = git.shallow_boundary().into_iter().collect();
    let mut graph = Graph::recall(cache);
    let mut unreadable = graph.walk(head, &boundary, MOST_COMMITS, |id| read(&repository, id));
    let mut nodes = graph.children_first(head);
    unreadable += add_changes(git, &mut nodes);
    graph::keep(cache, &nodes);

    let mut gaps = Vec::new();
    if nodes.len() == MOST_COMMITS {
        gaps.push(Gap::new(Reason::TooLarge, format!("only the newest {} were read", count(MOST_COMMITS, "commit"))));
    }
    if nodes.iter().any(|node| boundary.contains(&node.commit.id)) {
        let detail =
            format!("a shallow clone with {}; `git fetch --unshallow` gets the rest", count(nodes.len(), "commit"));
        gaps.push(Gap::new(Reason::ShallowClone, detail));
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
    (nodes.into_iter().map(|node| node.commit).collect(), gaps)
}

fn read(repository: &gix::Repository, id: ObjectId) -> Option<Node> {
    let object = repository.find_commit(id).ok()?;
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
    Some(Node { commit, tree: decoded.tree(), parents, is_compared: false, run: None, tree_before: None })
}

/// Returns how many commits could not be compared with their parent.
fn add_changes(git: &Git, nodes: &mut [Node]) -> usize {
    let mut pending = Vec::new();
    for node in nodes.iter_mut().filter(|node| !node.commit.is_merge) {
        // At the edge of a shallow clone, what the commit changed is unknown.
        if node.commit.first_parent.is_some() && node.tree_before.is_none() {
            (node.commit.changes, node.is_compared) = (Vec::new(), false);
        } else if !node.is_compared {
            pending.push(node);
        }
    }
    let is_long = pending.len() > RUN_LENGTH;
    let in_one_mapping = |part: &mut [&mut Node]| {
        let git = if is_long { git.reopened() } else { git.clone() };
        part.par_chunks_mut(RUN_LENGTH).map(|run| compare(Differ::new(git.reader()), run)).sum::<usize>()
    };
    pending.chunks_mut(COMMITS_PER_MAPPING).map(in_one_mapping).sum()
}

fn compare(mut differ: Differ, run: &mut [&mut Node]) -> usize {
    let mut unreadable = 0;
    for node in run {
        match differ.changes(node.tree_before, node.tree) {
            Some(changes) => (node.commit.changes, node.is_compared, node.run) = (changes, true, None),
            None => unreadable += 1,
        }
    }
    unreadable
}
