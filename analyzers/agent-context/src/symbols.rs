//! Finds the names in guides that no file holds any more, and the commit that took each one away.

use std::collections::{BTreeMap, BTreeSet};

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use apex_files::git::ObjectId;
use apex_files::{File, Files, Role, role_by_path};
use apex_guides::markdown::{BlockKind, SpanKind};
use apex_guides::references::Guide;
use apex_guides::references::mentions::{Place, is_placeholder};
use apex_history::History;
use apex_model::{digest, regex, text};
use apex_syntax::Language;
use rayon::prelude::*;

/// Bounds the search through old versions of files.
const MOST_BLOBS: usize = 30_000;
/// The fastest kind of automaton takes too much memory for more.
const MOST_FAST_NAMES: usize = 3000;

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

/// Finds names as whole words.
struct Searcher {
    automaton: AhoCorasick,
    /// Stands for the names in the cache.
    hash: [u8; 32],
}

impl Searcher {
    fn new(names: &[&str]) -> Option<Self> {
        // A name is a whole word, so no match that starts before it can hide it.
        let automaton = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .kind(Some(AhoCorasickKind::DFA).filter(|_| names.len() <= MOST_FAST_NAMES))
            .build(names);
        Some(Self { automaton: automaton.ok().filter(|_| !names.is_empty())?, hash: digest::sha256(names.join(" ")) })
    }

    /// The numbers of the names that `content` holds.
    fn find(&self, content: &str) -> BTreeSet<usize> {
        let whole =
            self.automaton.find_iter(content).filter(|found| text::stands_alone(content, found.start(), found.end()));
        whole.map(|found| found.pattern().as_usize()).collect()
    }
}

/// Those of `names` that occur in no file but docs.
pub fn absent<'a>(mut names: Vec<&'a str>, files: &Files) -> BTreeSet<&'a str> {
    let is_prose = |file: &str| {
        regex!(r"(?i-u)\.(md|mdx|mdc|rst|adoc|jsonl|png|jpe?g|gif|svg)$|change(log|s)[ -.0-~]*$|rules$").is_match(file)
    };
    // The code holds nearly all of them, and the far larger rest is searched much faster for the few that remain.
    for is_source in [true, false] {
        let Some(searcher) = Searcher::new(&names) else { break };
        let search = |file: &File| searcher.find(&files.read(&file.path).unwrap_or_default());
        let present: BTreeSet<usize> = (files.all().par_iter())
            .filter(|file| (file.role == Role::Source) == is_source && !is_prose(&file.path))
            .flat_map_iter(|file| files.remember(file, ("names", searcher.hash), || search(file)))
            .collect();
        names =
            names.into_iter().enumerate().filter(|(index, _)| !present.contains(index)).map(|(_, name)| name).collect();
    }
    names.into_iter().collect()
}

/// The file that defined a name, and the position of the commit that removed it from there.
pub type SymbolRemoval = (String, usize);

/// Looks for each name's definition in the code as it stood at the given position, when a guide first named it.
pub fn removals<'a>(written: &BTreeMap<&'a str, usize>, history: &History) -> BTreeMap<&'a str, SymbolRemoval> {
    let names: Vec<&str> = written.keys().copied().collect();
    let positions: BTreeSet<usize> = written.values().copied().collect();
    let Some(searcher) = Searcher::new(&names) else { return BTreeMap::new() };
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
    let in_blob = |&(file, blob): &(&str, ObjectId)| {
        let held = history.ask(blob, ("names", searcher.hash, "in history"), |content| searcher.find(content));
        held.into_iter().filter(|&name| defines(history, (file, blob), names[name])).collect::<Vec<_>>()
    };
    let defined: BTreeSet<(usize, &str)> =
        blobs.par_iter().flat_map_iter(|version| in_blob(version).into_iter().map(|name| (name, version.0))).collect();
    // The last file wins, and a test may only have set what the product defined.
    let mut defined = Vec::from_iter(defined);
    defined.sort_by_key(|(_, file)| role_by_path(file) == Role::Source);
    defined.into_iter().filter_map(|(name, file)| Some((names[name], follow(history, file, names[name])?))).collect()
}

fn defines(history: &History, (file, blob): (&str, ObjectId), name: &str) -> bool {
    history.ask(blob, ("defines", file, name), |content| is_defined(file, content, name))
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
        || parsed().is_some_and(|parsed| parsed.definitions.iter().any(|found| found.name == name))
}

/// The commit that took `name` out of `file` without putting it into another.
fn follow(history: &History, file: &str, name: &str) -> Option<SymbolRemoval> {
    let holds = |blob: Option<ObjectId>| {
        blob.is_some_and(|blob| history.ask(blob, ("had word", name), |content| text::has_word(content, name)))
    };
    let (mut file, mut before) = (file.to_owned(), usize::MAX);
    loop {
        let (position, _) = history
            .versions(&file)
            .take_while(|(at, _)| *at < before)
            .find(|(_, change)| holds(change.old) && !holds(change.new))?;
        let mut code = history.all()[position].changes.iter().filter(|change| Language::of(&change.path).is_some());
        match code.find(|change| {
            holds(change.new) && change.new.is_some_and(|blob| defines(history, (&change.path, blob), name))
        }) {
            Some(moved) => (file, before) = (moved.path.clone(), position),
            None => return Some((file, position)),
        }
    }
}
