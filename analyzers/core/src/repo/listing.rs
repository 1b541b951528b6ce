//! Walks the work tree: what git tracks, and what it would offer to add. Links are recorded, never followed.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, DirEntry};
use std::io;
use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rayon::prelude::*;

use super::files::{File, Files, Kind, is_ignored_by};
use super::{Location, Role, ViewOptions, roles};
use crate::git::Tracked;
use crate::model::{Reason, Skipped};
use crate::{path, text};

/// Left out even where nothing ignores them, unless git tracks them.
const NEVER_THE_PROJECT: [&str; 5] = [".apex", "node_modules", ".venv", "__pycache__", ".hg"];

struct Walk<'a> {
    root: &'a Path,
    output: Option<&'a str>,
    tracked: &'a BTreeMap<String, Tracked>,
    tracked_folders: HashSet<&'a str>,
    files: Vec<File>,
    ignores: BTreeMap<String, Gitignore>,
    skipped: Vec<Skipped>,
}

pub fn list(location: &Location, options: &ViewOptions) -> io::Result<Files> {
    fs::read_dir(&location.root)?;
    let tracked = location.git.as_ref().map(|git| git.tracked()).unwrap_or_default();
    let mut walk = Walk {
        root: &location.root,
        output: options.output.as_deref(),
        tracked: &tracked,
        tracked_folders: tracked.keys().flat_map(|file| path::ancestors(file)).collect(),
        files: Vec::new(),
        ignores: BTreeMap::new(),
        skipped: Vec::new(),
    };
    let mut pending = vec![String::new()];
    while let Some(folder) = pending.pop() {
        pending.extend(walk.folder(&folder));
    }
    walk.add_absent();

    let mut files = Files::new(location, walk.files, walk.ignores, walk.skipped);
    let classifier = roles::Classifier::new(&files, &options.exclude);
    let roles = files.all().par_iter().map(|file| classifier.role(file)).collect();
    files.assign(roles);
    Ok(files)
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
        if !folder.is_empty() && named(".git").is_some() && !self.tracked_folders.contains(folder) {
            self.add(folder.to_owned(), Kind::Submodule, 0, false);
            return Vec::new();
        }
        let own_rules = named(".gitignore").map(DirEntry::path);
        let local_rules = folder.is_empty().then(|| self.root.join(".git/info/exclude"));
        self.read_ignores(folder, local_rules.iter().chain(&own_rules));
        entries.iter().filter_map(|entry| self.entry(folder, entry)).collect()
    }

    fn read_ignores<'p>(&mut self, folder: &str, sources: impl Iterator<Item = &'p std::path::PathBuf>) {
        let mut builder = GitignoreBuilder::new("");
        let is_plain = |source: &&std::path::PathBuf| source.symlink_metadata().is_ok_and(|found| found.is_file());
        for content in sources.filter(is_plain).filter_map(|source| text::decode(fs::read(source).ok()?)) {
            for line in content.lines() {
                // Git passes over a pattern that it cannot read, too.
                let _ = builder.add_line(None, line);
            }
        }
        if let Some(rules) = builder.build().ok().filter(|rules| !rules.is_empty()) {
            self.ignores.insert(folder.to_owned(), rules);
        }
    }

    fn entry(&mut self, folder: &str, entry: &DirEntry) -> Option<String> {
        let name = entry.file_name();
        let here = path::child(folder, &name.to_string_lossy());
        let metadata = entry.metadata().ok()?;
        let is_tracked = self.tracked.contains_key(&here) || self.tracked_folders.contains(here.as_str());
        let is_foreign = || {
            NEVER_THE_PROJECT.iter().any(|known| name == *known)
                || self.output == Some(&here)
                || is_ignored_by(&self.ignores, &here, metadata.is_dir())
        };
        if name == ".git" || !is_tracked && is_foreign() {
            return None;
        }
        if name.to_str().is_none() {
            self.skip(here, Reason::NonUtf8Name);
        } else if self.tracked.get(&here) == Some(&Tracked::Submodule) {
            self.add(here, Kind::Submodule, 0, false);
        } else if metadata.is_dir() {
            return Some(here);
        } else if metadata.is_symlink() {
            let target = fs::read_link(entry.path()).ok()?;
            self.add(here, Kind::Link(target.to_string_lossy().replace('\\', "/")), 0, false);
        } else if !metadata.is_file() {
            self.skip(here, Reason::Unreadable);
        } else if self.tracked.get(&here) == Some(&Tracked::Link) && metadata.len() < 512 {
            // Without symlink support, git writes a link as a file that holds its target.
            let target = fs::read_to_string(entry.path()).ok()?;
            self.add(here, Kind::Link(target.trim().to_owned()), 0, false);
        } else {
            let is_executable = match self.tracked.get(&here) {
                Some(mode) => *mode == Tracked::Executable || has_execute_bit(&metadata),
                None => cfg!(not(unix)) || has_execute_bit(&metadata),
            };
            self.add(here, Kind::Regular, metadata.len(), is_executable);
        }
        None
    }

    /// Tracked files that a sparse or damaged checkout lacks still exist for the repository.
    fn add_absent(&mut self) {
        let seen: HashSet<&str> = self.files.iter().map(|file| file.path.as_str()).collect();
        let absent: Vec<(String, Tracked)> = self
            .tracked
            .iter()
            .filter(|(file, _)| !seen.contains(file.as_str()) && !file.contains(char::REPLACEMENT_CHARACTER))
            .map(|(file, mode)| (file.clone(), *mode))
            .collect();
        for (file, mode) in absent {
            self.add(file, if mode == Tracked::Submodule { Kind::Submodule } else { Kind::Absent }, 0, false);
        }
    }

    fn add(&mut self, path: String, kind: Kind, size: u64, is_executable: bool) {
        let is_tracked = self.tracked.contains_key(&path);
        self.files.push(File { path, kind, size, is_executable, is_tracked, role: Role::Other });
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
