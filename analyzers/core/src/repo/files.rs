//! The list of files, and the only way to read one.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::Read;
use std::path::PathBuf;

use ignore::gitignore::Gitignore;
use serde_json::Value;

use super::{Location, Role};
use crate::model::{Change, Edit, Reason, Skipped};
use crate::{digest, formats, path, text};

/// Nothing that people write by hand comes near this.
pub const LARGEST_FILE: u64 = 8 << 20;
/// Linux gives up on a path after 40 links too.
const MOST_LINKS: usize = 40;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Regular,
    /// A symlink, with its target as written.
    Link(String),
    Submodule,
    /// Tracked, but not in the work tree.
    Absent,
}

#[derive(Clone, Debug)]
pub struct File {
    pub path: String,
    pub kind: Kind,
    pub role: Role,
    pub size: u64,
    pub is_executable: bool,
    pub is_tracked: bool,
}

/// Where a path leads once links are resolved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    File(String),
    Folder(String),
    /// Out of the repository or into a submodule: it may exist, and apex does not look.
    Unknown,
    Missing,
}

pub struct Files {
    root: PathBuf,
    scanned_folder: String,
    /// Sorted by path.
    files: Vec<File>,
    folders: BTreeSet<String>,
    /// The paths of files and folders, by their last segment.
    by_name: HashMap<String, Vec<String>>,
    ignores: BTreeMap<String, Gitignore>,
    skipped: Vec<Skipped>,
}

impl Files {
    pub(super) fn new(
        location: &Location,
        mut files: Vec<File>,
        ignores: BTreeMap<String, Gitignore>,
        skipped: Vec<Skipped>,
    ) -> Self {
        files.sort_by(|a, b| a.path.cmp(&b.path));
        let folders: BTreeSet<&str> = files.iter().flat_map(|file| path::ancestors(&file.path)).chain([""]).collect();
        let mut by_name: HashMap<String, Vec<String>> = HashMap::new();
        for found in files.iter().map(|file| file.path.as_str()).chain(folders.iter().copied()) {
            by_name.entry(path::name(found).to_owned()).or_default().push(found.to_owned());
        }
        let folders = folders.into_iter().map(str::to_owned).collect();
        let (root, scanned_folder) = (location.root.clone(), location.folder.clone());
        Self { root, scanned_folder, files, folders, by_name, ignores, skipped }
    }

    pub(super) fn assign(&mut self, roles: Vec<Role>) {
        self.files.iter_mut().zip(roles).for_each(|(file, role)| file.role = role);
    }

    pub fn all(&self) -> &[File] {
        &self.files
    }

    pub fn get(&self, path: &str) -> Option<&File> {
        self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok().map(|at| &self.files[at])
    }

    pub fn role(&self, path: &str) -> Option<Role> {
        self.get(path).map(|file| file.role)
    }

    /// The regular files of one role, in the scanned folder.
    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &File> {
        self.under(&self.scanned_folder).iter().filter(move |file| file.role == role && file.kind == Kind::Regular)
    }

    /// Every file below `folder`.
    pub fn under(&self, folder: &str) -> &[File] {
        let prefix = path::child(folder, "");
        let start = self.files.partition_point(|file| file.path < prefix);
        let length = self.files[start..].partition_point(|file| file.path.starts_with(&prefix));
        &self.files[start..start + length]
    }

    pub fn is_folder(&self, path: &str) -> bool {
        self.folders.contains(path)
    }

    /// The files and folders whose last segment is `name`.
    pub fn named(&self, name: &str) -> &[String] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// The project's own files of this name: not those of its fixtures, examples or vendored code.
    pub fn own_named<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.named(name).iter().map(String::as_str).filter(|found| self.role(found).is_some_and(Role::is_own))
    }

    /// The files and folders whose path ends with the segments of `tail`.
    pub fn ending_with<'a>(&'a self, tail: &'a str) -> impl Iterator<Item = &'a str> {
        self.named(path::name(tail)).iter().map(String::as_str).filter(move |found| path::ends_with(found, tail))
    }

    pub fn scanned_folder(&self) -> &str {
        &self.scanned_folder
    }

    pub fn is_scanned(&self, path: &str) -> bool {
        path::is_within(path, &self.scanned_folder)
    }

    /// Follows links by the list alone, so that nothing outside the repository is touched.
    pub fn resolve(&self, wanted: &str) -> Target {
        let mut current = wanted.to_owned();
        for _ in 0..MOST_LINKS {
            if self.is_folder(&current) {
                return Target::Folder(current);
            }
            let Some(file) = path::upwards(&current).find_map(|part| self.get(part)) else { return Target::Missing };
            let rest = path::below(&current, &file.path).unwrap_or("");
            let next = match &file.kind {
                Kind::Submodule => return Target::Unknown,
                Kind::Link(target) if target.starts_with('/') || target.contains(':') => None,
                Kind::Link(target) => path::join(path::parent(&file.path), &format!("{target}/{rest}")),
                _ if rest.is_empty() => return Target::File(current),
                _ => return Target::Missing,
            };
            let Some(next) = next else { return Target::Unknown };
            current = next;
        }
        Target::Missing
    }

    pub fn exists(&self, path: &str) -> bool {
        self.resolve(path) != Target::Missing
    }

    /// Whether git would ignore `path`, as a file or as a folder. It need not exist.
    pub fn is_ignored(&self, path: &str) -> bool {
        let may_be_folder = path::extension(path).is_empty();
        is_ignored_by(&self.ignores, path, false)
            || may_be_folder && is_ignored_by(&self.ignores, &path::child(path, "any"), false)
    }

    pub fn bytes(&self, path: &str) -> Result<Vec<u8>, Reason> {
        match self.get(path) {
            Some(file) if file.size > LARGEST_FILE => Err(Reason::TooLarge),
            _ => self.head(path, LARGEST_FILE),
        }
    }

    /// At most the first `most` bytes.
    pub fn head(&self, path: &str, most: u64) -> Result<Vec<u8>, Reason> {
        let file = self.get(path).filter(|file| file.kind == Kind::Regular).ok_or(Reason::MissingFile)?;
        let mut bytes = Vec::with_capacity(file.size.min(most) as usize + 1);
        let opened = std::fs::File::open(self.root.join(path));
        opened.and_then(|opened| opened.take(most).read_to_end(&mut bytes)).map_err(|_| Reason::Unreadable)?;
        Ok(bytes)
    }

    pub fn read(&self, path: &str) -> Result<String, Reason> {
        text::decode(self.bytes(path)?).ok_or(Reason::Binary)
    }

    /// The text at `path`, through links that stay inside the repository.
    pub fn text(&self, path: &str) -> Option<String> {
        let Target::File(real) = self.resolve(path) else { return None };
        self.read(&real).ok()
    }

    /// The value of a JSON, YAML or TOML file; null when it is missing or does not parse.
    pub fn data(&self, path: &str) -> Value {
        self.text(path).and_then(|content| formats::parse(path, &content).ok()).unwrap_or_default()
    }

    /// An edit that holds only while the file stays as it is now.
    pub fn edit(&self, path: &str, change: Change) -> Option<Edit> {
        Some(Edit { path: path.to_owned(), sha256: Some(digest::sha256_hex(self.bytes(path).ok()?)), change })
    }

    /// What the walk could not look into, in the scanned folder.
    pub fn skipped(&self) -> Vec<Skipped> {
        let reason = |file: &File| match (&file.kind, self.resolve(&file.path)) {
            (Kind::Submodule, _) => Some(Reason::Submodule),
            (Kind::Absent, _) => Some(Reason::MissingFile),
            (_, Target::Missing) => Some(Reason::BrokenLink),
            (_, Target::Unknown) => Some(Reason::OutsideLink),
            _ => None,
        };
        let special = self.files.iter().filter(|file| file.kind != Kind::Regular);
        let unread = special.filter_map(|file| Some(Skipped { path: file.path.clone(), reason: reason(file)? }));
        let mut skipped: Vec<Skipped> = unread.chain(self.skipped.iter().cloned()).collect();
        skipped.retain(|entry| self.is_scanned(&entry.path));
        skipped.sort();
        skipped
    }
}

/// The nearest `.gitignore` that has an opinion decides.
pub(super) fn is_ignored_by(ignores: &BTreeMap<String, Gitignore>, wanted: &str, is_folder: bool) -> bool {
    path::ancestors(wanted)
        .filter_map(|folder| {
            Some(ignores.get(folder)?.matched_path_or_any_parents(path::below(wanted, folder)?, is_folder))
        })
        .find(|verdict| !verdict.is_none())
        .is_some_and(|verdict| verdict.is_ignore())
}
