//! Finds the names in guides that no file holds any more, and the commit that took each one away.

use std::collections::{BTreeMap, BTreeSet};

use aho_corasick::AhoCorasick;
use apex_core::git::{History, ObjectId};
use apex_core::markdown::{BlockKind, SpanKind};
use apex_core::references::Guide;
use apex_core::references::mentions::{Place, is_placeholder};
use apex_core::repo::{Files, Role, role_by_path};
use apex_core::source::{self, Language};
use apex_core::{regex, text};
use rayon::prelude::*;

/// Bounds the search through old versions of files.
const MOST_BLOBS: usize = 30_000;

/// The names in a guide that are too distinctive to be plain words.
pub fn named_in<'a>(guide: &Guide<'a>) -> Vec<(&'a str, Place<'a>)> {
    let document = &guide.file.document;
    let compound = regex!(r"(?-u)\b(?:[A-Za-z]*[a-z0-9][A-Z][A-Za-z0-9]+|[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)+)\b");
    let mut found = Vec::new();
    for (block, span) in document.spans() {
        let is_program = matches!(&block.kind, BlockKind::Code(language) if regex!(r"^(go|rust|rs|python|py|[jt]sx?|typescript|javascript|java|kotlin|csharp|ruby|php|swift|c|cpp)$").is_match(language));
        let is_expression =
            span.kind == SpanKind::Code && regex!(r"^[@$&#\[]*[\w.:#>-]+(!?\(.*\)|<.*>|=.*|\])?$").is_match(&span.text);
        if !(is_expression || is_program && guide.is_eager()) {
            continue;
        }
        for name in compound.find_iter(&span.text).filter(|name| name.len() >= 6 && !is_placeholder(name.as_str())) {
            let (before, after) = (&span.text[..name.start()], &span.text[name.end()..]);
            let is_file = regex!(r"^\.[a-z]{1,4}$|^[/-]").is_match(after) || before.ends_with(['/', '-']);
            // An example's own variables and functions are not the repository's.
            let is_used = !is_program
                || (before.ends_with(['.', ':']) || after.starts_with(['(', '.', ':', '!']))
                    && !is_defined_in(document.source(block), name.as_str());
            if is_used && !is_file && !before.contains("//") {
                found.push((name.as_str(), Place { document, block, offset: span.range.start }));
            }
        }
    }
    found
}

fn is_defined_in(example: &str, name: &str) -> bool {
    let definition =
        regex!(r"\b(fn|func|def|function|class|struct|type|let|const|var|val|mut|interface|enum|void) +$|[(,]\s*$");
    text::find_word(example, name).any(|at| {
        definition.is_match(&example[..at]) && !example[at + name.len()..].starts_with(['.', '('])
            || regex!(r"\b(fn|func|def|function|class|void) +$").is_match(&example[..at])
            || example[at + name.len()..].starts_with(" :=")
    })
}

fn words_in<'a>(searcher: &'a AhoCorasick, content: &'a str) -> impl Iterator<Item = usize> + 'a {
    searcher
        .find_overlapping_iter(content)
        .filter(|found| text::stands_alone(content, found.start(), found.end()))
        .map(|found| found.pattern().as_usize())
}

/// Those of `names` that occur in no file but docs.
pub fn absent<'a>(names: &[&'a str], files: &Files) -> BTreeSet<&'a str> {
    let Some(searcher) = AhoCorasick::new(names).ok().filter(|_| !names.is_empty()) else { return BTreeSet::new() };
    let is_prose = |file: &str| {
        regex!(r"(?i)\.(md|mdx|mdc|rst|adoc|jsonl|png|jpe?g|gif|svg)$|change(log|s)[^/]*$|rules$").is_match(file)
    };
    let present: BTreeSet<usize> = (files.all().par_iter().filter(|file| !is_prose(&file.path)))
        .flat_map_iter(|file| {
            files.read(&file.path).map_or_else(|_| BTreeSet::new(), |content| words_in(&searcher, &content).collect())
        })
        .collect();
    names.iter().enumerate().filter(|(index, _)| !present.contains(index)).map(|(_, name)| *name).collect()
}

/// The file that defined a name, and the position of the commit that removed it from there.
pub type Demise = (String, usize);

/// Looks for each name's definition in the code as it stood at the given position, when a guide first named it.
pub fn demises<'a>(written: &BTreeMap<&'a str, usize>, history: &History) -> BTreeMap<&'a str, Demise> {
    let names: Vec<&str> = written.keys().copied().collect();
    let positions: BTreeSet<usize> = written.values().copied().collect();
    let Some(searcher) = AhoCorasick::new(&names).ok().filter(|_| !names.is_empty()) else { return BTreeMap::new() };
    // A file that has not changed since then cannot have lost the name.
    let mut blobs: Vec<(&str, ObjectId)> = Vec::new();
    for file in history
        .paths()
        .filter(|file| Language::of(file).is_some() && matches!(role_by_path(file), Role::Source | Role::Test))
    {
        let versions: Vec<_> = history.versions(file).take_while(|(at, _)| Some(at) <= positions.last()).collect();
        let then = positions
            .iter()
            .filter_map(|position| versions[..versions.partition_point(|(at, _)| at < position)].last()?.1.old);
        blobs.extend(then.map(|blob| (file, blob)));
    }
    blobs.dedup();
    blobs.truncate(MOST_BLOBS);
    let defined: BTreeSet<(usize, &str)> = (blobs.par_chunks(256))
        .flat_map_iter(|run| {
            let reader = history.reader();
            let in_blob = |&(file, blob): &(&'_ str, ObjectId)| {
                let content = reader.text(blob).unwrap_or_default();
                let held: BTreeSet<usize> = words_in(&searcher, &content).collect();
                held.into_iter().filter(|&name| defines(file, &content, names[name])).collect::<Vec<_>>()
            };
            run.iter()
                .flat_map(|version| in_blob(version).into_iter().map(|name| (name, version.0)))
                .collect::<Vec<_>>()
        })
        .collect();
    // The last file wins, and a test may only have set what the product defined.
    let mut defined = Vec::from_iter(defined);
    defined.sort_by_key(|(_, file)| role_by_path(file) == Role::Source);
    defined.into_iter().filter_map(|(name, file)| Some((names[name], follow(history, file, names[name])?))).collect()
}

/// A declaration in the syntax tree, a field, or an environment variable that the code reads.
fn defines(file: &str, content: &str, name: &str) -> bool {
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
    let parsed = || Language::of(file).and_then(|language| source::parse(file, content, language).ok());
    is_variable
        || is_field()
        || parsed().is_some_and(|parsed| parsed.definitions.iter().any(|found| found.name == name))
}

/// The commit that took `name` out of `file` without putting it into another.
fn follow(history: &History, file: &str, name: &str) -> Option<Demise> {
    let reader = history.reader();
    let holds = |blob: Option<ObjectId>| {
        blob.and_then(|blob| reader.text(blob)).is_some_and(|content| text::has_word(&content, name))
    };
    let (mut file, mut before) = (file.to_owned(), usize::MAX);
    loop {
        let (position, _) = history
            .versions(&file)
            .take_while(|(at, _)| *at < before)
            .find(|(_, change)| holds(change.old) && !holds(change.new))?;
        let mut code = history.all()[position].changes.iter().filter(|change| Language::of(&change.path).is_some());
        match code.find(|change| {
            holds(change.new)
                && change
                    .new
                    .and_then(|blob| reader.text(blob))
                    .is_some_and(|content| defines(&change.path, &content, name))
        }) {
            Some(moved) => (file, before) = (moved.path.clone(), position),
            None => return Some((file, position)),
        }
    }
}
