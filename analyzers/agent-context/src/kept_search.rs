//! Searches many texts for a list of words, and reads few of them again when the list changes.
//!
//! An edit to a guide adds a few words. A Bloom filter of each text rules those out for most, and the rest of the
//! answer is carried over from the search for the list before.

use std::cell::LazyCell;
use std::hash::{BuildHasher, Hash};

use apex_files::cache::{Cache, hash_of};
use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use crate::searcher::{Searcher, runs};

/// With more new words than this, hardly a filter rules out all of them.
const MOST_ADDED: usize = 500;
/// The different runs in code grow about as this power of its length. As bytes, that gives each some 16 bits.
const FILTER_GROWTH: f64 = 0.7;
const BITS_PER_RUN: u32 = 4;

pub struct KeptSearch<'a> {
    searcher: Searcher<'a>,
    cache: &'a Cache,
    /// The hash of the list.
    list: u128,
    is_new_list: bool,
    change: Option<Change>,
}

/// How a list differs from the one before.
struct Change {
    earlier_list: u128,
    /// For each of its words, the number that it has now.
    numbers: Vec<Option<usize>>,
    /// For each new word, the hashes of its runs.
    added: Vec<Vec<u64>>,
}

/// The runs in a text.
#[derive(Serialize, Deserialize)]
struct Filter(Vec<u8>);

impl<'a> KeptSearch<'a> {
    /// `purpose` tells the lists of one scan apart. `None` without any words.
    pub fn new(purpose: impl Hash + Copy, words: &'a [&'a str], cache: &'a Cache) -> Option<Self> {
        let searcher = Searcher::new(words)?;
        let hashes: Vec<u64> = words.iter().map(|word| hash(word.as_bytes())).collect();
        let earlier: Vec<u64> = cache.recall(("last words", purpose)).unwrap_or_default();
        let is_new_list = earlier != hashes;
        if is_new_list {
            cache.keep(("last words", purpose), &hashes);
        }
        let change = is_new_list.then(|| Change::of(&earlier, &hashes, words)).flatten();
        Some(Self { searcher, cache, list: hash_of(&hashes), is_new_list, change })
    }

    /// The numbers of the words in the text that `id` stands for, and that `read` gives.
    pub fn find(&self, id: impl Hash + Copy, read: impl FnOnce() -> String) -> Vec<usize> {
        self.cache.remember(("words", self.list, id), || {
            let text = LazyCell::new(read);
            let mut found = None;
            let search_and_filter = || {
                let mut filter = Filter::for_length(text.len());
                let all = runs(text.as_bytes()).inspect(|run| filter.add(hash(&text.as_bytes()[run.clone()])));
                found = Some(Vec::from_iter(self.searcher.find_among(&text, all)));
                filter
            };
            let filter = self.is_new_list.then(|| self.cache.annex().remember(("runs", id), search_and_filter));
            let known = found.or_else(|| self.carried_over(id, &filter?));
            known.unwrap_or_else(|| Vec::from_iter(self.searcher.find(&text)))
        })
    }

    fn carried_over(&self, id: impl Hash, filter: &Filter) -> Option<Vec<usize>> {
        let change = self.change.as_ref().filter(|change| !change.added.iter().any(|word| filter.may_hold(word)))?;
        let earlier: Vec<usize> = self.cache.recall(("words", change.earlier_list, id))?;
        Some(earlier.into_iter().filter_map(|number| *change.numbers.get(number)?).collect())
    }
}

impl Change {
    /// `now` has the hashes of `words`.
    fn of(earlier: &[u64], now: &[u64], words: &[&str]) -> Option<Self> {
        let numbers: HashMap<&u64, usize> = now.iter().zip(0..).collect();
        let known: HashSet<&u64> = earlier.iter().collect();
        let added = words.iter().zip(now).filter(|(_, hash)| !known.contains(hash));
        let hashes_of_runs = |word: &[u8]| runs(word).map(|run| hash(&word[run])).collect();
        let added: Vec<Vec<u64>> = added.map(|(word, _)| hashes_of_runs(word.as_bytes())).collect();
        let numbers = earlier.iter().map(|word| numbers.get(word).copied()).collect();
        (!earlier.is_empty() && added.len() <= MOST_ADDED).then(|| Self {
            earlier_list: hash_of(earlier),
            numbers,
            added,
        })
    }
}

impl Filter {
    fn for_length(bytes: usize) -> Self {
        Self(vec![0; (bytes as f64).powf(FILTER_GROWTH) as usize + 1])
    }

    fn add(&mut self, run: u64) {
        bits(run, self.0.len()).for_each(|bit| self.0[bit / 8] |= 1 << (bit % 8));
    }

    fn may_hold(&self, runs: &[u64]) -> bool {
        runs.iter().all(|run| bits(*run, self.0.len()).all(|bit| self.0[bit / 8] & 1 << (bit % 8) != 0))
    }
}

/// The bits that stand for a run in a filter of so many bytes.
fn bits(run: u64, bytes: usize) -> impl Iterator<Item = usize> + use<> {
    let turned = (0..BITS_PER_RUN).map(move |turn| run.rotate_left(turn * u64::BITS / BITS_PER_RUN));
    turned.map(move |hash| (((hash >> 32) * 8 * bytes as u64) >> 32) as usize)
}

fn hash(bytes: &[u8]) -> u64 {
    FixedState::default().hash_one(bytes)
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn a_changed_list_reads_only_the_texts_that_may_have_a_new_word() {
        let texts = ["fn load_cart() -> Cart", "GET /api/users", "class Order {}"];
        let cache = Cache::default();
        let search = |words: &[&str]| {
            let (search, reads) = (KeptSearch::new("test", words, &cache).unwrap(), Cell::new(0));
            let read = |text: &str| {
                reads.set(reads.get() + 1);
                text.to_owned()
            };
            (texts.map(|text| search.find(text, || read(text))), reads.get())
        };
        assert_eq!(search(&["Cart", "Order", "load_cart"]), ([vec![0, 2], vec![], vec![1]], 3));
        assert_eq!(search(&["/api/users", "Basket", "Order", "load_cart"]), ([vec![3], vec![0], vec![2]], 1));
        assert_eq!(search(&["Order"]), ([vec![], vec![], vec![0]], 0));
        // No filter can rule out a word without a run.
        assert_eq!(search(&["->", "Order"]), ([vec![0], vec![], vec![1]], 3));
    }
}
