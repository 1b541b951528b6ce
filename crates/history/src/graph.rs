//! The commits that have been read, and how they lead to each other.
//!
//! The cache holds them in runs, since a rescan needs nearly all and one entry each would cost more than reading them.

use std::collections::BinaryHeap;

use apex_files::cache::{Cache, hash_of};
use foldhash::{HashMap, HashSet};
use gix::ObjectId;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::commit::Commit;
use crate::stored_id;

/// The cache's key for the list of runs. With a run's hash, it is the key of that run.
const RUNS: &str = "runs of commits";
const RUN_LENGTH: usize = 512;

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
    pub run: Option<u128>,
    /// The tree of its first parent, once that has been reached.
    #[serde(skip)]
    pub tree_before: Option<ObjectId>,
}

#[derive(Serialize, Deserialize)]
pub struct Parent(#[serde(with = "stored_id")] pub ObjectId);

pub struct Graph {
    nodes: Vec<Node>,
    numbers: HashMap<ObjectId, usize>,
    is_reached: Vec<bool>,
}

impl Graph {
    /// What earlier scans have read. None of it is reached yet.
    pub fn recall(cache: &Cache) -> Self {
        let of_run = |run: u128| {
            let nodes: Vec<Node> = cache.recall((RUNS, run)).unwrap_or_default();
            nodes.into_iter().map(move |node| Node { run: Some(run), ..node })
        };
        let runs: Vec<u128> = cache.recall(RUNS).unwrap_or_default();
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
    let (mut used, mut new) = (HashSet::default(), Vec::new());
    for node in nodes {
        match node.run {
            Some(run) => _ = used.insert(run),
            None => new.push(node),
        }
    }
    if new.is_empty() {
        return;
    }
    let keep_run = |nodes: &[&Node]| {
        let run = hash_of(Vec::from_iter(nodes.iter().map(|node| (node.commit.id.as_bytes(), node.is_compared))));
        cache.keep((RUNS, run), &nodes);
        run
    };
    let mut runs: Vec<u128> = cache.recall(RUNS).unwrap_or_default();
    runs.retain(|run| used.contains(run));
    runs.par_extend(new.par_chunks(RUN_LENGTH).map(keep_run));
    cache.keep(RUNS, &runs);
}
