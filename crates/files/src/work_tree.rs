//! Walks the work tree: what git tracks, and what it would offer to add. Links are recorded, never followed.
//! Tracked files that are not checked out are read from git's objects.

use std::fs::{self, DirEntry, FileType};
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

struct Walk<'a> {
    root: &'a Path,
    git: Option<&'a Git>,
    output: Option<&'a str>,
    tracked: HashMap<&'a str, &'a Entry>,
    tracked_folders: HashSet<&'a str>,
    /// Each with its type on disk, or none for a submodule.
    found: Vec<(String, Option<FileType>)>,
    ignores: Ignores,
    /// `.git/info/exclude`, which is one person's and so says nothing about the repository.
    own_ignores: Ignores,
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
        found: Vec::new(),
        ignores: Ignores::default(),
        own_ignores: Ignores::default(),
        skipped: Vec::new(),
    };
    walk.own_ignores.add("", &git.map_or(String::new(), |git| plain_text(&git.exclude_file())));
    let mut pending = vec![String::new()];
    while let Some(folder) = pending.pop() {
        pending.extend(walk.folder(&folder));
        if walk.found.len() + pending.len() > MOST_FILES {
            return Err(io::Error::other(format!("it holds over {}", words::count(MOST_FILES, "file"))));
        }
    }

    let pinner = Pinner::new(git, &options.cache);
    let mut files: Vec<File> =
        walk.found.par_iter().filter_map(|(file, kind)| walk.describe(file, *kind, &pinner)).collect();
    let seen: HashSet<&str> = files.iter().map(|file| file.path.as_str()).collect();
    walk.ignores.retain(|folder| seen.contains(path::child(folder, ".gitignore").as_str()));
    let unseen: Vec<(&String, &Entry)> = (tracked.iter())
        .filter(|(file, _)| !seen.contains(file.as_str()) && !file.contains(char::REPLACEMENT_CHARACTER))
        .collect();
    // What was never checked out, or cannot be looked at, has not been deleted.
    let is_out_of_view = |file: &str, entry: &Entry| {
        entry.is_left_out || index.is_none() || walk.skipped.iter().any(|unread| path::is_within(file, &unread.path))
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
        walk.skipped.extend(commit_listing::read_ignores(git, &stored, &mut walk.ignores));
        files.extend(stored);
    }
    let Walk { ignores, skipped, .. } = walk;
    Ok(Listing { files, ignores, skipped, committed })
}

impl Walk<'_> {
    /// Records a folder's files and returns its subfolders.
    fn folder(&mut self, folder: &str) -> Vec<String> {
        let Ok(entries) = fs::read_dir(self.root.join(folder)) else {
            self.skip(folder.to_owned(), Reason::Unreadable);
            return Vec::new();
        };
        let entries: Vec<DirEntry> = entries.flatten().collect();
        let named = |name: &str| entries.iter().find(|entry| entry.file_name() == name);
        if !folder.is_empty() && !self.tracked_folders.contains(folder) && named(".git").is_some() {
            self.found.push((folder.to_owned(), None));
            return Vec::new();
        }
        if let Some(rules) = named(".gitignore") {
            self.skipped.extend(self.ignores.add(folder, &plain_text(&rules.path())));
        }
        entries.iter().filter_map(|entry| self.entry(folder, entry)).collect()
    }

    fn entry(&mut self, folder: &str, entry: &DirEntry) -> Option<String> {
        let name = entry.file_name();
        let here = path::child(folder, &name.to_string_lossy());
        let kind = entry.file_type().ok()?;
        let mode = self.tracked.get(here.as_str()).map(|entry| entry.mode);
        let is_foreign = || {
            let is_ignored = |rules: &Ignores| rules.verdict(&here, kind.is_dir());
            NEVER_THE_PROJECT.iter().any(|known| name == *known)
                || self.output == Some(&here)
                || is_ignored(&self.ignores).or_else(|| is_ignored(&self.own_ignores)) == Some(true)
        };
        if name == ".git" || mode.is_none() && !self.tracked_folders.contains(here.as_str()) && is_foreign() {
            return None;
        }
        if name.to_str().is_none() {
            self.skip(here, Reason::NonUtf8Name);
        } else if mode == Some(Tracked::Submodule) {
            self.found.push((here, None));
        } else if kind.is_dir() {
            return Some(here);
        } else if kind.is_symlink() || kind.is_file() {
            self.found.push((here, Some(kind)));
        } else {
            self.skip(here, Reason::Unreadable);
        }
        None
    }

    fn describe(&self, file: &str, kind: Option<FileType>, pinner: &Pinner) -> Option<File> {
        let (on_disk, indexed) = (self.root.join(file), self.tracked.get(file).copied());
        let new = |kind| File { is_tracked: indexed.is_some(), ..File::new(file.to_owned(), kind) };
        let link = |target: &str| File {
            id: Git::blob_id(self.git, target.as_bytes()),
            ..new(Kind::Link(target.replace('\\', "/")))
        };
        let Some(kind) = kind else { return Some(new(Kind::Submodule)) };
        if kind.is_symlink() {
            return Some(link(&fs::read_link(on_disk).ok()?.to_string_lossy()));
        }
        let (metadata, mode) = (on_disk.symlink_metadata().ok()?, indexed.map(|entry| entry.mode));
        if mode == Some(Tracked::Link) && metadata.len() < LONGEST_PATH as u64 / 8 {
            // Without symlink support, git writes a link as a file that holds its target.
            return Some(link(fs::read_to_string(on_disk).ok()?.trim()));
        }
        let is_executable =
            mode.map_or(cfg!(not(unix)), |mode| mode == Tracked::Executable) || has_execute_bit(&metadata);
        let (id, content) = pinner.pin(&on_disk, &metadata, indexed);
        Some(File { size: metadata.len(), is_executable, id, content, ..new(Kind::Regular) })
    }

    fn skip(&mut self, path: String, reason: Reason) {
        self.skipped.push(Skipped { path, reason });
    }
}

#[cfg(unix)]
fn has_execute_bit(metadata: &fs::Metadata) -> bool {
    std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o111 != 0
}

#[cfg(not(unix))]
fn has_execute_bit(_: &fs::Metadata) -> bool {
    false
}
