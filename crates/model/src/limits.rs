//! The limits that several parts share. `docs/reference/limits.md` lists them all.

use std::cell::Cell;

/// Nothing that people write by hand comes near this.
pub const LARGEST_FILE: u64 = 8 << 20;
/// A manifest, a workflow or an agent's settings.
pub const LARGEST_DATA: usize = 1 << 20;
/// Patterns in a `.gitignore` or `.gitattributes` become one automaton, which takes about 10 KB for each.
pub const MOST_PATTERNS: usize = 5000;
/// Files and folders together. Chromium has about half as many.
pub const MOST_FILES: usize = 1_000_000;
/// Linux opens no longer path.
pub const LONGEST_PATH: usize = 4096;

/// What is left of an allowance of work. It counts steps and not seconds, so that results never vary.
#[derive(Clone, Debug)]
pub struct Budget(Cell<Option<usize>>);

impl Budget {
    pub fn new(steps: usize) -> Self {
        Self(Cell::new(Some(steps)))
    }

    /// Whether there was that much left.
    pub fn spend(&self, steps: usize) -> bool {
        self.0.set(self.0.get().and_then(|left| left.checked_sub(steps)));
        !self.is_spent()
    }

    pub fn is_spent(&self) -> bool {
        self.0.get().is_none()
    }
}
