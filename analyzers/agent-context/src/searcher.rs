//! Finds which of many words a text holds, where they are no part of a longer one.
//!
//! It looks up each run of ASCII word characters. An automaton for thousands of words outgrows the processor's cache,
//! and stops at every `id` and `run` inside other words.

use std::collections::BTreeSet;
use std::ops::Range;

use apex_model::text;
use foldhash::{HashMap, HashSet};

/// Enough that the runs of a few thousand words leave most slots empty.
const SLOTS: usize = 1 << 16;

pub struct Searcher<'a> {
    words: &'a [&'a str],
    /// Each word's number under its longest run, with the offset of that run in it.
    by_run: HashMap<&'a [u8], Vec<(usize, usize)>>,
    /// Spares most runs the look-up.
    may_be_known: Vec<bool>,
    without_run: Vec<usize>,
}

impl<'a> Searcher<'a> {
    pub fn new(words: &'a [&'a str]) -> Option<Self> {
        let (mut by_run, mut without_run) = (HashMap::<_, Vec<_>>::default(), Vec::new());
        let mut may_be_known = vec![false; SLOTS];
        for (number, word) in words.iter().map(|word| word.as_bytes()).enumerate() {
            match runs(word).max_by_key(Range::len) {
                Some(run) => {
                    may_be_known[slot(&word[run.clone()])] = true;
                    by_run.entry(&word[run.clone()]).or_default().push((number, run.start));
                }
                None => without_run.push(number),
            }
        }
        (!words.is_empty()).then_some(Self { words, by_run, may_be_known, without_run })
    }

    /// The numbers of the words that `content` holds.
    pub fn find(&self, content: &str) -> BTreeSet<usize> {
        self.find_among(content, runs(content.as_bytes()))
    }

    /// The same, for a caller that has its own use for the `runs` of `content`.
    pub fn find_among(&self, content: &str, runs: impl Iterator<Item = Range<usize>>) -> BTreeSet<usize> {
        let (bytes, mut found) = (content.as_bytes(), HashSet::default());
        for run in runs.filter(|run| self.may_be_known[slot(&bytes[run.clone()])]) {
            for &(number, offset) in self.by_run.get(&bytes[run.clone()]).into_iter().flatten() {
                let word = self.words[number];
                let is_at = |start: usize| {
                    bytes[start..].starts_with(word.as_bytes())
                        && text::stands_alone(content, start, start + word.len())
                };
                if run.start.checked_sub(offset).is_some_and(is_at) {
                    found.insert(number);
                }
            }
        }
        let others = self.without_run.iter().copied().filter(|&number| text::has_word(content, self.words[number]));
        found.into_iter().chain(others).collect()
    }
}

/// The runs of ASCII word characters.
pub fn runs(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    /// Quicker than the comparisons, in a loop over every byte of a repository.
    const IS_WORD: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    // Each 64 bytes become a mask, whose changes are the starts and ends. That spares a branch for every byte.
    let mut last_bit = 0;
    let mut edges = bytes.chunks(64).chain([&[][..]]).enumerate().flat_map(move |(number, chunk)| {
        let mask = chunk.iter().rev().fold(0, |mask, &byte| mask << 1 | u64::from(IS_WORD[usize::from(byte)]));
        let changes = mask ^ (mask << 1 | std::mem::replace(&mut last_bit, mask >> 63));
        let rests = std::iter::successors(Some(changes), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|rest| *rest != 0).map(move |rest| 64 * number + rest.trailing_zeros() as usize)
    });
    std::iter::from_fn(move || Some(edges.next()?..edges.next()?))
}

fn slot(run: &[u8]) -> usize {
    let [first, middle, last] = [0, run.len() / 2, run.len() - 1].map(|at| usize::from(run[at]));
    (((run.len() * 67 + first) * 67 + middle) * 67 + last) % SLOTS
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_may_start_and_end_anywhere() {
        for (start, length) in (0..130).flat_map(|start| (1..70).map(move |length| (start, length))) {
            let text = " ".repeat(start) + &"a".repeat(length);
            for text in [text.clone(), text + "."] {
                assert_eq!(Vec::from_iter(runs(text.as_bytes()).map(|run| (run.start, run.len()))), [(start, length)]);
            }
        }
    }

    #[test]
    fn it_finds_what_a_search_for_each_word_would() {
        let words = ["id", "user_id", "/api/users", "--dry-run", "a.b", "é", "café", "éa", "->", "8080", "Users"];
        let searcher = Searcher::new(&words).unwrap();
        for first in words {
            for between in ["", " ", "_", "é", "/", "x", "→"] {
                for second in words {
                    let content = [first, between, second].concat();
                    let held = (0..words.len()).filter(|&number| text::has_word(&content, words[number]));
                    assert_eq!(searcher.find(&content), held.collect(), "{content}");
                }
            }
        }
    }
}
