//! Builds a history: first from git alone, and then among today's files.

use std::collections::BTreeMap;
use std::sync::Arc;

use apex_files::cache::Cache;
use apex_files::git::Git;
use apex_files::{Files, is_lockfile};
use apex_model::time::{self, Window};
use apex_model::{Availability, Gap, Reason, path};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::commit::Commit;
use crate::history::{At, History, renames_below};
use crate::renames::Rename;
use crate::{authors, walk};

type Index<'a, T> = HashMap<&'a str, Vec<T>>;

/// What git alone says of a history. It is read while the files are still being listed.
pub struct Walked(History);

impl Walked {
    pub fn read(git: &Git, cache: &Arc<Cache>, window: &Window) -> Availability<Self> {
        let head = git.head().ok_or_else(|| git.lack_of_head())?;
        let (mut commits, gaps) = walk::commits(git, cache, head);
        let newest = commits.first().ok_or_else(|| Gap::new(Reason::MissingObjects, "HEAD's commit is missing"))?;
        let end = newest.time;
        let start = window.start(time::instant(end)).as_second();
        follow_renames(git, cache, &mut commits, start);

        let (mut by_path, mut removed) = (Index::default(), HashSet::default());
        for (position, commit) in commits.iter().enumerate() {
            for (number, change) in commit.changes.iter().enumerate() {
                by_path.entry(&change.path).or_default().push(At { commit: position as u32, change: number as u32 });
                if change.new.is_none() {
                    path::upwards(&change.path).all(|gone| removed.insert(gone));
                }
            }
        }
        let mut removed_by_name: HashMap<String, Vec<String>> = HashMap::default();
        for gone in removed {
            removed_by_name.entry(path::name(gone).to_owned()).or_default().push(gone.to_owned());
        }
        removed_by_name.values_mut().for_each(|paths| paths.sort());
        let (git, cache, by_path, work_by_file) = (git.clone(), cache.clone(), sorted(by_path), BTreeMap::new());
        Ok(Self(History { git, cache, commits, start, end, gaps, by_path, removed_by_name, work_by_file }))
    }

    pub fn commits(&self) -> usize {
        self.0.commits.len()
    }

    /// Fits it to today's files, and to their `.mailmap`.
    pub fn among(mut self, files: &Files) -> History {
        let History { commits, removed_by_name, .. } = &mut self.0;
        let by_files =
            || removed_by_name.par_iter_mut().for_each(|(_, paths)| paths.retain(|gone| !files.exists(gone)));
        let by_commits = || {
            authors::number(commits, &files.text(".mailmap").unwrap_or_default());
            commits.iter_mut().for_each(|commit| commit.touched.retain(|file| files.get(file).is_some()));
            let mut work_by_file = Index::default();
            for (position, commit) in commits.iter().enumerate().filter(|(_, commit)| commit.is_work()) {
                commit.touched.iter().for_each(|file| work_by_file.entry(file).or_default().push(position));
            }
            sorted(work_by_file)
        };
        self.0.work_by_file = rayon::join(by_commits, by_files).0;
        self.0
    }
}

fn sorted<T>(index: Index<T>) -> BTreeMap<String, Vec<T>> {
    index.into_iter().map(|(file, positions)| (file.to_owned(), positions)).collect()
}

/// Fills in `touched`, going back in time while keeping each old path's name of today.
fn follow_renames(git: &Git, cache: &Cache, commits: &mut [Commit], start: i64) {
    let mut recent: Vec<&mut Commit> = commits.iter_mut().filter(|commit| commit.time >= start).collect();
    let renames: Vec<Vec<Rename>> = recent.par_iter().map(|commit| renames_below(git, cache, commit, "")).collect();
    let mut today: HashMap<String, String> = HashMap::default();
    for (commit, renames) in recent.iter_mut().zip(renames) {
        let name_today = |file: &str| today.get(file).map_or(file, String::as_str).to_owned();
        let only_moved: HashSet<&str> =
            renames.iter().filter(|rename| rename.is_exact).map(|rename| &*rename.to).collect();
        let edited = commit.changes.iter().filter(|change| change.new.is_some() && !only_moved.contains(&*change.path));
        commit.touched = edited.map(|change| name_today(&change.path)).collect();
        commit.touched.retain(|file| !is_lockfile(file));
        commit.touched.sort();
        commit.touched.dedup();
        let moved: Vec<_> = renames.iter().map(|rename| (rename.from.clone(), name_today(&rename.to))).collect();
        today.extend(moved);
    }
}
