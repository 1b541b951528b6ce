//! How the files differ from the scanned commit.

use std::collections::BTreeMap;

use apex_model::{digest, path};
use gix::ObjectId;

use crate::file::{File, Kind};
use crate::git::Entry;

#[derive(Clone, Default)]
pub struct Uncommitted {
    /// A hash of all that differs, if anything does.
    pub(crate) hash: Option<String>,
    /// The committed content of each file that has been edited or removed since.
    pub changed: BTreeMap<String, ObjectId>,
    /// Those that are gone, sorted.
    pub removed: Vec<String>,
    pub added: Vec<String>,
    /// It is a change under check, parts of which may be committed.
    pub(crate) is_under_check: bool,
}

impl Uncommitted {
    pub(crate) fn of(files: &[File], mut committed: BTreeMap<String, Entry>) -> Self {
        let (mut found, mut lines) = (Self::default(), Vec::new());
        for file in files {
            match committed.remove(&file.path) {
                Some(entry) if file.is_as_committed(&entry) => continue,
                Some(entry) if file.kind != Kind::Absent || file.is_deleted => {
                    _ = found.changed.insert(file.path.clone(), entry.id)
                }
                Some(_) => {}
                None => found.added.push(file.path.clone()),
            }
            found.removed.extend(file.is_deleted.then(|| file.path.clone()));
            lines.push(file.identity());
        }
        for (file, entry) in committed.into_iter().filter(|(file, _)| !file.contains(char::REPLACEMENT_CHARACTER)) {
            found.changed.insert(file.clone(), entry.id);
            found.removed.push(file.clone());
            lines.push(file);
        }
        found.removed.sort();
        Self { hash: (!lines.is_empty()).then(|| digest::revision(lines.join("\n"))), ..found }
    }

    /// How a sentence says when it was done.
    pub fn when(&self) -> &'static str {
        if self.is_under_check { "in this change" } else { "since the last commit" }
    }

    /// Whether it took away this file, or any in this folder.
    pub fn removes(&self, gone: &str) -> bool {
        self.removed.binary_search_by(|file| file.as_str().cmp(gone)).is_ok()
            || !path::range_under(&self.removed, gone, String::as_str).is_empty()
    }
}
