//! A set of lines, by their hashes: old versions of files may hold secrets, and this is kept in the cache.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub struct Lines(BTreeSet<u64>);

impl Lines {
    pub fn of<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        Self(lines.map(|line| FixedState::default().hash_one(line.trim())).collect())
    }

    pub fn shares_any(&self, other: &Self) -> bool {
        !self.0.is_disjoint(&other.0)
    }
}
