//! Walks the work tree: what git tracks, and what it would offer to add. Links are recorded, never followed.
//! Tracked files that are not checked out are read from git's objects.

use std::ffi::OsStr;
use std::fs::{self, DirEntry, Metadata};
use std::io;
use std::path::Path;

use apex_model::limits::{LONGEST_PATH, MOST_FILES};
use apex_model::{Reason, Skipped, path, words};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::commit_listing;
use crate::content::Pinner;
use crate::file::{File, Kind};
use crate::git::{BlobReader, Entry, Git, Tracked};
use crate::ignores::{Ignores, plain_text};
use crate::listing::{ListOptions, Listing};
use crate::location::Location;

/// Left out even where nothing ignores them, unless git tracks them.
const NEVER_THE_PROJECT: [&str; 5] = [".apex", "node_modules", ".venv", "__pycache__", ".hg"];
/// So many are read side by side, before the limit on files is checked again.
const FOLDERS_AT_ONCE: usize = 256;

struct Walk<'a> {
    root: &'a Path,
    git: Option<&'a Git>,
    output: Option<&'a str>,
    tracked: HashMap<&'a str, &'a Entry>,
    tracked_folders: HashSet<&'a str>,
    /// `.git/info/exclude`, which is one person's and so says nothing about the repository.
    own_ignores: Ignores,
    found: Found,
}

/// What is in one folder, or in all that have been read.
#[derive(Default)]
struct Found {
    /// Each as it is on disk. A submodule is not looked at.
    files: Vec<(String, Option<Metadata>)>,
    /// Those that are still to be read.
    folders: Vec<String>,
    ignores: Ignores,
    skipped: Vec<Skipped>,
}

pub fn list(location: &Location, options: &ListOptions) -> io::Result<Listing> {
    fs::read_dir(&location.root)?;
    let git = location.git.as_ref().ok();
    let (index, committed) = git.map(Git::index_and_tree).unwrap_or_default();
    let tracked = index.as_ref().unwrap_or(&committed);
    let mut walk = Walk {
        root: &location.root,
        git,
        output: options.output.as_deref(),
        tracked: tracked.iter().map(|(file, entry)| (file.as_str(), entry)).collect(),
        tracked_folders: path::folders(tracked.keys().map(String::as_str)),
        own_ignores: Ignores::default(),
        found: Found { folders: vec![String::new()], ..Found::default() },
    };
    walk.own_ignores.add("", &git.map_or(String::new(), |git| plain_text(&git.exclude_file())));
    walk.found.files.reserve(tracked.len());
    walk.all_folders()?;

    let Found { files, mut ignores, mut skipped, .. } = std::mem::take(&mut walk.found);
    let pinner = Pinner::new(git, &options.cache);
    let mut files: Vec<File> =
        files.into_par_iter().filter_map(|(file, metadata)| walk.describe(file, metadata, &pinner)).collect();
    let seen: HashSet<&str> = files.iter().map(|file| file.path.as_str()).collect();
    ignores.retain(|folder| seen.contains(path::child(folder, ".gitignore").as_str()));
    let unseen: Vec<(&String, &Entry)> = (tracked.iter())
        .filter(|(file, _)| !seen.contains(file.as_str()) && !file.contains(char::REPLACEMENT_CHARACTER))
        .collect();
    // What was never checked out, or cannot be looked at, has not been deleted.
    let is_out_of_view = |file: &str, entry: &Entry| {
        entry.is_left_out || index.is_none() || skipped.iter().any(|unread| path::is_within(file, &unread.path))
    };
    let from_git = |git: &Git| -> Vec<File> {
        let describe = |reader: &mut BlobReader, (file, entry): &(&String, &Entry)| {
            let stored = commit_listing::describe(reader, file, entry);
            // A checkout cannot write a file whose content the clone lacks.
            if is_out_of_view(file, entry) || matches!(stored.kind, Kind::Submodule | Kind::Absent) {
                return stored;
            }
            File { is_tracked: true, is_deleted: true, ..File::new(stored.path, Kind::Absent) }
        };
        unseen.par_iter().map_init(|| git.reader(), describe).collect()
    };
    if let Some(git) = git {
        let stored = from_git(git);
        skipped.extend(commit_listing::read_ignores(git, &stored, &mut ignores));
        files.extend(stored);
    }
    Ok(Listing { files, ignores, skipped, committed })
}

impl Walk<'_> {
    fn all_folders(&mut self) -> io::Result<()> {
        while !self.found.folders.is_empty() {
            let next = self.found.folders.split_off(self.found.folders.len().saturating_sub(FOLDERS_AT_ONCE));
            for inside in next.par_iter().map(|folder| self.folder(folder)).collect::<Vec<_>>() {
                self.found.extend(inside);
            }
            if self.found.files.len() + self.found.folders.len() > MOST_FILES {
                return Err(io::Error::other(format!("it holds over {}", words::count(MOST_FILES, "file"))));
            }
        }
        Ok(())
    }

    fn folder(&self, folder: &str) -> Found {
        let mut inside = Found::default();
        let Ok(entries) = fs::read_dir(self.root.join(folder)) else {
            inside.skip(folder.to_owned(), Reason::Unreadable);
            return inside;
        };
        let entries = Vec::from_iter(entries.flatten().map(|entry| (entry.file_name(), entry)));
        let named = |wanted: &str| entries.iter().find(|(name, _)| name == wanted);
        if !folder.is_empty() && !self.tracked_folders.contains(folder) && named(".git").is_some() {
            inside.files.push((folder.to_owned(), None));
            return inside;
        }
        if let Some((_, rules)) = named(".gitignore") {
            inside.skipped.extend(inside.ignores.add(folder, &plain_text(&rules.path())));
        }
        inside.files.reserve(entries.len());
        entries.iter().for_each(|(name, entry)| self.entry(folder, name, entry, &mut inside));
        inside
    }

    fn entry(&self, folder: &str, name: &OsStr, entry: &DirEntry, inside: &mut Found) {
        let here = path::child(folder, &name.to_string_lossy());
        let Ok(kind) = entry.file_type() else { return };
        let mode = self.tracked.get(here.as_str()).map(|entry| entry.mode);
        let is_foreign = || {
            let nearest_first = [&inside.ignores, &self.found.ignores, &self.own_ignores];
            NEVER_THE_PROJECT.iter().any(|known| name == *known)
                || self.output == Some(&here)
                || nearest_first.iter().find_map(|rules| rules.verdict(&here, kind.is_dir())) == Some(true)
        };
        if name == ".git" || mode.is_none() && !self.tracked_folders.contains(here.as_str()) && is_foreign() {
            return;
        }
        if name.to_str().is_none() {
            inside.skip(here, Reason::NonUtf8Name);
        } else if mode == Some(Tracked::Submodule) {
            inside.files.push((here, None));
        } else if kind.is_dir() {
            inside.folders.push(here);
        } else if kind.is_symlink() || kind.is_file() {
            inside.files.extend(entry.metadata().map(|metadata| (here, Some(metadata))));
        } else {
            inside.skip(here, Reason::Unreadable);
        }
    }

    fn describe(&self, file: String, metadata: Option<Metadata>, pinner: &Pinner) -> Option<File> {
        let (on_disk, indexed) = (self.root.join(&file), self.tracked.get(&*file).copied());
        let plain = File { is_tracked: indexed.is_some(), ..File::new(file, Kind::Regular) };
        let link = |target: &str| File {
            id: Git::blob_id(self.git, target.as_bytes()),
            kind: Kind::Link(target.replace('\\', "/")),
            ..plain.clone()
        };
        let Some(metadata) = metadata else { return Some(File { kind: Kind::Submodule, ..plain }) };
        if metadata.is_symlink() {
            return Some(link(&fs::read_link(on_disk).ok()?.to_string_lossy()));
        }
        let mode = indexed.map(|entry| entry.mode);
        if mode == Some(Tracked::Link) && metadata.len() < LONGEST_PATH as u64 / 8 {
            // Without symlink support, git writes a link as a file that holds its target.
            return Some(link(fs::read_to_string(on_disk).ok()?.trim()));
        }
        let is_executable =
            mode.map_or(cfg!(not(unix)), |mode| mode == Tracked::Executable) || has_execute_bit(&metadata);
        let (id, content) = pinner.pin(&on_disk, &metadata, indexed);
        Some(File { size: metadata.len(), is_executable, id, content, ..plain })
    }
}

impl Found {
    fn extend(&mut self, other: Self) {
        self.files.extend(other.files);
        self.folders.extend(other.folders);
        self.ignores.extend(other.ignores);
        self.skipped.extend(other.skipped);
    }

    fn skip(&mut self, path: String, reason: Reason) {
        self.skipped.push(Skipped { path, reason });
    }
}

#[cfg(unix)]
fn has_execute_bit(metadata: &Metadata) -> bool {
    std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o111 != 0
}

#[cfg(not(unix))]
fn has_execute_bit(_: &Metadata) -> bool {
    false
}
