//! Finds the commit that took a name, or a route, out of the code.

use std::collections::{BTreeMap, BTreeSet};

use apex_files::git::ObjectId;
use apex_files::{Files, Role, is_lockfile, role_by_path};
use apex_guides::references::Guide;
use apex_history::History;
use apex_model::{path, regex, text};
use apex_syntax::Language;
use rayon::prelude::*;

use crate::kept_search::KeptSearch;
use crate::model::Model;

/// Bounds the search through old versions of files.
const MOST_BLOBS: usize = 30_000;

#[derive(Clone, Copy, Hash, PartialEq)]
pub enum Kind {
    Symbol,
    Route,
}

#[derive(Clone)]
pub struct Removal {
    /// The file that defined it.
    pub file: String,
    /// The commit's place in the history. `None` if the removal is not committed yet.
    pub position: Option<usize>,
}

/// An old version of a file that holds a name.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Holder {
    name: usize,
    /// Sources are tried first, since a test may only have set what the product defined.
    is_source: bool,
    file: String,
    blob: ObjectId,
}

/// For names that no code has now. Each is looked for in the last commit, and in the code as it stood when a guide
/// first named it.
pub fn find<'a>(
    model: &Model,
    kind: Kind,
    absent: impl Iterator<Item = (&'a Guide<'a>, &'a str)>,
) -> BTreeMap<&'a str, Removal> {
    let Some(history) = model.history else { return BTreeMap::new() };
    let absent: Vec<(&Guide, &str)> = absent.collect();
    let mut written: BTreeMap<&str, usize> = BTreeMap::new();
    for of_guide in absent.chunk_by(|a, b| std::ptr::eq(a.0, b.0)) {
        let names: Vec<&str> = of_guide.iter().map(|(_, name)| *name).collect();
        for (name, position) in names.iter().zip(of_guide[0].0.versions.first_said(&names)) {
            // What no commit has said yet is looked for in the last one.
            let first = written.entry(name).or_default();
            *first = position.unwrap_or(0).max(*first);
        }
    }
    let names: Vec<&str> = written.keys().copied().collect();
    let Some(search) = KeptSearch::new(("removed", kind), &names, model.files.cache()) else { return BTreeMap::new() };
    // Telling a definition takes a syntax tree, so each name stops at the first file that gives a removal.
    let removals = |blobs: &[(&str, ObjectId)], removal: &(dyn Fn(&str, &str) -> Option<Removal> + Sync)| {
        let held = |&(file, blob): &(&str, ObjectId)| {
            let held = search.find(blob.as_bytes(), || history.reader().text(blob).unwrap_or_default());
            let is_source = !held.is_empty() && model.files.role_by_path(file) == Role::Source;
            Vec::from_iter(held.into_iter().map(|name| Holder { name, is_source, file: file.to_owned(), blob }))
        };
        let mut held: Vec<_> = blobs.par_iter().flat_map_iter(held).collect();
        held.sort_by(|a, b| b.cmp(a));
        let of_name = held.par_chunk_by(|a, b| a.name == b.name).filter_map(|of_name| {
            let name = names[of_name[0].name];
            of_name.chunk_by(|a, b| a.file == b.file).find_map(|of_file| {
                let file = &of_file[0].file;
                let is_defined = of_file.iter().any(|holder| defines(history, kind, (file, holder.blob), name));
                Some((name, is_defined.then(|| removal(file, name))??))
            })
        });
        of_name.collect::<BTreeMap<_, _>>()
    };
    let committed = blobs_at(history, model.files, &written.values().copied().collect());
    let mut found = removals(&committed, &|file, name| follow(history, model.files, kind, file, name));
    let changed = model.files.since_commit().changed.iter().map(|(file, blob)| (file.as_str(), *blob));
    let changed: Vec<_> = changed.filter(|(file, _)| may_define(model.files, file)).take(MOST_BLOBS).collect();
    found.extend(removals(&changed, &|file, _| Some(Removal { file: file.to_owned(), position: None })));
    found
}

fn may_define(files: &Files, file: &str) -> bool {
    let is_messages =
        path::extension(file) == "json" && regex!(r"(^|/)en([_-]US)?[./]").is_match(file) && !is_lockfile(file);
    is_messages || Language::of(file).is_some() && matches!(files.role_by_path(file), Role::Source | Role::Test)
}

/// The files as they were at these positions. One that has not changed since then cannot have lost a name.
fn blobs_at<'a>(history: &'a History, files: &Files, positions: &BTreeSet<usize>) -> Vec<(&'a str, ObjectId)> {
    let mut blobs: Vec<(&str, ObjectId)> = Vec::new();
    for file in
        history.paths_changed_since(positions.last().copied().unwrap_or(0)).filter(|file| may_define(files, file))
    {
        let versions: Vec<_> = history.versions(file).take_while(|(at, _)| Some(at) <= positions.last()).collect();
        let then = positions
            .iter()
            .filter_map(|position| versions[..versions.partition_point(|(at, _)| at < position)].last()?.1.old);
        blobs.extend(then.map(|blob| (file, blob)));
    }
    blobs.dedup();
    blobs.truncate(MOST_BLOBS);
    blobs
}

fn defines(history: &History, kind: Kind, (file, blob): (&str, ObjectId), name: &str) -> bool {
    history.ask(blob, ("defines", kind, file, name), |content| match kind {
        Kind::Route => {
            role_by_path(file) == Role::Source
                && ["\"", "'"].iter().any(|quote| text::has_word(content, &format!("{quote}{name}")))
        }
        Kind::Symbol if file.ends_with(".json") => content.contains(&format!("\"{name}\":")),
        Kind::Symbol => is_defined(file, content, name),
    })
}

/// A declaration in the syntax tree, a field, or an environment variable that the code reads.
fn is_defined(file: &str, content: &str, name: &str) -> bool {
    let is_variable = !name.contains(char::is_lowercase)
        && content.contains(&format!("\"{name}\""))
        && role_by_path(file) == Role::Source;
    let is_field = || {
        text::find_word(content, name).any(|at| {
            let before = content[..at].rsplit('\n').next().unwrap_or("");
            regex!(r"^\s*(pub(\(\w+\))?|(public|protected)( [\w<>?\[\]]+)+|readonly) \$?$").is_match(before)
                || file.ends_with(".go")
                    && before == "\t"
                    && regex!(r"^ +[\w*\[=]").is_match(&content[at + name.len()..])
                    && name.starts_with(char::is_uppercase)
        })
    };
    let parsed = || Language::of(file).and_then(|language| apex_syntax::parse(content, language));
    is_variable
        || is_field()
        || text::find_word(content, name).any(|at| !is_plain_use(content, at, at + name.len()))
            && parsed().is_some_and(|parsed| parsed.definitions.iter().any(|found| found.name == name))
}

/// In a comment, a string, an argument or an expression.
fn is_plain_use(content: &str, start: usize, end: usize) -> bool {
    let before = content[..start].rsplit('\n').next().unwrap_or("");
    content[end..].starts_with(['.', ')', ']', '"', '\'', '`'])
        || regex!(r#"^\s*(//|# |\* |import |from )|(["'`\[!]|= |\b(await|new|return) )$"#).is_match(before)
            && !regex!(r"^\s*# +define ").is_match(before)
}

/// The commit that took `name` out of `file` without putting it into another.
fn follow(history: &History, files: &Files, kind: Kind, file: &str, name: &str) -> Option<Removal> {
    let holds = |blob: Option<ObjectId>| {
        blob.is_some_and(|blob| history.ask(blob, ("had word", name), |content| text::has_word(content, name)))
    };
    let (mut file, mut before) = (file.to_owned(), usize::MAX);
    loop {
        let (position, _) = history.versions(&file).take_while(|(at, _)| *at < before).find(|(_, change)| {
            // A comment may keep the word.
            let is_defined =
                |blob: Option<ObjectId>| blob.is_some_and(|blob| defines(history, kind, (&change.path, blob), name));
            holds(change.old) && (!holds(change.new) || is_defined(change.old) && !is_defined(change.new))
        })?;
        let mut code = history.all()[position].changes.iter().filter(|change| may_define(files, &change.path));
        match code.find(|change| {
            holds(change.new) && change.new.is_some_and(|blob| defines(history, kind, (&change.path, blob), name))
        }) {
            Some(moved) => (file, before) = (moved.path.to_string(), position),
            None => return Some(Removal { file, position: Some(position) }),
        }
    }
}
