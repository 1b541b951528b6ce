//! Checks a quote when it is submitted, and finds it again in later scans.

use std::collections::BTreeSet;

use apex_files::{Files, Kind, Role, Target};
use apex_model::words::{self, clip, code};
use apex_model::{Evidence, path, quote, redact, regex};
use rayon::prelude::*;

use super::search::{Lines, MOST_LINES, Pieces, SHORTEST_PIECE, Searchable};
use crate::store::reviews::Quote;

/// In characters: a sentence of a guide, or a few lines of code.
pub const LONGEST_QUOTE: usize = 800;
const LONGEST_SHOWN_PATH: usize = 200;
const NAMED_PLACES: usize = 3;

/// Where a quote is now.
#[derive(Clone, Debug)]
pub struct Place {
    pub path: String,
    pub lines: Lines,
}

impl Place {
    pub fn overlaps(&self, other: &Self) -> bool {
        self.path == other.path && self.lines.overlap(other.lines)
    }
}

/// The quote to store, or what is wrong with it, as the end of a sentence.
pub fn check(evidence: &Evidence, files: &Files) -> Result<(Quote, Place), String> {
    if evidence.place().is_none() {
        return Err("is not a quote from a file; give it the `type` `code_snippet`, or leave it out".to_owned());
    }
    let (written, cited) = cited(&evidence.location)?;
    let (file, content) = open(written, files)?;
    let snippet = evidence.snippet.as_deref().unwrap_or("").trim();
    if snippet.is_empty() {
        return Err("has no `snippet`; copy the text of those lines into it".to_owned());
    } else if snippet.chars().count() > LONGEST_QUOTE {
        return Err(format!("has a snippet of over {LONGEST_QUOTE} characters; quote only the part that matters"));
    }
    let text = Searchable::of(&content);
    at_its_place(&text, &Pieces::of(snippet), cited)?;

    // Any value in an agent's settings may be a secret.
    let is_settings = apex_guides::is_in_a_place(&file) && regex!(r"\.(jsonc?|toml|ya?ml)$").is_match(&file);
    let hide = if is_settings { quote::scrub } else { redact::snippet };
    let snippet = hide(snippet);
    let pieces = Pieces::of(&snippet);
    // A secret is known by what stands around it, which the quote may have cut off.
    let lines = at_its_place(&text, &pieces, cited).ok().filter(|_| pieces.are_all_in(&hide(&content)));
    let lines = lines.ok_or("quotes what looks like a secret or a home folder; write `…` in its place")?;
    let quote = Quote {
        line: lines.first,
        detail: evidence.detail.clone(),
        context: text.context(lines),
        is_repeated: text.find(&pieces).len() > 1,
        has_copies: neighbours(&file, files).par_iter().any(|other| search(other, &pieces, files).is_some()),
        path: file.clone(),
        snippet,
    };
    Ok((quote, Place { path: file, lines }))
}

/// `location`, safe to repeat in a message.
pub fn shown(location: &str) -> String {
    clip(&code(location), LONGEST_SHOWN_PATH)
}

fn cited(location: &str) -> Result<(&str, Lines), &'static str> {
    let parsed = regex!(r"^(.+):([0-9]+)(?:-([0-9]+))?$").captures(location.trim()).and_then(|found| {
        let first = found[2].parse().ok()?;
        let last = found.get(3).map_or(Some(first), |last| last.as_str().parse().ok())?;
        Some((found.get(1)?.as_str(), Lines { first, last }))
    });
    let in_order = parsed.filter(|(_, lines)| (1..=lines.last).contains(&lines.first));
    in_order.ok_or("needs a `location` of the form `path:line` or `path:first-last`, with lines counted from 1")
}

/// The file's real path, and its text. Only what is in the list of files can be opened.
fn open(written: &str, files: &Files) -> Result<(String, String), String> {
    const OUTSIDE: &str = "is outside the repository; give a path from its root, with `/`";
    let is_absolute = regex!(r"^([/\\]|~/|[A-Za-z]:[/\\])").is_match(written);
    let file = path::join("", written).filter(|_| !is_absolute).ok_or(OUTSIDE)?;
    match files.resolve(&file) {
        Target::File(real) if files.role(&real) == Some(Role::Excluded) => {
            Err("is in a file that the settings exclude".to_owned())
        }
        Target::File(real) => match files.read(&real) {
            Ok(content) => Ok((real, content)),
            Err(reason) => Err(format!("is in a file that cannot be read: {}", words::slug(reason).replace('_', " "))),
        },
        Target::Folder(_) => Err("is a folder; quote a file".to_owned()),
        Target::Unknown => Err("is behind a link out of the repository, or in a submodule".to_owned()),
        Target::Missing => {
            Err("names no file of the repository; paths start at its root, and ignored files do not count".to_owned())
        }
    }
}

fn at_its_place(text: &Searchable, pieces: &Pieces, cited: Lines) -> Result<Lines, String> {
    let mut found = text.find(pieces);
    // One number may stand for the line on which a longer quote starts.
    let is_cited = |lines: &&Lines| {
        let is_inside = cited.first <= lines.first && lines.last <= cited.last && cited.last - cited.first < MOST_LINES;
        is_inside || cited.first == cited.last && cited.first == lines.first
    };
    if let Some(lines) = found.iter().find(is_cited) {
        return Ok(*lines);
    }
    found.sort_by_key(|lines| lines.first.abs_diff(cited.first));
    Err(if !found.is_empty() {
        format!(
            "has the wrong lines; the snippet is at line {}",
            words::list(found.iter().map(Lines::to_string), NAMED_PLACES)
        )
    } else if pieces.is_short() {
        format!("has a snippet that is too short to check; quote a whole line, or {SHORTEST_PIECE} characters in a row")
    } else {
        "has a snippet that is not in that file; copy it exactly, with its markup and without line numbers, and write \
         `…` (one character) for what you leave out"
            .to_owned()
    })
}

/// Where each quote is now, unless one of them is gone, or two have become one.
pub fn follow(quotes: &[Quote], files: &Files) -> Option<Vec<Place>> {
    let mut places: Vec<Place> = Vec::new();
    for quote in quotes {
        let place = find_again(quote, files).filter(|place| !places.iter().any(|other| other.overlaps(place)))?;
        places.push(place);
    }
    Some(places)
}

/// Text that was also elsewhere from the start has not moved there, so it counts only between the same lines.
fn find_again(quote: &Quote, files: &Files) -> Option<Place> {
    let pieces = Pieces::of(&quote.snippet);
    let best_in = |file: &str, may_differ: bool| {
        let (text, mut found) = search(file, &pieces, files)?;
        found.sort_by_key(|lines| lines.first.abs_diff(quote.line));
        let has_stayed = |lines: &&Lines| file == quote.path && lines.first == quote.line;
        let in_context = found.iter().find(|lines| text.context(**lines) == quote.context);
        let lines = in_context.or(found.iter().find(has_stayed)).or(found.first().filter(|_| may_differ))?;
        Some(Place { path: file.to_owned(), lines: *lines })
    };
    if let Some(place) = best_in(&quote.path, !quote.is_repeated) {
        return Some(place);
    }
    let is_unique = !quote.is_repeated && !quote.has_copies;
    // What is only out of view, as in a sparse checkout, has not moved. A link has taken the place of a moved file.
    let is_gone = files.get(&quote.path).is_none_or(|file| file.is_deleted || matches!(file.kind, Kind::Link(_)));
    if !is_unique && !is_gone {
        return None;
    }
    let near = neighbours(&quote.path, files).into_par_iter().find_map_first(|file| best_in(file, is_unique));
    near.or_else(|| {
        let all = if is_gone { files.all() } else { &[] };
        let alike = all.par_iter().filter(|file| path::extension(&file.path) == path::extension(&quote.path));
        alike.find_map_first(|file| best_in(&file.path, false))
    })
}

/// The places of `pieces` in `file`, if there are any.
fn search(file: &str, pieces: &Pieces, files: &Files) -> Option<(Searchable, Vec<Lines>)> {
    let is_in_view = files.role(file) != Some(Role::Excluded);
    let content = is_in_view.then(|| files.read(file).ok())?.filter(|content| pieces.may_be_in(content))?;
    let text = Searchable::of(&content);
    let found = text.find(pieces);
    (!found.is_empty()).then_some((text, found))
}

/// Where text most often moves to: the files of the same name, and those of the same kind in the same folder.
fn neighbours<'a>(file: &str, files: &'a Files) -> BTreeSet<&'a str> {
    let is_sibling =
        |other: &&str| path::parent(other) == path::parent(file) && path::extension(other) == path::extension(file);
    let siblings = files.under(path::parent(file)).iter().map(|other| other.path.as_str()).filter(is_sibling);
    siblings.chain(files.named(path::name(file)).iter().map(String::as_str)).filter(|other| *other != file).collect()
}
