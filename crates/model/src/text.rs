//! Lines, words and sizes of text.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use serde::{Deserialize, Serialize};

/// About four characters make a token, in prose and code alike.
pub fn tokens(characters: usize) -> u64 {
    characters.div_ceil(4) as u64
}

/// The 1-based line that holds byte `offset`.
pub fn line_at(text: &str, offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..offset.min(text.len())]).count() + 1
}

pub fn line(text: &str, number: usize) -> &str {
    text.split('\n').nth(number.saturating_sub(1)).unwrap_or("")
}

/// With one space for each run of white space, and none at the ends.
pub fn squeeze(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Whether `text[start..end]` is not part of a longer word.
pub fn stands_alone(text: &str, start: usize, end: usize) -> bool {
    let is_inside_word =
        |at: usize| text[..at].ends_with(is_word_character) && text[at..].starts_with(is_word_character);
    !is_inside_word(start) && !is_inside_word(end)
}

/// The offsets at which `word` occurs as a whole word.
pub fn find_word<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    offsets(text, word).filter(move |&at| stands_alone(text, at, at + word.len()))
}

pub fn has_word(text: &str, word: &str) -> bool {
    !word.is_empty() && find_word(text, word).next().is_some()
}

/// The offsets at which `name` is a whole path or command, and not part of a longer one.
pub fn find_name<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = usize> + 'a {
    offsets(text, name).filter(|&at| {
        !crate::regex!(r"[\w./-]$").is_match(&text[..at])
            && !crate::regex!(r"^([\w/-]|\.\w|:[A-Za-z])").is_match(&text[at + name.len()..])
    })
}

/// An empty `part` is found between the bytes of a character too.
fn offsets<'a>(text: &'a str, part: &'a str) -> impl Iterator<Item = usize> + 'a {
    memchr::memmem::find_iter(text.as_bytes(), part).filter(|&at| text.is_char_boundary(at))
}

/// The share of non-blank lines that two texts have in common, from 0 to 1.
pub fn similarity(a: &str, b: &str) -> f64 {
    Lines::to_compare(a).similarity(&Lines::to_compare(b))
}

/// A set of lines, as hashes: old versions of files may hold secrets, and this is kept in the cache.
#[derive(Default, Serialize, Deserialize)]
pub struct Lines(foldhash::HashSet<u64>);

impl Lines {
    pub fn of<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        Self(lines.map(|line| FixedState::default().hash_one(line.trim())).collect())
    }

    /// Those of `text` that count for its [`similarity`].
    pub fn to_compare(text: &str) -> Self {
        Self::of(text.lines().map(str::trim).filter(|line| line.len() > 3))
    }

    pub fn shares_any(&self, other: &Self) -> bool {
        !self.0.is_disjoint(&other.0)
    }

    pub fn similarity(&self, other: &Self) -> f64 {
        self.0.intersection(&other.0).count() as f64 / self.0.len().max(other.0.len()).max(1) as f64
    }
}
