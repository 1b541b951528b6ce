//! Questions about a file's text. The answers are kept, so that the next scan need not read it.

use std::hash::Hash;

use apex_model::{Regex, redact, text};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::files::{Files, Target};

impl Files {
    /// What `work` makes of the text at `path`, if there is any. `key` holds all else that it depends on.
    pub fn ask<T: Serialize + DeserializeOwned>(
        &self,
        path: &str,
        key: impl Hash,
        work: impl FnOnce(&str) -> T,
    ) -> Option<T> {
        let Target::File(real) = self.resolve(path) else { return None };
        self.remember(self.get(&real)?, key, || self.read(&real).ok().map(|text| work(&text)))
    }

    /// Like [`Self::ask`], for a result that quotes the text. Nothing is kept of one that holds a credential.
    pub fn ask_for_quotes<T: Serialize + DeserializeOwned>(
        &self,
        path: &str,
        key: impl Hash,
        work: impl FnOnce(&str) -> T,
    ) -> Option<T> {
        if self.ask(path, "has secret", redact::has_secret)? {
            self.text(path).map(|text| work(&text))
        } else {
            self.ask(path, key, work)
        }
    }

    /// Whether `pattern` finds something in the text at `path`.
    pub fn has_match(&self, path: &str, pattern: &Regex) -> bool {
        self.ask(path, ("has match", pattern.as_str()), |text| pattern.is_match(text)) == Some(true)
    }

    /// Whether the text at `path` has `word` as a whole word.
    pub fn has_word(&self, path: &str, word: &str) -> bool {
        self.ask(path, ("has word", word), |content| text::has_word(content, word)) == Some(true)
    }

    /// Whether the text at `path` has `part` anywhere.
    pub fn contains(&self, path: &str, part: &str) -> bool {
        self.ask(path, ("contains", part), |text| text.contains(part)) == Some(true)
    }
}
