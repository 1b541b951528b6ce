//! The context files that a tool installed. They are written for any project, and an update overwrites them.

use std::collections::{BTreeMap, BTreeSet};

use apex_files::Files;
use apex_history::{Commit, History};

use crate::catalogue::Catalogue;

/// Nobody writes this many context files for one commit; a kit's installer does.
const FEWEST_IN_A_KIT: usize = 40;

/// The files that a lockfile lists, or that came in bulk and were never edited.
pub fn installed<'a>(files: &Files, context: &'a Catalogue, history: Option<&History>) -> BTreeSet<&'a str> {
    let locked = Catalogue::locked_skills(files);
    let is_locked = |file: &&str| Catalogue::is_in_any(file, &locked);
    let paths = || context.own().filter(|file| file.is_prose()).map(|file| file.path.as_str());
    let mut unedited: BTreeMap<usize, Vec<&str>> = BTreeMap::new();
    for file in paths().filter(|file| file.starts_with('.')) {
        if let [(position, _)] =
            history.iter().flat_map(|history| history.versions(file)).take(2).collect::<Vec<_>>()[..]
        {
            unedited.entry(position).or_default().push(file);
        }
    }
    // A first commit brings the team's own files too, and so does one that moves them.
    let is_install = |commit: &Commit| {
        let removed = commit.changes.iter().filter(|change| change.new.is_none()).count();
        commit.first_parent.is_some() && removed < FEWEST_IN_A_KIT
    };
    let kits = unedited.into_iter().filter(|(position, added)| {
        added.len() >= FEWEST_IN_A_KIT && history.is_some_and(|history| is_install(&history.all()[*position]))
    });
    paths().filter(is_locked).chain(kits.flat_map(|(_, added)| added)).collect()
}
