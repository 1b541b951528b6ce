//! One walk of the history, indexed for the questions that rules ask.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::Arc;

use apex_files::cache::Cache;
use apex_files::git::{BlobReader, Git};
use apex_model::text::Lines;
use apex_model::time;
use apex_model::view::Period;
use apex_model::{Activity, Gap, Regex, path};
use foldhash::{HashMap, HashSet};
use gix::ObjectId;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::commit::{Commit, FileChange};
use crate::renames::{self, Rename};

const BUSY_COMMITS: usize = 100;
/// Shorter lines, such as `return nil`, recur by chance.
const SHORTEST_DISTINCTIVE_LINE: usize = 15;

/// The commit that took a file or folder away.
#[derive(Clone, Debug)]
pub struct Removal<'a> {
    pub path: String,
    pub is_folder: bool,
    pub commit: &'a Commit,
    /// The commit's place in [`History::all`].
    pub position: usize,
}

/// Where a change is: its commit's position, and its own among that commit's changes.
#[derive(Clone, Copy)]
pub(super) struct At {
    pub commit: u32,
    pub change: u32,
}

pub struct History {
    pub(super) git: Git,
    pub(super) cache: Arc<Cache>,
    pub(super) commits: Vec<Commit>,
    /// Where the window opens and closes, in seconds since 1970.
    pub start: i64,
    pub end: i64,
    pub gaps: Vec<Gap>,
    /// For every path that ever existed, its changes, newest first.
    pub(super) by_path: BTreeMap<String, Vec<At>>,
    /// Every file and folder that was ever removed, by its last segment.
    pub(super) removed_by_name: HashMap<String, Vec<String>>,
    /// For today's files, the positions of the work in the window that touched them.
    pub(super) work_by_file: BTreeMap<String, Vec<usize>>,
}

impl History {
    /// All of history, newest first.
    pub fn all(&self) -> &[Commit] {
        &self.commits
    }

    pub fn in_window(&self) -> impl Iterator<Item = &Commit> {
        self.commits.iter().filter(|commit| commit.time >= self.start)
    }

    /// The deliberate changes in the window, newest first.
    pub fn work(&self) -> impl Iterator<Item = &Commit> {
        self.in_window().filter(|commit| commit.is_work())
    }

    /// Whether the window holds so much work that a few commits in one place mean little.
    pub fn is_busy(&self) -> bool {
        self.work().nth(BUSY_COMMITS).is_some()
    }

    /// The work in the window on one of today's files, through its renames.
    pub fn work_on(&self, file: &str) -> Vec<&Commit> {
        self.work_by_file.get(file).into_iter().flatten().map(|&position| &self.commits[position]).collect()
    }

    pub fn worked_files(&self) -> impl Iterator<Item = &str> {
        self.work_by_file.keys().map(String::as_str)
    }

    pub fn activity(&self, file: &str) -> Activity {
        let commits = self.work_on(file);
        Activity {
            commits: commits.len(),
            fixes: commits.iter().filter(|commit| commit.is_fix()).count(),
            ..Activity::default()
        }
    }

    /// The span that the window's figures really cover.
    pub fn period(&self) -> Period {
        let oldest = self.commits.last().map_or(self.start, |commit| commit.time);
        Period { from: time::instant(self.start.max(oldest.min(self.end))), to: time::instant(self.end) }
    }

    /// "since 2025-01-31": the start of that span.
    pub fn since(&self) -> String {
        format!("since {}", time::date(self.period().from.as_second()))
    }

    /// Every change at exactly this path, newest first, with its commit's position.
    pub fn versions<'a>(&'a self, file: &'a str) -> impl DoubleEndedIterator<Item = (usize, &'a FileChange)> {
        let places = self.by_path.get(file).into_iter().flatten().map(|at| (at.commit as usize, at.change as usize));
        places.map(|(position, number)| (position, &self.commits[position].changes[number]))
    }

    pub fn last_change(&self, file: &str) -> Option<&Commit> {
        self.versions(file).next().map(|(position, _)| &self.commits[position])
    }

    /// Every path that a commit ever changed.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.by_path.keys().map(String::as_str)
    }

    /// The paths that the commit at `position`, or a later one, changed.
    pub fn paths_changed_since(&self, position: usize) -> impl Iterator<Item = &str> {
        self.by_path
            .iter()
            .filter(move |(_, places)| places[0].commit as usize <= position)
            .map(|(file, _)| file.as_str())
    }

    /// The removed files and folders whose path ends with the segments of `tail`.
    pub fn removed_ending_with<'a>(&'a self, tail: &str) -> Vec<&'a str> {
        let namesakes = self.removed_by_name.get(path::name(tail)).into_iter().flatten();
        namesakes.map(String::as_str).filter(|gone| path::ends_with(gone, tail)).collect()
    }

    /// The last commit that removed this file, or a file in this folder. `None` if it exists today.
    pub fn removal(&self, gone: &str) -> Option<Removal<'_>> {
        self.removed_by_name.get(path::name(gone))?.iter().find(|known| *known == gone)?;
        let prefix = format!("{gone}/");
        let inside = self.by_path.range(prefix.clone()..).map(|(file, _)| file.as_str());
        let (position, file) = inside
            .take_while(|file| file.starts_with(&prefix))
            .chain([gone])
            .filter_map(|file| Some((self.versions(file).find(|(_, change)| change.new.is_none())?.0, file)))
            .min()?;
        Some(Removal { path: gone.to_owned(), is_folder: file != gone, commit: &self.commits[position], position })
    }

    /// The renames in `commit` of the files at or below `old_path`.
    pub fn renames(&self, commit: &Commit, old_path: &str) -> Vec<Rename> {
        renames_below(&self.git, &self.cache, commit, old_path)
    }

    /// What `work` makes of an old version of a file. `key` holds all else that it depends on.
    pub fn ask<T: Serialize + DeserializeOwned>(
        &self,
        blob: ObjectId,
        key: impl Hash,
        work: impl FnOnce(&str) -> T,
    ) -> T {
        self.cache.remember((key, blob.as_bytes()), || work(&self.reader().text(blob).unwrap_or_default()))
    }

    /// The distinctive lines that a change added.
    pub fn added_lines(&self, change: &FileChange) -> Lines {
        self.ask_about_added(change, "added lines", |added| Lines::of(added.into_iter()))
    }

    /// Whether a change added a distinctive line that `pattern` matches.
    pub fn adds_line_like(&self, change: &FileChange, pattern: &Regex) -> bool {
        let key = ("adds a line like", pattern.as_str());
        self.ask_about_added(change, key, |added| added.iter().any(|line| pattern.is_match(line)))
    }

    fn ask_about_added<T: Default + Serialize + DeserializeOwned>(
        &self,
        change: &FileChange,
        key: impl Hash,
        work: impl FnOnce(Vec<&str>) -> T,
    ) -> T {
        fn distinctive(content: &str) -> impl Iterator<Item = &str> {
            content.lines().map(str::trim).filter(|line| line.len() >= SHORTEST_DISTINCTIVE_LINE)
        }
        let compare = |after: &str| {
            let before = change.old.and_then(|blob| self.reader().text(blob)).unwrap_or_default();
            let differing = || distinctive(differing_lines(&before, after));
            let mut added: HashSet<&str> = differing().collect();
            distinctive(&before).for_each(|line| _ = added.remove(line));
            work(differing().filter(|line| added.remove(line)).collect())
        };
        let key = (key, change.old.as_ref().map(|blob| blob.as_bytes()));
        change.new.map(|blob| self.ask(blob, key, compare)).unwrap_or_default()
    }

    pub fn reader(&self) -> BlobReader {
        self.git.reader()
    }
}

/// `after` without the lines with which both texts start, and those with which both end.
fn differing_lines<'a>(before: &str, after: &'a str) -> &'a str {
    let same = |(old, new): (&str, &str)| (old == new).then_some(new.len());
    let start: usize = before.split_inclusive('\n').zip(after.split_inclusive('\n')).map_while(same).sum();
    let [old, new] = [&before[start..], &after[start..]].map(|rest| rest.split_inclusive('\n').rev());
    &after[start..after.len() - old.zip(new).map_while(same).sum::<usize>()]
}

pub(super) fn renames_below(git: &Git, cache: &Cache, commit: &Commit, old_path: &str) -> Vec<Rename> {
    if commit.changes.iter().all(|change| change.new.is_some()) {
        return Vec::new();
    }
    let find = || renames::find(&git.reader(), &commit.changes, |file| path::is_within(file, old_path));
    cache.remember(("renames", commit.id.as_bytes(), commit.changes.len(), old_path), find)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_lines_are_taken_off_the_ends() {
        assert_eq!(differing_lines("a\nb\nc\n", "a\nxb\ny\nc\n"), "xb\ny\n");
        assert_eq!(differing_lines("a\n", "a\na\n"), "a\n");
        assert_eq!(differing_lines("a\nb\n", "b\n"), "");
        assert_eq!(differing_lines("a", "ab"), "ab");
    }
}
