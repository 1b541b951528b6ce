//! Claims that name a library which has left the manifests.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use apex_commands::{Library, libraries, lists_libraries};
use apex_files::git::ObjectId;
use apex_files::{File, Files, Role};
use apex_guides::markdown::{Span, SpanKind};
use apex_guides::references::Guide;
use apex_guides::references::mentions::Place;
use apex_history::{Commit, History};
use apex_model::words::code;
use apex_model::{path, regex};
use rayon::prelude::*;

use super::checked::{Checked, Contradiction, Outcome, Said, places_of};
use super::tools::is_advice;
use crate::model::Model;
use crate::search::{Hit, Index};

/// A guide is compared with the manifests as they were at this many of its edits.
const MOST_EDITS: usize = 6;
/// A monorepo has hundreds; the ones nearest to the root come first.
const MOST_MANIFESTS: usize = 60;

/// Libraries whose name, with a capital, is as likely a plain word or the service that they talk to.
const ALSO_WORDS: [&str; 24] = [
    "anthropic",
    "aws",
    "azure",
    "build",
    "cli",
    "config",
    "debug",
    "docker",
    "github",
    "glob",
    "google",
    "http",
    "log",
    "node",
    "open",
    "openai",
    "path",
    "postgres",
    "redis",
    "request",
    "sentry",
    "slack",
    "test",
    "time",
];

/// The manifest that listed it, and the commit that took it out.
type Former<'a> = (&'a str, &'a Commit);

/// A manifest, and its content at some time.
type Version<'a> = (&'a str, ObjectId);

pub fn read<'a>(model: &'a Model<'a>) -> Vec<Said<'a, Former<'a>>> {
    let Some(history) = model.history else { return Vec::new() };
    let mut manifests: Vec<&str> = history
        .paths()
        .filter(|file| lists_libraries(file) && model.files.exists(file) && model.files.role_by_path(file).is_own())
        .collect();
    manifests.sort_by_key(|file| file.matches('/').count());
    manifests.truncate(MOST_MANIFESTS);
    let now: BTreeSet<&str> = model.libraries.iter().flat_map(|(_, library)| names(&library.name)).collect();
    let guides: Vec<&Guide> = model.own_guides().filter(|guide| !guide.is_linked_doc()).collect();
    let versions: Vec<Vec<Version>> =
        guides.par_iter().map(|guide| versions_at_edits(history, guide, &manifests)).collect();
    // Guides see mostly the same versions, so each is read once.
    let gone_from = |version: &Version<'a>| {
        let libraries = listed(history, version.0, Some(version.1));
        let named = libraries.iter().flat_map(|library| names(&library.name).map(move |name| (name, &library.name)));
        let gone = named.filter(|(name, _)| !now.contains(name));
        (*version, Vec::from_iter(gone.map(|(name, full)| (name.to_owned(), full.clone()))))
    };
    let gone: BTreeMap<_, _> = BTreeSet::from_iter(versions.iter().flatten()).into_par_iter().map(gone_from).collect();
    let said = guides.into_par_iter().zip(&versions).flat_map_iter(|(guide, versions)| {
        let of_version = |version: &Version<'a>| {
            let file = version.0;
            gone[version].iter().map(move |(name, full)| (name.as_str(), (file, full.as_str())))
        };
        in_guide(history, model.files, guide, &versions.iter().flat_map(of_version).collect())
    });
    said.collect()
}

/// The manifests as they were when `guide` was written or edited.
fn versions_at_edits<'a>(history: &History, guide: &Guide, manifests: &[&'a str]) -> Vec<Version<'a>> {
    let edits = guide.versions.positions();
    let edits: Vec<usize> = edits.iter().rev().copied().step_by(edits.len().div_ceil(MOST_EDITS).max(1)).collect();
    let of_file = |&file: &&'a str| {
        let then = edits.iter().filter_map(|edit| history.versions(file).find(|(at, _)| at >= edit)?.1.new);
        BTreeSet::from_iter(then.map(|blob| (file, blob)))
    };
    manifests.iter().flat_map(of_file).collect()
}

/// A Go module is known by its last name, without its version.
fn short_name(name: &str) -> &str {
    let is_module = name.contains('/') && regex!(r"^[\w.-]+\.[a-z]+/").is_match(name);
    if is_module {
        path::upwards(name).map(path::name).find(|part| !regex!(r"^v[0-9]+$").is_match(part)).unwrap_or(name)
    } else {
        name
    }
}

/// What prose calls a library: its short name, and that of its family, as `radix` for `@radix-ui/react-dialog`.
fn names(name: &str) -> impl Iterator<Item = &str> {
    let scope = name.strip_prefix('@').and_then(|scoped| Some(scoped.split_once('/')?.0));
    let family = scope.map(|scope| scope.strip_suffix("-ui").or(scope.strip_suffix("-js")).unwrap_or(scope));
    let family = family.filter(|family| !family.is_empty() && family.bytes().all(|byte| byte.is_ascii_lowercase()));
    std::iter::once(short_name(name)).chain(family.filter(|family| *family != "types"))
}

fn listed(history: &History, file: &str, blob: Option<ObjectId>) -> Vec<Library> {
    blob.map(|blob| history.ask(blob, ("libraries", path::name(file)), |content| libraries(file, content)))
        .unwrap_or_default()
}

/// `former` has each name that is gone, with its manifest and its library's full name.
fn in_guide<'a>(
    history: &'a History,
    files: &Files,
    guide: &'a Guide<'a>,
    former: &BTreeMap<&str, (&'a str, &str)>,
) -> Vec<Said<'a, Former<'a>>> {
    let document = &guide.file.document;
    let is_skill = |name: &str| files.ending_with(&format!("{name}/SKILL.md")).next().is_some();
    let mut found = Vec::new();
    let named: Vec<&&str> = former.keys().filter(|name| guide.file.lower_case().contains(**name)).collect();
    let may_name_one = |span: &Span| {
        let lower = LazyCell::new(|| span.text.to_lowercase());
        matches!(span.kind, SpanKind::Text | SpanKind::Code | SpanKind::Label)
            && named.iter().any(|name| lower.contains(**name))
    };
    for (block, span) in document.spans().filter(|(_, span)| may_name_one(span)) {
        let words = if span.kind == SpanKind::Code {
            regex!(r"@?[A-Za-z][\w/.-]*\w")
        } else {
            regex!(r"@[\w/.-]*\w|[A-Za-z][\w.-]*\w")
        };
        for word in words.find_iter(&span.text) {
            let name = word.as_str().to_lowercase();
            let Some((file, full)) = former.get(short_name(&name)) else { continue };
            // A plain word in prose is a library's name only by chance.
            let is_name = span.kind == SpanKind::Code && word.len() == span.text.len()
                || name.contains(['-', '@', '_'])
                || regex!(r"[a-z][A-Z]").is_match(word.as_str())
                || regex!(r"^[A-Z][a-z]").is_match(word.as_str())
                    && !ALSO_WORDS.contains(&&*name)
                    && (word.start() > 0 || span.range.start > block.range.start);
            if !is_name || is_skill(&name) {
                continue;
            }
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

pub fn check<'a>(model: &Model, index: &Index, read: &[Said<'a, Former>]) -> Vec<Checked<'a, Contradiction>> {
    let outcome = |said: &Said<Former>| {
        let (file, commit) = said.detail;
        // Comments outlive it. Settings, and code that loads it, show that it is still used in some way.
        let loads = regex!(r"(?i)\b(import|require|from|use|include|extend|new)\b[^.,;]*$|https?://\S*$|['\x22]@?$");
        let is_used = |word: &String| {
            let is_code = |hit: &Hit| {
                !regex!(r"^\s*(//|#|/?\*|<%#|<!--)").is_match(&hit.before)
                    && (loads.is_match(&hit.before) || hit.after.starts_with(['(', ':']))
            };
            let is_settings = |file: &&File| {
                file.role == Role::Other
                    && regex!(r"(?i)(^|/)(Makefile|justfile|Dockerfile|[^/]*\.(json|toml|ya?ml|gradle|kts|cfg))$")
                        .is_match(&file.path)
            };
            index.files(word).iter().any(is_settings) || index.hits(word).is_none_or(|hits| hits.iter().any(is_code))
        };
        // Python's libraries bring each other in, and guides speak of those too.
        let entry = format!("name = \"{}\"", said.written.to_lowercase());
        let is_locked = ["uv.lock", "poetry.lock"].iter().any(|lock| model.files.contains(lock, &entry));
        if is_locked || said.words.iter().any(is_used) {
            Outcome::Unknown("it left a manifest, but the code still names it")
        } else if !is_advice(&said.place)
            || is_warned_against(said)
            || said.place.is_in_account_of_past()
            || regex!(r"(?i)migrat").is_match(said.place.sentence())
        {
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

/// A guide that warns against a library names it again to explain why.
fn is_warned_against<T>(said: &Said<T>) -> bool {
    [said.written.clone(), said.written.to_lowercase()]
        .iter()
        .flat_map(|word| places_of(said.guide, word))
        .any(|place| place.is_negated())
}
