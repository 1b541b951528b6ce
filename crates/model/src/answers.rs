//! Lets a built-in pattern answer from what the last scan found out, so that most are never compiled in a rescan.
//!
//! Whether a pattern matches a text is true in any repository, so one store serves the whole process.

use std::cell::Cell;
use std::hash::BuildHasher;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};

use foldhash::HashMap;
use foldhash::quality::FixedState;

/// Among more questions than this some are new in any scan, and compiling is the smaller part of the work.
const MOST_QUESTIONS: usize = 4000;

/// Whether a pattern matches each text, by the text's hash.
pub type ByText = HashMap<u64, bool>;

type Recall = Box<dyn Fn(&str) -> Option<ByText> + Send + Sync>;

static RECALL: OnceLock<Recall> = OnceLock::new();
/// Those of each pattern that has been asked, by its source.
static ALL: Mutex<Option<HashMap<String, Arc<Answers>>>> = Mutex::new(None);

thread_local! {
    static IS_ASIDE: Cell<bool> = const { Cell::new(false) };
}

#[derive(Default)]
pub(crate) struct Answers {
    earlier: ByText,
    new: Mutex<ByText>,
    questions: AtomicUsize,
}

/// From now on, patterns start with what `recall` gives for their source. Only the first call counts.
pub fn recall_with(recall: impl Fn(&str) -> Option<ByText> + Send + Sync + 'static) {
    RECALL.get_or_init(|| Box::new(recall));
}

/// The source and the answers of each pattern that has learned something.
pub fn news() -> Vec<(String, ByText)> {
    let Ok(all) = ALL.lock() else { return Vec::new() };
    all.iter().flatten().filter_map(|(source, own)| Some((source.clone(), own.news()?))).collect()
}

/// For `work` whose answers are not to be kept, such as work whose own result is.
pub fn aside<T>(work: impl FnOnce() -> T) -> T {
    let was_aside = IS_ASIDE.replace(true);
    let result = work();
    IS_ASIDE.set(was_aside);
    result
}

/// Whether this thread's answers are worth keeping.
pub(crate) fn are_kept() -> bool {
    RECALL.get().is_some() && !IS_ASIDE.get()
}

pub(crate) fn of(source: &str) -> Option<Arc<Answers>> {
    let earlier = RECALL.get()?(source).unwrap_or_default();
    let new = || Arc::new(Answers { earlier, ..Answers::default() });
    Some(ALL.lock().ok()?.get_or_insert_default().entry(source.to_owned()).or_insert_with(new).clone())
}

impl Answers {
    /// `None` once it has had its share of questions.
    pub fn give(&self, text: &str, search: impl FnOnce() -> bool) -> Option<bool> {
        if self.questions.load(Relaxed) >= MOST_QUESTIONS {
            return None;
        }
        self.questions.fetch_add(1, Relaxed);
        let hash = FixedState::default().hash_one(text);
        self.earlier.get(&hash).copied().or_else(|| {
            let answer = search();
            self.new.lock().ok()?.insert(hash, answer);
            Some(answer)
        })
    }

    /// The earlier answers stay while there is room.
    fn news(&self) -> Option<ByText> {
        let mut answers = self.new.lock().ok()?.clone();
        if answers.is_empty() || self.questions.load(Relaxed) >= MOST_QUESTIONS {
            return None;
        }
        if self.earlier.len() <= 2 * MOST_QUESTIONS {
            answers.extend(&self.earlier);
        }
        Some(answers)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_next_scan_searches_only_new_texts() {
        let first = Answers::default();
        assert_eq!([first.give("a", || true), first.give("b", || false)], [Some(true), Some(false)]);
        let next = Answers { earlier: first.news().unwrap(), ..Answers::default() };
        assert_eq!(["a", "b"].map(|text| next.give(text, || panic!("searched"))), [Some(true), Some(false)]);
        assert_eq!(next.news(), None);
        assert_eq!(next.give("c", || true), Some(true));
        assert_eq!(next.news().unwrap().len(), 3);
    }

    #[test]
    fn a_pattern_with_many_questions_keeps_no_answer() {
        let answers = Answers::default();
        let given = (0..2 * MOST_QUESTIONS).filter_map(|number| answers.give(&number.to_string(), || true));
        assert_eq!(given.count(), MOST_QUESTIONS);
        assert_eq!(answers.news(), None);
    }
}
