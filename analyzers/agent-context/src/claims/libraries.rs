//! Claims that name a library which has left the manifests.

use std::collections::{BTreeMap, BTreeSet};

use apex_commands::{Library, libraries, lists_libraries};
use apex_files::git::ObjectId;
use apex_files::{Role, role_by_path};
use apex_guides::markdown::SpanKind;
use apex_guides::references::Guide;
use apex_guides::references::mentions::Place;
use apex_history::{Commit, History};
use apex_model::words::code;
use apex_model::{path, regex};
use rayon::prelude::*;

use super::checked::{Checked, Contradiction, Outcome, Said};
use super::tools::is_advice;
use crate::model::Model;
use crate::search::Index;

/// A guide is compared with the manifests as they were at this many of its edits.
const MOST_EDITS: usize = 6;
/// A monorepo has hundreds; the ones nearest to the root come first.
const MOST_MANIFESTS: usize = 60;

/// The manifest that listed it, and the commit that took it out.
type Former<'a> = (&'a str, &'a Commit);

pub fn read<'a>(model: &'a Model<'a>) -> Vec<Said<'a, Former<'a>>> {
    let Some(history) = model.history else { return Vec::new() };
    let mut manifests: Vec<&str> = history
        .paths()
        .filter(|file| lists_libraries(file) && role_by_path(file).is_own() && model.files.exists(file))
        .collect();
    manifests.sort_by_key(|file| file.matches('/').count());
    manifests.truncate(MOST_MANIFESTS);
    let now: BTreeSet<&str> = model.libraries.iter().map(|(_, library)| short_name(&library.name)).collect();
    let guides: Vec<&Guide> = model.own_guides().filter(|guide| !guide.is_linked_doc()).collect();
    guides.into_par_iter().flat_map_iter(|guide| in_guide(history, guide, &manifests, &now)).collect()
}

/// A Go module is known by its last name, without its version.
fn short_name(name: &str) -> &str {
    let is_module = regex!(r"^[\w.-]+\.[a-z]+/").is_match(name);
    if is_module {
        path::upwards(name).map(path::name).find(|part| !regex!(r"^v[0-9]+$").is_match(part)).unwrap_or(name)
    } else {
        name
    }
}

fn listed(history: &History, file: &str, blob: Option<ObjectId>) -> Vec<Library> {
    blob.map(|blob| history.ask(blob, ("libraries", path::name(file)), |content| libraries(file, content)))
        .unwrap_or_default()
}

fn in_guide<'a>(
    history: &'a History,
    guide: &'a Guide<'a>,
    manifests: &[&'a str],
    now: &BTreeSet<&str>,
) -> Vec<Said<'a, Former<'a>>> {
    let edits = guide.versions.positions();
    let edits: Vec<usize> = edits.iter().rev().copied().step_by(edits.len().div_ceil(MOST_EDITS).max(1)).collect();
    let mut former: BTreeMap<String, (&str, String)> = BTreeMap::new();
    for file in manifests {
        let then: BTreeSet<_> =
            edits.iter().filter_map(|edit| history.versions(file).find(|(at, _)| at >= edit)?.1.new).collect();
        let gone = then
            .into_iter()
            .flat_map(|blob| listed(history, file, Some(blob)))
            .filter(|library| !now.contains(short_name(&library.name)));
        former.extend(gone.map(|library| (short_name(&library.name).to_owned(), (*file, library.name))));
    }
    let document = &guide.file.document;
    let mut found = Vec::new();
    for (block, span) in document.spans().filter(|(_, span)| {
        !former.is_empty() && matches!(span.kind, SpanKind::Text | SpanKind::Code | SpanKind::Label)
    }) {
        for word in regex!(r"@?[A-Za-z][\w/.-]*\w").find_iter(&span.text) {
            let name = word.as_str().to_lowercase();
            // A plain word in prose is a library's name only by chance.
            let is_name = span.kind == SpanKind::Code && word.len() == span.text.len()
                || name.contains(['-', '@', '_'])
                || word.as_str()[1..].contains(char::is_uppercase);
            let Some((file, full)) = former.get(short_name(&name)).filter(|_| is_name) else { continue };
            let lists = |blob| listed(history, file, blob).iter().any(|library| library.name == *full);
            let Some((position, _)) = history.versions(file).find(|(_, change)| lists(change.old)) else { continue };
            let place = Place {
                document,
                block,
                offset: span.range.start + if span.kind == SpanKind::Code { 0 } else { word.start() },
            };
            let words =
                vec![word.as_str().to_owned(), short_name(&name).replace('-', "_"), short_name(&name).to_owned()];
            found
                .push(Said { words, ..Said::new(guide, place, word.as_str()) }.with((*file, &history.all()[position])));
        }
    }
    found
}

pub fn check<'a>(index: &Index, read: &[Said<'a, Former>]) -> Vec<Checked<'a, Contradiction>> {
    let outcome = |said: &Said<Former>| {
        let (file, commit) = said.detail;
        let mut holding = said.words.iter().flat_map(|word| index.files(word));
        // A comment in a test may outlive it.
        if holding.any(|file| matches!(file.role, Role::Source | Role::Other)) {
            Outcome::Unknown("it left a manifest, but the code still names it")
        } else if !is_advice(&said.place) {
            Outcome::NO_STATEMENT
        } else {
            Outcome::contradicted(
                "library",
                (&said.written, ""),
                commit.cite(format!("{} left {}", code(&said.written), code(file))),
            )
        }
    };
    read.iter().map(|said| said.is(outcome(said))).collect()
}
