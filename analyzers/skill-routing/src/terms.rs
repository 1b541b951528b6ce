//! Splits text into the terms that routing compares.

use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

use apex_model::regex;
use rust_stemmers::{Algorithm, Stemmer};

/// Words that say nothing about a request.
const STOP_WORDS: &str = "a an and any are as at be by can could do does for from has have how i if in into is it its \
    me my of on or our please should so that the their them then there these this to us use used using was we were \
    what when whenever which why will with would you your";
/// What nearly any skill does.
const COMMON_VERBS: &str = "add change check create edit fix make modify run update write";
/// Words that say that there is a skill, and not what it is for.
const VAGUE_WORDS: &str = "agent all anything ask assist assistant claude common description everything general \
    general-purpose generic help helper helpful misc miscellaneous need skill stuff task thing tool useful user \
    utility utils various want work";

pub fn is_common_verb(stem: &str) -> bool {
    static STEMS: LazyLock<BTreeSet<String>> = LazyLock::new(|| stem_set(COMMON_VERBS));
    STEMS.contains(stem)
}

pub fn is_vague(stem: &str) -> bool {
    static STEMS: LazyLock<BTreeSet<String>> = LazyLock::new(|| stem_set(VAGUE_WORDS));
    STEMS.contains(stem)
}

pub fn is_specific(stem: &str) -> bool {
    !is_common_verb(stem) && !is_vague(stem)
}

pub struct Term {
    /// As written, in lower case.
    pub word: String,
    pub stem: String,
}

/// Chinese and Japanese have no spaces, so each pair of their characters is a term.
pub fn terms(text: &str) -> impl Iterator<Item = Term> {
    static STOP: LazyLock<HashSet<&str>> = LazyLock::new(|| STOP_WORDS.split_whitespace().collect());
    let stemmer = Stemmer::create(Algorithm::English);
    let pieces = regex!(r"([\p{Han}\p{Hiragana}\p{Katakana}ー]+)|[\w--[_\p{Han}\p{Hiragana}\p{Katakana}]]+(?:\+\+|#)?");
    let words = pieces.captures_iter(text).flat_map(|found| match found.get(1) {
        Some(run) => {
            let characters: Vec<char> = run.as_str().chars().collect();
            characters.windows(characters.len().min(2)).map(String::from_iter).collect()
        }
        None => vec![found[0].to_lowercase()],
    });
    words
        .filter(|word| !STOP.contains(word.as_str()))
        .map(move |word| Term { stem: stemmer.stem(&word).into_owned(), word })
}

pub fn stem_set(text: &str) -> BTreeSet<String> {
    terms(text).map(|term| term.stem).collect()
}

/// Equal for queries that differ only in case and spacing.
pub fn normalised(query: &str) -> String {
    apex_model::text::squeeze(&query.to_lowercase())
}
