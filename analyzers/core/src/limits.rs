//! The limits that several parts share. `docs/limits.md` lists them all.

/// Nothing that people write by hand comes near this.
pub const LARGEST_FILE: u64 = 8 << 20;
/// Files and folders together. Chromium has about half as many.
pub const MOST_FILES: usize = 1_000_000;
/// Linux opens no longer path.
pub const LONGEST_PATH: usize = 4096;
