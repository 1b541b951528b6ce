//! Leads from the code and its history: shared modules that no guide names, and changes that guides may have missed.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use apex_files::Role;
use apex_model::words::count;
use apex_model::{path, regex, text, time};
use apex_workspace::Workspace;

use super::lists::{List, name};

/// With fewer importers, a module is one feature's own.
const FEWEST_IMPORTERS: usize = 5;
/// A change of fewer files seldom changes how things are done.
const FEWEST_CHANGED: usize = 5;
/// Past these, a lead is no better than a look around.
const MOST_MODULES: usize = 25;
const MOST_CHANGES: usize = 15;
/// These files are known by their folder.
const INDEX_FILES: [&str; 4] = ["index", "mod", "__init__", "lib"];

pub fn shared_modules(workspace: &Workspace) -> List {
    let mut importers: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    let sources = workspace.sources().into_iter().flat_map(|sources| sources.all());
    for source in sources.filter(|source| source.role.is_own() && workspace.files.is_scanned(&source.path)) {
        for target in source.outline.imports.iter().filter_map(|import| import.target.as_deref()) {
            importers.entry(target).or_default().insert(&source.path);
        }
    }
    let is_written_by_hand =
        |module: &str| workspace.files.role(module).is_none_or(|role| matches!(role, Role::Source | Role::Test));
    let mut ranked =
        Vec::from_iter(importers.into_iter().map(|(module, importers)| (Reverse(importers.len()), module)));
    ranked.retain(|(Reverse(number), module)| *number >= FEWEST_IMPORTERS && is_written_by_hand(module));
    ranked.sort();
    let guides = Vec::from_iter(workspace.context().into_iter().flat_map(|context| context.reachable()));
    let is_named = |module: &str| {
        let spellings = spellings(module);
        guides.iter().any(|guide| spellings.iter().any(|spelling| text::has_word(guide.text(), spelling)))
    };
    let unnamed = ranked.into_iter().filter(|(_, module)| !is_named(module)).take(MOST_MODULES);
    let entries =
        unnamed.map(|(Reverse(number), module)| format!("{}, imported by {}", name(module), count(number, "file")));
    let lead =
        "The most imported ones whose path is in no guide. Ask whether an agent would do without one, or misuse it.";
    let empty = "The imports that apex can follow show none. Look for base classes, mixins and helpers yourself.";
    List::new("Shared modules", 2, [lead, empty], entries.collect())
}

/// How a guide would write a module: by the end of its path, with slashes or dots, or by its file's name.
fn spellings(module: &str) -> Vec<String> {
    let is_index = INDEX_FILES.contains(&path::stem(module)) && module.contains('/');
    let known_as = if is_index { path::parent(module) } else { path::without_extension(module) };
    let tail = path::below(known_as, path::parent(path::parent(known_as))).unwrap_or(known_as);
    let mut spellings = vec![tail.to_owned(), tail.replace('/', "."), tail.replace('/', "::")];
    if !is_index && known_as != module {
        spellings.push(path::name(module).to_owned());
    }
    spellings
}

pub fn large_changes(workspace: &Workspace) -> List {
    const TITLE: &str = "Large changes";
    let history = match workspace.history() {
        Ok(history) => history,
        Err(gap) => {
            return List::new(TITLE, 1, ["", &format!("The history was not read: {}.", gap.detail)], Vec::new());
        }
    };
    let changes_the_way = regex!(
        r"(?i)\b(migrat|replac|switch|renam|rewrit|restructur|reorgani[sz]|consolidat|unif[yi]|deprecat|refactor|convert|mov(e|ing)\b|remov|drop)"
    );
    let is_code = |file: &str| workspace.files.is_scanned(file) && apex_files::role_by_path(file) == Role::Source;
    let mut ranked = Vec::new();
    for commit in history.in_window().filter(|commit| !commit.is_bot && changes_the_way.is_match(&commit.subject)) {
        let code = Vec::from_iter(commit.changes.iter().map(|change| &*change.path).filter(|file| is_code(file)));
        if code.len() >= FEWEST_CHANGED {
            ranked.push((code.len(), path::common_folder(code), commit));
        }
    }
    ranked.sort_by_key(|(files, ..)| Reverse(*files));
    let entries = ranked.iter().take(MOST_CHANGES).map(|(files, folder, commit)| {
        let place = if folder.is_empty() { String::new() } else { format!(" in {}", name(folder)) };
        let (id, date) = (commit.short_id(), time::date(commit.time));
        format!("{id} on {date}, {}{place}: {}", count(*files, "source file"), name(&commit.subject))
    });
    let lead =
        "The largest recent commits that moved, replaced or removed something. Search the guides for the old way.";
    List::new(TITLE, 1, [lead, &format!("None {}.", history.since())], entries.collect())
}
