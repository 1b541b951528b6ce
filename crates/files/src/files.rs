//! The list of files, and the only way to read one.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use apex_model::limits::LARGEST_FILE;
use apex_model::{Change, Edit, Reason, Skipped, digest, path};
use foldhash::{HashMap, HashMapExt, HashSet};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::cache::{self, Cache};
use crate::content::Content;
use crate::file::{File, Kind};
use crate::git::Git;
use crate::ignores::Ignores;
use crate::listing::Listing;
use crate::location::Location;
use crate::roles::{Role, role_by_path};
use crate::uncommitted::Uncommitted;
use crate::{encoding, formats};

/// Linux gives up on a path after 40 links too.
const MOST_LINKS: usize = 40;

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
    positions: HashMap<String, usize>,
    folders: HashSet<String>,
    /// The sorted paths of files and folders, by their last segment and by their last two.
    by_name: HashMap<String, Vec<String>>,
    ignores: Ignores,
    skipped: Vec<Skipped>,
    git: Option<Git>,
    uncommitted: Uncommitted,
    cache: Arc<Cache>,
    /// The answers of [`Self::data`], since every command that is followed asks for the same settings.
    parsed: Mutex<HashMap<String, Arc<Value>>>,
}

impl Files {
    pub(super) fn new(location: &Location, listing: Listing, cache: Arc<Cache>) -> Self {
        let Listing { mut files, ignores, skipped, committed } = listing;
        files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        let git = location.git.as_ref().ok().cloned();
        let uncommitted =
            Uncommitted { is_under_check: location.changed.is_some(), ..Uncommitted::of(&files, committed) };
        let folders = path::folders(files.iter().map(|file| file.path.as_str()));
        let mut by_name: HashMap<String, Vec<String>> = HashMap::with_capacity(2 * files.len());
        for found in files.iter().map(|file| file.path.as_str()).chain(folders.iter().copied()) {
            for tail in [Some(path::name(found)), found.contains('/').then(|| last_two(found))].into_iter().flatten() {
                by_name.entry(tail.to_owned()).or_insert_with(|| Vec::with_capacity(1)).push(found.to_owned());
            }
        }
        by_name.values_mut().for_each(|paths| paths.sort());
        let positions = files.iter().enumerate().map(|(at, file)| (file.path.clone(), at)).collect();
        let folders = folders.into_iter().map(str::to_owned).collect();
        let (root, scanned_folder) = (location.root.clone(), location.folder.clone());
        Self {
            root,
            scanned_folder,
            files,
            positions,
            folders,
            by_name,
            ignores,
            skipped,
            git,
            uncommitted,
            cache,
            parsed: Mutex::default(),
        }
    }

    /// The same list, in which `file` is added or replaces its namesake. No roles are given yet.
    pub(super) fn with_file(&self, location: &Location, file: File) -> Self {
        let mut uncommitted = self.uncommitted.clone();
        uncommitted.hash = Some(digest::revision(format!("{:?} {}", uncommitted.hash, file.identity())));
        if let Some(before) = self.get(&file.path).and_then(|before| before.id) {
            uncommitted.changed.entry(file.path.clone()).or_insert(before);
        }
        let mut ignores = self.ignores.clone();
        if let (".gitignore", Content::Held(bytes)) = (path::name(&file.path), &file.content) {
            ignores.add(path::parent(&file.path), &encoding::decode(bytes));
        }
        let mut files: Vec<File> = self.files.iter().filter(|other| other.path != file.path).cloned().collect();
        files.push(file);
        let listing = Listing { files, ignores, skipped: self.skipped.clone(), committed: BTreeMap::new() };
        Self { uncommitted, ..Self::new(location, listing, Arc::new(Cache::over(self.cache.clone()))) }
    }

    /// A hash of all that differs from the scanned commit, if anything does.
    pub fn uncommitted(&self) -> Option<&str> {
        self.uncommitted.hash.as_deref()
    }

    pub fn since_commit(&self) -> &Uncommitted {
        &self.uncommitted
    }

    /// Like [`Self::exists`], but what has been deleted is gone even before that is staged.
    pub fn is_present(&self, path: &str) -> bool {
        match self.resolve(path) {
            Target::File(real) => self.get(&real).is_some_and(|file| !file.is_deleted),
            Target::Folder(real) => real.is_empty() || self.under(&real).iter().any(|file| !file.is_deleted),
            target => target == Target::Unknown,
        }
    }

    pub(super) fn assign(&mut self, roles: Vec<Role>, skipped: Vec<Skipped>) {
        self.skipped.extend(skipped);
        self.skipped.sort();
        self.skipped.dedup();
        self.files.iter_mut().zip(roles).for_each(|(file, role)| file.role = role);
    }

    pub fn all(&self) -> &[File] {
        &self.files
    }

    pub fn get(&self, path: &str) -> Option<&File> {
        self.positions.get(path).map(|&at| &self.files[at])
    }

    pub fn role(&self, path: &str) -> Option<Role> {
        self.get(path).map(|file| file.role)
    }

    /// What [`role_by_path`] gives, without its patterns for a path that an earlier scan has met.
    pub fn role_by_path(&self, path: &str) -> Role {
        self.cache.remember(("role by path", path), || role_by_path(path))
    }

    /// The regular files of one role, in the scanned folder.
    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &File> {
        self.under(&self.scanned_folder).iter().filter(move |file| file.role == role && file.kind == Kind::Regular)
    }

    /// Every file below `folder`.
    pub fn under(&self, folder: &str) -> &[File] {
        path::range_under(&self.files, folder, |file| &file.path)
    }

    pub fn is_folder(&self, path: &str) -> bool {
        self.folders.contains(path)
    }

    /// The files and folders whose last segment is `name`.
    pub fn named(&self, name: &str) -> &[String] {
        if name.contains('/') { &[] } else { self.namesakes(name) }
    }

    /// The project's own files of this name: not those of its fixtures, examples or vendored code.
    pub fn own_named<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.named(name).iter().map(String::as_str).filter(|found| self.role(found).is_some_and(Role::is_own))
    }

    /// The files and folders whose path ends with the segments of `tail`.
    pub fn ending_with<'a>(&'a self, tail: &'a str) -> impl Iterator<Item = &'a str> {
        self.namesakes(tail).iter().map(String::as_str).filter(move |found| path::ends_with(found, tail))
    }

    /// The sorted paths that share their last two segments with `tail`, or its only one.
    pub fn namesakes(&self, tail: &str) -> &[String] {
        self.by_name.get(last_two(tail)).map_or(&[], Vec::as_slice)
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
        let is_ignored = |path: &str| self.ignores.verdict(path, false) == Some(true);
        is_ignored(path) || may_be_folder && is_ignored(&path::child(path, "any"))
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
        // A blob has to be inflated whole, so not even the start of a very large one is read.
        let blob = || self.git.as_ref()?.reader().bytes(file.id?, 8 * LARGEST_FILE);
        let bytes = file.content.read(&self.root.join(path), file.size.min(most), blob);
        bytes.ok_or(Reason::Unreadable).inspect_err(|_| cache::note_failed_read())
    }

    /// What `work` makes of the content of `file`. `key` holds all else that it depends on.
    pub fn remember<T: Serialize + DeserializeOwned>(
        &self,
        file: &File,
        key: impl Hash,
        work: impl FnOnce() -> T,
    ) -> T {
        match file.content_id() {
            Some(content) => self.cache.remember((key, content), work),
            None => work(),
        }
    }

    pub fn cache(&self) -> &Arc<Cache> {
        &self.cache
    }

    pub fn read(&self, path: &str) -> Result<String, Reason> {
        encoding::decode_unless_binary(&self.bytes(path)?).ok_or(Reason::Binary)
    }

    /// The text at `path`, through links that stay inside the repository.
    pub fn text(&self, path: &str) -> Option<String> {
        let Target::File(real) = self.resolve(path) else { return None };
        self.read(&real).ok()
    }

    /// The value of a JSON, YAML or TOML file; null when it is missing or does not parse.
    pub fn data(&self, path: &str) -> Arc<Value> {
        if let Some(known) = self.parsed.lock().ok().and_then(|parsed| parsed.get(path).cloned()) {
            return known;
        }
        let Some(content) = self.text(path) else { return Arc::default() };
        let value = Arc::new(formats::parse(path, &content).unwrap_or_default().into_value());
        if let Ok(mut parsed) = self.parsed.lock() {
            parsed.insert(path.to_owned(), value.clone());
        }
        value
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

fn last_two(path: &str) -> &str {
    path::below(path, path::parent(path::parent(path))).unwrap_or(path)
}
