//! A regular expression that puts off most of its compiling.
//!
//! A scan uses hundreds, most of them on a few short texts that they do not match. A forward automaton can say so, and
//! takes a third of the time to build. The `regex` crate's own is built for the places of a match, or for much text.

use std::borrow::Cow;
use std::ops::Deref;
use std::sync::{Arc, Mutex, OnceLock};

use regex::{Captures, Match, Replacer};
use regex_automata::Input;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{Compiler, Config, WhichCaptures};

use crate::answers::{self, Answers};

/// On this much text, the faster searches of the whole expression have paid for building it.
const MOST_BYTES_FORWARD: usize = 256 << 10;

pub struct Regex {
    source: String,
    answers: OnceLock<Option<Arc<Answers>>>,
    /// `None` for an expression that no such automaton can stand for.
    forward: OnceLock<Option<Box<Mutex<Forward>>>>,
    whole: OnceLock<regex::Regex>,
}

struct Forward {
    automaton: DFA,
    cache: Cache,
    bytes_searched: usize,
}

impl Forward {
    fn of(source: &str) -> Option<Self> {
        thread_local! {
            /// It keeps large tables from one expression to the next.
            static COMPILER: Compiler = Compiler::new().configure(Config::new().which_captures(WhichCaptures::None)).clone();
        }
        let automaton = DFA::builder().build_from_nfa(COMPILER.with(|compiler| compiler.build(source).ok())?).ok()?;
        Some(Self { cache: automaton.create_cache(), automaton, bytes_searched: 0 })
    }

    /// `None` once it has had its share of text.
    fn is_match(&mut self, text: &str) -> Option<bool> {
        self.bytes_searched += text.len();
        let search = || self.automaton.try_search_fwd(&mut self.cache, &Input::new(text).earliest(true)).ok();
        (self.bytes_searched <= MOST_BYTES_FORWARD).then(search)?.map(|found| found.is_some())
    }
}

impl Regex {
    /// `source` is apex's own, and its first use panics if it is not valid.
    pub(crate) fn new(source: String) -> Self {
        Self { source, answers: OnceLock::new(), forward: OnceLock::new(), whole: OnceLock::new() }
    }

    pub fn as_str(&self) -> &str {
        &self.source
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.kept_answer(text).unwrap_or_else(|| self.search(text))
    }

    pub fn find<'t>(&self, text: &'t str) -> Option<Match<'t>> {
        self.unless_ruled_out(text)?.find(text)
    }

    pub fn captures<'t>(&self, text: &'t str) -> Option<Captures<'t>> {
        self.unless_ruled_out(text)?.captures(text)
    }

    pub fn find_iter<'t>(&self, text: &'t str) -> impl Iterator<Item = Match<'t>> {
        self.unless_ruled_out(text).map(|whole| whole.find_iter(text)).into_iter().flatten()
    }

    pub fn captures_iter<'t>(&self, text: &'t str) -> impl Iterator<Item = Captures<'t>> {
        self.unless_ruled_out(text).map(|whole| whole.captures_iter(text)).into_iter().flatten()
    }

    pub fn replace<'t>(&self, text: &'t str, with: impl Replacer) -> Cow<'t, str> {
        self.unless_ruled_out(text).map_or(Cow::Borrowed(text), |whole| whole.replace(text, with))
    }

    pub fn replace_all<'t>(&self, text: &'t str, with: impl Replacer) -> Cow<'t, str> {
        self.unless_ruled_out(text).map_or(Cow::Borrowed(text), |whole| whole.replace_all(text, with))
    }

    fn unless_ruled_out(&self, text: &str) -> Option<&regex::Regex> {
        (self.kept_answer(text).or_else(|| self.matches_forward(text)) != Some(false)).then(|| self.deref())
    }

    fn kept_answer(&self, text: &str) -> Option<bool> {
        let answers = answers::are_kept().then(|| self.answers.get_or_init(|| answers::of(&self.source)))?;
        answers.as_ref()?.give(text, || self.search(text))
    }

    fn search(&self, text: &str) -> bool {
        self.matches_forward(text).unwrap_or_else(|| self.deref().is_match(text))
    }

    /// `None` where the whole expression is the one to ask.
    fn matches_forward(&self, text: &str) -> Option<bool> {
        if self.whole.get().is_some() {
            return None;
        }
        let forward = self.forward.get_or_init(|| Forward::of(&self.source).map(|forward| Box::new(forward.into())));
        forward.as_ref()?.lock().ok()?.is_match(text)
    }
}

impl Deref for Regex {
    type Target = regex::Regex;

    fn deref(&self) -> &regex::Regex {
        self.whole.get_or_init(|| regex::Regex::new(&self.source).expect("a valid built-in pattern"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_answers_as_the_whole_expression_does() {
        let long = "é ".repeat(MOST_BYTES_FORWARD) + "ab";
        for source in ["ab$", "^b", "", r"\bb", r"(?-u:\b)b", "(?i)É", "(?m)^b$", r"(?-u:\B)"] {
            for text in ["", "ab", "éb", "a\nb\n", "aéa", &long] {
                let (lazy, whole) = (|| Regex::new(source.into()), regex::Regex::new(source).unwrap());
                assert_eq!(lazy().is_match(text), whole.is_match(text), "{source}");
                assert_eq!(lazy().find(text), whole.find(text), "{source}");
            }
        }
    }

    #[test]
    fn only_a_match_or_much_text_builds_the_whole_expression() {
        let is_built = |text: &str| {
            let lazy = Regex::new("a(b)".into());
            lazy.captures(text);
            lazy.whole.get().is_some()
        };
        assert_eq!(["c", "ab", &"c".repeat(MOST_BYTES_FORWARD + 1)].map(is_built), [false, true, true]);
    }
}
