//! Searches of a text that the next scan will see again. It then need not even compile the pattern.

use std::ops::Range;

use apex_model::{Captures, Regex};

use super::memo::Cache;

impl Cache {
    /// Of each match its first group that took part, or else all of it. Only the offsets are kept.
    pub fn found<'t>(&self, pattern: &Regex, text: &'t str) -> impl Iterator<Item = &'t str> + use<'t> {
        let part = |found: Captures| found.iter().skip(1).flatten().next().unwrap_or(found.get_match()).range();
        let search = || pattern.captures_iter(text).map(part).collect();
        let ranges: Vec<Range<usize>> = self.remember(("found", pattern.as_str(), text), search);
        ranges.into_iter().filter_map(|range| text.get(range))
    }
}
