//! Finds which files hold which words, in one pass over all that is not prose.

use std::collections::BTreeSet;

use apex_files::{File, Files, Role, is_code, is_lockfile};
use apex_model::{regex, text};
use foldhash::HashMap;
use rayon::prelude::*;

use crate::kept_search::KeptSearch;

/// A word in more files than this is too common for its lines to tell anything.
const MOST_FILES_READ: usize = 60;
/// A name in more files than this is alive.
const FEW_FILES: usize = 3;

/// In bytes: enough of the text around a word to hold its declaration.
const AROUND: usize = 200;

pub struct Index<'a> {
    files: &'a Files,
    by_word: HashMap<String, Vec<&'a File>>,
}

/// One place of a word in the code.
pub struct Hit<'a> {
    pub file: &'a str,
    pub line: usize,
    /// Its line up to the word.
    pub before: String,
    /// What follows the word, for a few lines.
    pub after: String,
}

impl<'a> Index<'a> {
    /// `purpose` tells the searches of one scan apart.
    pub fn of(purpose: &str, words: &BTreeSet<&str>, files: &'a Files) -> Self {
        let words: Vec<&str> = words.iter().copied().filter(|word| !word.is_empty()).collect();
        let mut by_word: HashMap<String, Vec<&File>> = HashMap::default();
        let Some(kept) = KeptSearch::new(purpose, &words, files.cache()) else { return Self { files, by_word } };
        let is_prose = regex!(
            r"(?i-u)\.(md|mdx|mdc|rst|adoc|jsonl|png|jpe?g|gif|svg|webp|woff2?|ttf|mp4|pdf|map)$|change(log|s)[ -.0-~]*$|rules$|llms(-full)?\.txt$"
        );
        let search = |file: &'a File| {
            let read = || files.read(&file.path).unwrap_or_default();
            let found = file.content_id().map(|content| kept.find(content, read)).unwrap_or_default();
            found.into_iter().map(move |word| (word, file))
        };
        let code = files.all().par_iter().filter(|file| !is_prose.is_match(&file.path) && !is_lockfile(&file.path));
        let mut holders = vec![Vec::new(); words.len()];
        for (word, file) in code.flat_map_iter(search).collect::<Vec<_>>() {
            holders[word].push(file);
        }
        by_word.extend(words.iter().map(|word| (*word).to_owned()).zip(holders).filter(|(_, files)| !files.is_empty()));
        Self { files, by_word }
    }

    pub fn files(&self, word: &str) -> &[&'a File] {
        self.by_word.get(word).map_or(&[], Vec::as_slice)
    }

    pub fn has(&self, word: &str) -> bool {
        !self.files(word).is_empty()
    }

    /// Whether nothing is left of a name but a word in a comment, or in a test's text.
    pub fn is_only_spoken_of(&self, word: &str) -> bool {
        let is_talk = |file: &&File| {
            let is_words = |before: &str| {
                regex!(r"^\s*(//|# |\* |/\*)").is_match(before)
                    || file.role == Role::Test && regex!(r#"^[^"]*"[^"(]* [^"(]*$"#).is_match(before)
            };
            let are_all_words = |content: &str| {
                text::find_word(content, word).all(|at| is_words(content[..at].rsplit('\n').next().unwrap_or("")))
            };
            is_code(&file.path)
                && self.files.ask(&file.path, ("is talk", word, file.role), are_all_words) != Some(false)
        };
        self.files(word).len() <= FEW_FILES && self.files(word).iter().all(is_talk)
    }

    /// A file that holds it: a source file, if any does.
    pub fn file(&self, word: &str) -> Option<&'a str> {
        self.files(word).iter().min_by_key(|file| file.role != Role::Source).map(|file| file.path.as_str())
    }

    /// Its places in the product's own source. `None` if it has too many.
    pub fn hits(&self, word: &str) -> Option<Vec<Hit<'a>>> {
        let sources: Vec<&File> = self.files(word).iter().copied().filter(|file| file.role == Role::Source).collect();
        let in_file = |file: &'a File| {
            let content = self.files.read(&file.path).unwrap_or_default();
            let whole = text::find_word(&content, word);
            let hit = |at: usize| Hit {
                file: &file.path,
                line: text::line_at(&content, at),
                before: content[content.floor_char_boundary(at.saturating_sub(AROUND))..at]
                    .rsplit('\n')
                    .next()
                    .unwrap_or("")
                    .to_owned(),
                after: content[at + word.len()..content.floor_char_boundary(at + word.len() + AROUND)].to_owned(),
            };
            whole.take(MOST_FILES_READ).map(hit).collect::<Vec<_>>()
        };
        (sources.len() <= MOST_FILES_READ).then(|| sources.into_iter().flat_map(in_file).collect())
    }
}

impl Hit<'_> {
    pub fn rest_of_line(&self) -> &str {
        self.after.lines().next().unwrap_or("")
    }
}
