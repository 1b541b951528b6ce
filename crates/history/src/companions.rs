//! The files without which another is hardly ever changed.

use std::collections::{BTreeMap, BTreeSet};

use apex_files::{Files, Role};
use apex_model::regex;
use apex_model::time::DAY;

use crate::commit::Commit;
use crate::history::History;

const FEWEST_COMMITS: usize = 6;
/// Of a file's changes, the share that brought the companion along, or that a fix to it followed.
const LEAST_SHARE: f64 = 0.95;
const CATCH_UP_DAYS: i64 = 3;
/// Of the companion's own changes. A file that changes all the time is there by chance.
const LEAST_SHARE_BACK: f64 = 0.4;
/// In a long history, any two neighbours meet a few times, and one piece of work is no standing rule.
const FEWEST_WHEN_BUSY: usize = 8;
const FEWEST_WEEKS: usize = 3;

pub struct Companion<'a> {
    pub file: &'a str,
    /// Newest first.
    pub together: Vec<&'a Commit>,
    /// How often the other file changed in all.
    pub changes: usize,
}

impl History {
    /// The companions of `file` in the window, the closest first.
    pub fn companions(&self, files: &Files, file: &str) -> Vec<Companion<'_>> {
        let edits = |file: &str| {
            let mut work = self.work_on(file);
            work.retain(|commit| !commit.is_release);
            work
        };
        let work = edits(file);
        if work.len() < FEWEST_COMMITS || !matches!(role(files, file), Some(Role::Source | Role::Other)) {
            return Vec::new();
        }
        let mut with: BTreeMap<&str, Vec<&Commit>> = BTreeMap::new();
        for &commit in &work {
            let others = commit.touched.iter().filter(|other| *other != file);
            others.for_each(|other| with.entry(other).or_default().push(commit));
        }
        let is_proven = |Companion { file: other, together, changes }: &Companion| {
            let weeks: BTreeSet<i64> = together.iter().map(|commit| commit.time / (7 * DAY)).collect();
            let is_caught_up = |alone: &Commit| {
                let soon = alone.time..=alone.time.saturating_add(CATCH_UP_DAYS * DAY);
                edits(other).iter().any(|fix| fix.is_fix() && !fix.touches(file) && soon.contains(&fix.time))
            };
            let needed = || work.iter().filter(|commit| commit.touches(other) || is_caught_up(commit)).count();
            together.len() >= FEWEST_COMMITS
                && needed() as f64 >= LEAST_SHARE * *changes as f64
                && matches!(role(files, other), Some(Role::Source | Role::Other | Role::Generated | Role::Doc))
                && together.len() as f64 >= LEAST_SHARE_BACK * edits(other).len() as f64
                && (weeks.len() >= FEWEST_WEEKS && together.len() >= FEWEST_WHEN_BUSY || !self.is_busy())
        };
        let all = with.into_iter().map(|(file, together)| Companion { file, together, changes: work.len() });
        let mut found: Vec<Companion> = all.filter(is_proven).collect();
        found.sort_by_key(|companion| std::cmp::Reverse(companion.together.len()));
        found
    }
}

/// `None` for manifests and changelogs, which change with all sorts of things.
fn role(files: &Files, file: &str) -> Option<Role> {
    let is_routine = regex!(
        r"(?i-u)(^|/)(package\.json|cargo\.toml|pyproject\.toml|go\.mod|composer\.json|gemfile|pom\.xml|change(log|s)(\.\w+)?)$|\.gradle(\.kts)?$|^\."
    );
    files.role(file).filter(|_| !is_routine.is_match(file) && files.is_present(file))
}
