//! A change under check: the repository as it leaves it, the files that it touches, and what was there before.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io;
use std::sync::OnceLock;

use apex_files::cache::hash_of;
use apex_files::git::ObjectId;
use apex_files::{Files, Kind, Location, Role};
use apex_model::{Availability, Evidence, Gap, Problem, Reason, text};
use serde::{Deserialize, Serialize};

use crate::workspace::{self, Needs, OpenOptions, Workspace};

/// No rule about a change reads the import graph.
const NEEDS: Needs = Needs { sources: false, ..Needs::ALL };

pub struct ChangeSet {
    pub after: Workspace,
    /// The files in the scanned folder that it adds, edits or removes, each with its content before.
    pub files: BTreeMap<String, Option<ObjectId>>,
    before: OnceLock<Availability<Workspace>>,
    /// A hash of the settings.
    settings: String,
}

/// What an analyzer knew before a change. It holds only hashes, so that the cache may keep it.
#[derive(Default, Serialize, Deserialize)]
pub struct Earlier(HashSet<u128>);

impl ChangeSet {
    /// `None` if nothing has changed. `location` is one that [`Location::with_change`] gave.
    pub fn open(location: Location, options: &OpenOptions, settings: String) -> io::Result<Option<Self>> {
        let listed = workspace::list(&location, options)?;
        let files = changed(&listed);
        if files.is_empty() {
            return Ok(None);
        }
        let after = Workspace::listed_by(|| Ok(listed), &location, options, NEEDS)?;
        Ok(Some(Self { after, files, before: OnceLock::new(), settings }))
    }

    /// The files that were there, and still are.
    pub fn edited(&self) -> impl Iterator<Item = &str> {
        let is_there = |file: &str| self.after.files.get(file).is_some_and(|file| file.kind == Kind::Regular);
        self.files.iter().filter(move |(file, old)| old.is_some() && is_there(file)).map(|(file, _)| file.as_str())
    }

    /// Empty for a file that is new, or is no text.
    pub fn text_before(&self, file: &str) -> String {
        let (files, git) = (&self.after.files, self.after.location.git.as_ref().ok());
        match files.since_commit().changed.get(file) {
            Some(blob) => git.and_then(|git| git.reader().text(*blob)),
            None if files.since_commit().added.iter().any(|added| added == file) => None,
            None => files.text(file),
        }
        .unwrap_or_default()
    }

    pub fn words_changed(&self, file: &str) -> BTreeSet<String> {
        words_changed(&self.text_before(file), &self.after.files.text(file).unwrap_or_default())
    }

    /// What `analyze` finds in the commit on which the change builds. Call it from one thread: it may use rayon.
    pub fn earlier(
        &self,
        analyzer: &str,
        analyze: impl FnOnce(&Workspace) -> Availability<Earlier>,
    ) -> Availability<Earlier> {
        let Some(base) = self.after.location.git.as_ref().ok().and_then(|git| git.head()) else {
            return Ok(Earlier::default());
        };
        let (cache, history) = (self.after.files.cache(), self.after.history().ok());
        // The history that the two share counts no file as removed that the change brings back.
        let added = self.after.files.since_commit().added.iter();
        let restored: Vec<_> =
            added.filter(|file| history.is_some_and(|own| own.last_change(file).is_some())).collect();
        let key = ("earlier", analyzer, base.as_bytes(), &self.settings, restored, history.map(|own| own.all().len()));
        if let Some(known) = cache.recall(&key) {
            return Ok(known);
        }
        let unreadable =
            |error| Gap::new(Reason::Unreadable, format!("the commit before the change cannot be read: {error}"));
        let before =
            self.before.get_or_init(|| self.after.before_change().map_err(unreadable)).as_ref().map_err(Gap::clone)?;
        let earlier = analyze(before)?;
        if before.files.all().iter().all(|file| file.kind != Kind::Absent) {
            cache.keep(&key, &earlier);
        }
        Ok(earlier)
    }

    /// Whether `problem` was there before: in its file, on a line that was copied, or in a file that text has left.
    pub fn had(&self, earlier: &Earlier, problem: &Problem) -> bool {
        let Some((file, line)) = place(&self.after.files, problem) else {
            return earlier.has((&problem.rule, &problem.key));
        };
        let others = self.after.files.since_commit().changed.keys().map(String::as_str);
        let mut places = others.chain([file]).chain(line.as_deref());
        places.any(|place| earlier.has((&problem.rule, &problem.key, place)))
    }
}

impl Earlier {
    pub fn of(problems: &[Problem], files: &Files) -> Self {
        let mut earlier = Self::default();
        for problem in problems {
            earlier.note((&problem.rule, &problem.key));
            if let Some((file, line)) = place(files, problem) {
                [file]
                    .into_iter()
                    .chain(line.as_deref())
                    .for_each(|own| earlier.note((&problem.rule, &problem.key, own)));
            }
        }
        earlier
    }

    pub fn note(&mut self, fact: impl std::hash::Hash) {
        self.0.insert(hash_of(fact));
    }

    pub fn has(&self, fact: impl std::hash::Hash) -> bool {
        self.0.contains(&hash_of(fact))
    }
}

/// The first file that a problem cites, and the text of its line.
pub fn place<'a>(files: &Files, problem: &'a Problem) -> Option<(&'a str, Option<String>)> {
    let (file, line) = problem.evidence.iter().find_map(Evidence::place)?;
    let text = line.zip(files.text(file)).map(|(line, content)| text::squeeze(text::line(&content, line)));
    Some((file, text))
}

fn changed(files: &Files) -> BTreeMap<String, Option<ObjectId>> {
    let since = files.since_commit();
    // A file whose mode alone differs has not changed.
    let edited = since.changed.iter().filter(|(file, old)| files.get(file).is_none_or(|now| now.id != Some(**old)));
    let all = edited.map(|(file, old)| (file, Some(*old))).chain(since.added.iter().map(|file| (file, None)));
    let is_in_scope = |file: &str| files.is_scanned(file) && files.role(file) != Some(Role::Excluded);
    all.filter(|(file, _)| is_in_scope(file)).map(|(file, old)| (file.clone(), old)).collect()
}

/// The words outside comments of which `after` has more or fewer than `before`.
pub fn words_changed(before: &str, after: &str) -> BTreeSet<String> {
    let is_comment = apex_model::regex!(r"^\s*(//|#( |$)|\* |/\*|\*/|-- [A-Za-z]+ )");
    let mut counts: BTreeMap<&str, isize> = BTreeMap::new();
    for (content, step) in [(before, -1), (after, 1)] {
        let code = content.lines().filter(|line| !is_comment.is_match(line));
        let words = code.flat_map(|line| line.split(|c| !text::is_word_character(c)));
        words.filter(|word| !word.is_empty()).for_each(|word| *counts.entry(word).or_default() += step);
    }
    counts.into_iter().filter(|(_, count)| *count != 0).map(|(word, _)| word.to_owned()).collect()
}
