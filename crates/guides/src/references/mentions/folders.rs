//! The folder in which a guide means a command to be run.

use apex_commands::Call;
use apex_files::Files;
use apex_files::cache::keep_out_if_secret;
use apex_model::{path, regex};
use serde::{Deserialize, Serialize};

use super::cues::Place;
use crate::context_file::ContextFile;

/// In one paragraph. Each is kept for every command that the paragraph introduces.
const MOST_NAMED: usize = 30;

/// Where the command may start, likeliest first: the `stated` folder, the guide's own, and the root.
pub fn start_folders(
    guide: &ContextFile,
    place: &Place,
    call: &Call,
    stated: Option<String>,
    files: &Files,
) -> Vec<String> {
    let own = if guide.loads.is_empty() { path::parent(&guide.path) } else { guide.folder() };
    let mut folders: Vec<String> = stated.into_iter().collect();
    folders.extend(folder_of_earlier_cd(place, files));
    folders.extend([own, ""].map(str::to_owned));
    let moved = call.folder.as_deref().unwrap_or("");
    folders.retain(|start| path::join(start, moved).is_some_and(|folder| files.is_folder(&folder)));
    folders.dedup();
    folders
}

/// What the words around a command call the place to run it in.
#[derive(Serialize, Deserialize)]
pub enum Named {
    Root,
    /// It may be no folder at all.
    Folder(String),
}

/// The folder that the sentence, or one that introduces it, says to run the command in.
pub fn stated_folder(guide: &ContextFile, place: &Place, files: &Files) -> Option<String> {
    first_real(guide, named_around(place, files), files)
}

/// The first of the `named` places that is a project's folder.
pub fn first_real(guide: &ContextFile, named: Vec<Named>, files: &Files) -> Option<String> {
    named.into_iter().find_map(|named| {
        let Named::Folder(name) = named else { return Some(String::new()) };
        [guide.folder(), ""]
            .iter()
            .filter_map(|base| path::join(base, &name))
            .find(|folder| has_manifest(files, folder))
    })
}

/// The places that the sentence names, and then those that the ones which introduce it do.
pub fn named_around(place: &Place, files: &Files) -> Vec<Named> {
    let root = regex!(
        r"(?i)\b(from|at|in) (the )?((repo|repository|project|workspace|monorepo)(['’]s)? root|root\b|top[ -]level)|\broot(-level)? commands"
    );
    let named = regex!(
        r"(?i)(?:\b(?:from|in|inside|within|under|to)|\()(?: the| both)? ?[`*]*\.?/?([\w.-]+(?:/[\w.-]+)*)(/?[`*]|/|(?: director| folder| package| workspace))"
    );
    let lead_ins = place.document.lead_ins(place.block).map(|block| place.document.source(block));
    let in_words = |words: &str| {
        let find = || {
            keep_out_if_secret(words);
            let names = named.captures_iter(words).map(|found| found[1].to_owned());
            Vec::from_iter(names.take(MOST_NAMED).map(Named::Folder).chain(root.is_match(words).then_some(Named::Root)))
        };
        files.cache().remember(("named places", words), find)
    };
    [place.sentence(), place.comment_above()].into_iter().chain(lead_ins).flat_map(in_words).collect()
}

/// A reader who follows the steps of a section is still where an earlier one led.
fn folder_of_earlier_cd(place: &Place, files: &Files) -> Option<String> {
    let before = &place.document.text[place.section().start..place.offset.max(place.section().start)];
    let before = Some(before).filter(|before| before.contains("cd "))?;
    let folders = files.cache().found(regex!(r"\bcd +([\w./-]+)"), before).filter_map(|found| path::join("", found));
    folders.filter(|folder| files.is_folder(folder)).last()
}

fn has_manifest(files: &Files, folder: &str) -> bool {
    let manifests =
        ["package.json", "pyproject.toml", "Cargo.toml", "go.mod", "Makefile", "justfile", "Gemfile", "composer.json"];
    !folder.is_empty() && manifests.iter().any(|name| files.exists(&path::child(folder, name)))
}
