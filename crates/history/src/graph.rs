//! The commits that have been read, and how they lead to each other.
//!
//! The cache holds them in runs, since a rescan needs nearly all and one entry each would cost more than reading them.

use std::collections::BinaryHeap;
use std::sync::Arc;

use apex_files::cache::{Cache, hash_of};
use foldhash::{HashMap, HashSet};
use gix::ObjectId;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::commit::Commit;
use crate::stored_id;

/// The cache's key for the list of runs. With a run's hash, it is the key of that run.
const RUNS: &str = "runs of commits";
const RUN_LENGTH: usize = 1024;
/// Each scan of new commits adds a short run. Past this many, they are joined.
const MOST_SHORT_RUNS: usize = 16;

#[derive(Serialize, Deserialize)]
pub struct Node {
    pub commit: Commit,
    #[serde(with = "stored_id")]
    pub tree: ObjectId,
    pub parents: Vec<Parent>,
    /// Whether the commit's `changes` have been filled in.
    pub is_compared: bool,
    /// The run in which the cache has it as it is now.
    #[serde(skip)]
    pub run: Option<u64>,
    /// The tree of its first parent, once that has been reached.
    #[serde(skip)]
    pub tree_before: Option<ObjectId>,
}

#[derive(Serialize, Deserialize)]
pub struct Parent(#[serde(with = "stored_id")] pub ObjectId);

/// The paths of the changes in a run.
#[derive(Default, Serialize, Deserialize)]
struct Paths {
    different: Vec<String>,
    /// For each change in turn, which of those it has.
    numbers: Vec<usize>,
}

impl Paths {
    fn of(nodes: &[&Node]) -> Self {
        let (mut paths, mut known) = (Self::default(), HashMap::default());
        for change in nodes.iter().flat_map(|node| &node.commit.changes) {
            let number = *known.entry(&*change.path).or_insert_with(|| {
                paths.different.push(change.path.to_string());
                paths.different.len() - 1
            });
            paths.numbers.push(number);
        }
        paths
    }

    fn restore(self, nodes: &mut [Node]) {
        let shared: Vec<Arc<str>> = self.different.into_iter().map(Arc::from).collect();
        for (change, number) in nodes.iter_mut().flat_map(|node| &mut node.commit.changes).zip(self.numbers) {
            change.path = shared[number].clone();
        }
    }
}

pub struct Graph {
    nodes: Vec<Node>,
    numbers: HashMap<ObjectId, usize>,
    is_reached: Vec<bool>,
}

impl Graph {
    /// What earlier scans have read. None of it is reached yet.
    pub fn recall(cache: &Cache) -> Self {
        let of_run = |run: u64| {
            let (mut nodes, paths): (Vec<Node>, Paths) = cache.recall((RUNS, run)).unwrap_or_default();
            paths.restore(&mut nodes);
            nodes.into_iter().map(move |node| Node { run: Some(run), ..node })
        };
        let runs: Vec<u64> = cache.recall(RUNS).unwrap_or_default();
        let mut nodes = Vec::with_capacity((runs.len() + 1) * RUN_LENGTH);
        nodes.extend(runs.into_iter().flat_map(of_run));
        // A later run has the newer state of a commit.
        let numbers = nodes.iter().enumerate().map(|(number, node)| (node.commit.id, number)).collect();
        Self { is_reached: vec![false; nodes.len()], nodes, numbers }
    }

    /// Reaches up to `most` commits from `head`, the newest first, and none beyond `boundary`. It gives how many of
    /// those that it did not know could not be `read`.
    pub fn walk(
        &mut self,
        head: ObjectId,
        boundary: &HashSet<ObjectId>,
        most: usize,
        read: impl Fn(ObjectId) -> Option<Node>,
    ) -> usize {
        let (mut reached, mut unreadable) = (0, HashSet::default());
        let mut pending = BinaryHeap::from([(0, head)]);
        while let Some((_, id)) = pending.pop().filter(|_| reached < most) {
            let Some(number) = self.numbers.get(&id).copied().or_else(|| Some(self.add(read(id)?))) else {
                unreadable.insert(id);
                continue;
            };
            if !std::mem::replace(&mut self.is_reached[number], true) {
                reached += 1;
                let node = &self.nodes[number];
                let parents = node.parents.iter().filter(|_| !boundary.contains(&id));
                pending.extend(parents.map(|parent| (node.commit.time, parent.0)));
            }
        }
        unreadable.len()
    }

    fn add(&mut self, node: Node) -> usize {
        self.numbers.insert(node.commit.id, self.nodes.len());
        self.is_reached.push(false);
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn reached(&self, id: ObjectId) -> Option<usize> {
        self.numbers.get(&id).copied().filter(|&number| self.is_reached[number])
    }

    /// What was reached. Dates can be wrong or equal, so they only break ties in the order of the graph.
    pub fn children_first(mut self, head: ObjectId) -> Vec<Node> {
        let parents_of = |number: usize| self.nodes[number].parents.iter().filter_map(|parent| self.reached(parent.0));
        let mut waiting = vec![0_usize; self.nodes.len()];
        let reached = (0..self.nodes.len()).filter(|&number| self.is_reached[number]);
        reached.flat_map(parents_of).for_each(|parent| waiting[parent] += 1);
        let by_date = |number: usize| (self.nodes[number].commit.time, self.nodes[number].commit.id, number);
        let mut ready = BinaryHeap::from_iter(self.reached(head).map(by_date));
        let (mut ranks, mut ranked) = (vec![usize::MAX; self.nodes.len()], 0);
        while let Some((.., number)) = ready.pop() {
            for parent in parents_of(number) {
                waiting[parent] -= 1;
                if waiting[parent] == 0 {
                    ready.push(by_date(parent));
                }
            }
            ranks[number] = ranked;
            ranked += 1;
        }
        for number in 0..self.nodes.len() {
            let first_parent = self.nodes[number].commit.first_parent.and_then(|id| self.reached(id));
            self.nodes[number].tree_before = first_parent.map(|parent| self.nodes[parent].tree);
        }
        // In place, since new memory costs more than moving them.
        for number in 0..ranks.len() {
            while ranks[number] != number && ranks[number] != usize::MAX {
                let rank = ranks[number];
                self.nodes.swap(number, rank);
                ranks.swap(number, rank);
            }
        }
        self.nodes.truncate(ranked);
        self.nodes
    }
}

/// Adds the nodes that the cache lacks. The runs with none of `nodes` in them are forgotten.
pub fn keep(cache: &Cache, nodes: &[Node]) {
    let mut used: HashMap<u64, usize> = HashMap::default();
    nodes.iter().filter_map(|node| node.run).for_each(|run| *used.entry(run).or_default() += 1);
    if used.values().filter(|length| **length < RUN_LENGTH).count() > MOST_SHORT_RUNS {
        used.retain(|_, length| *length == RUN_LENGTH);
    }
    let new: Vec<&Node> = nodes.iter().filter(|node| node.run.is_none_or(|run| !used.contains_key(&run))).collect();
    if new.is_empty() {
        return;
    }
    let keep_run = |nodes: &[&Node]| {
        let run =
            hash_of(Vec::from_iter(nodes.iter().map(|node| (node.commit.id.as_bytes(), node.is_compared)))) as u64;
        cache.keep((RUNS, run), &(nodes, Paths::of(nodes)));
        run
    };
    let mut runs: Vec<u64> = cache.recall(RUNS).unwrap_or_default();
    runs.retain(|run| used.contains_key(run));
    runs.par_extend(new.par_chunks(RUN_LENGTH).map(keep_run));
    cache.keep(RUNS, &runs);
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::commit::FileChange;
    use crate::intent::Intent;

    fn id(number: u8) -> ObjectId {
        ObjectId::from([number; 20])
    }

    /// In a line of commits, each of which changes the file of its own number.
    fn node(number: u8) -> Node {
        let parent = (number > 1).then(|| id(number - 1));
        let commit = Commit {
            id: id(number),
            first_parent: parent,
            is_merge: false,
            time: 0,
            subject: String::new(),
            intent: Intent::Other,
            is_signed_off: false,
            is_release: false,
            author: 0,
            author_name: String::new(),
            author_email: String::new(),
            is_bot: false,
            agent: None,
            changes: vec![FileChange { path: number.to_string().into(), old: None, new: None }],
            touched: Vec::new(),
        };
        let parents = Vec::from_iter(parent.map(Parent));
        Node { commit, tree: id(number), parents, is_compared: true, run: None, tree_before: None }
    }

    #[test]
    fn each_commit_is_read_once_and_the_runs_stay_few() {
        let (cache, reads) = (Cache::default(), Cell::new(0));
        for head in (1..=50).chain([20]) {
            let mut graph = Graph::recall(&cache);
            graph.walk(id(head), &HashSet::default(), usize::MAX, |id| {
                reads.set(reads.get() + 1);
                Some(node(id.as_bytes()[0]))
            });
            let nodes = graph.children_first(id(head));
            let paths = Vec::from_iter(nodes.iter().map(|node| node.commit.changes[0].path.parse::<u8>().unwrap()));
            assert_eq!(paths, Vec::from_iter((1..=head).rev()));
            keep(&cache, &nodes);
            assert!(cache.recall::<Vec<u64>>(RUNS).unwrap().len() <= MOST_SHORT_RUNS + 1);
        }
        assert_eq!(reads.get(), 50);
    }
}
