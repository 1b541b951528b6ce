//! Lists the files of a commit, from git's objects alone.

use std::io;

use apex_model::limits::LONGEST_PATH;
use apex_model::{Reason, Skipped, path};
use rayon::prelude::*;

use crate::file::{File, Kind};
use crate::git::{BlobReader, Entry, Git, Tracked};
use crate::ignores::Ignores;
use crate::listing::Listing;
use crate::location::{Changed, Location};

pub fn list(location: &Location) -> io::Result<Listing> {
    let git = location.git.as_ref().map_err(|gap| io::Error::other(gap.detail.clone()))?;
    if location.changed.is_none() {
        git.head().ok_or_else(|| match git.lack_of_head() {
            gap if gap.reason == Reason::NotSupported => io::Error::other(gap.detail),
            _ => io::Error::other("it has no work tree, and no commit at HEAD; name one with --rev"),
        })?;
    }
    let committed = git.tree().map_err(io::Error::other)?;
    let changed = match &location.changed {
        Some(Changed::Staged(file)) => {
            Some(git.staged(file.as_deref()).ok_or_else(|| io::Error::other("git's index cannot be read"))?)
        }
        Some(Changed::Commit(id)) => Some(git.clone().at_commit(Some(*id)).tree().map_err(io::Error::other)?),
        Some(Changed::WorkTree) | None => None,
    };
    let tree = changed.as_ref().unwrap_or(&committed);
    if !location.folder.is_empty() && !tree.keys().any(|file| path::is_within(file, &location.folder)) {
        return Err(io::Error::other(format!("that commit has no folder {}", location.folder)));
    }
    let (misnamed, named): (Vec<_>, Vec<_>) =
        tree.iter().partition(|(file, _)| file.contains(char::REPLACEMENT_CHARACTER));
    let files: Vec<File> =
        named.par_iter().map_init(|| git.reader(), |reader, (file, entry)| describe(reader, file, entry)).collect();

    let misnamed = misnamed.into_iter().map(|(file, _)| Skipped { path: file.clone(), reason: Reason::NonUtf8Name });
    let mut ignores = Ignores::default();
    let skipped = misnamed.chain(read_ignores(git, &files, &mut ignores)).collect();
    Ok(Listing { files, ignores, skipped, committed })
}

/// Adds the `.gitignore` files among `files`, and gives those that are past the limit.
pub(crate) fn read_ignores(git: &Git, files: &[File], ignores: &mut Ignores) -> Vec<Skipped> {
    let reader = git.reader();
    let lists = files.iter().filter(|file| path::name(&file.path) == ".gitignore" && file.kind == Kind::Regular);
    lists.filter_map(|file| ignores.add(path::parent(&file.path), &reader.text(file.id?)?)).collect()
}

/// A file as git's objects have it. It is absent if the clone lacks its content.
pub(crate) fn describe(reader: &BlobReader, path: &str, entry: &Entry) -> File {
    let link = || {
        Some((Kind::Link(String::from_utf8_lossy(&reader.bytes(entry.id, LONGEST_PATH as u64)?).replace('\\', "/")), 0))
    };
    let found = match entry.mode {
        Tracked::Submodule => Some((Kind::Submodule, 0)),
        Tracked::Link => link(),
        Tracked::File | Tracked::Executable => reader.size(entry.id).map(|size| (Kind::Regular, size)),
    };
    let (kind, size) = found.unwrap_or((Kind::Absent, 0));
    let is_executable = kind == Kind::Regular && entry.mode == Tracked::Executable;
    File { size, is_executable, is_tracked: true, id: Some(entry.id), ..File::new(path.to_owned(), kind) }
}
