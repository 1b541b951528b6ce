//! The records and task folders in the repository.

use std::collections::HashMap;
use std::sync::Arc;

use apex_files::{Files, Kind, Target};
use apex_model::{Gap, Reason, path, regex};

use super::found::{Clues, Folder, Found, LARGEST_RECORD, Place, is_task, unread};
use crate::task::{APPROVAL, DELIVERY, Task};

/// A record can be written anywhere. Only where there are task folders is that worth opening every JSON file for.
pub fn committed(files: &Files) -> Found {
    let mut approvals = files.own_named(path::name(APPROVAL));
    let has_tasks = approvals.any(|file| is_task(path::name(path::parent(path::parent(file)))));
    let is_likely = |file: &str| regex!(r"(?i-u)run[-_.]?evidence|(^|/)TASK-[0-9]{4}").is_match(file);
    let (mut found, mut tasks) = (Found::default(), Tasks::new(files));
    for file in files.under(files.scanned_folder()) {
        let is_json = file.kind == Kind::Regular && file.role.is_own() && file.path.ends_with(".json");
        if !is_json || !has_tasks && !is_likely(&file.path) {
            continue;
        }
        match files.head(&file.path, LARGEST_RECORD + 1) {
            Ok(bytes) => {
                let place = Place { name: file.path.clone(), is_in_repository: true };
                found.consider(place, &bytes, |clues| tasks.locate(&file.path, clues));
            }
            Err(reason) => found.gaps.extend((has_tasks && is_likely(&file.path)).then(|| unread(&file.path, reason))),
        }
    }
    found
}

/// Reads each task folder once.
pub struct Tasks<'a> {
    files: &'a Files,
    read: HashMap<String, Result<Option<Arc<Folder>>, Gap>>,
}

impl<'a> Tasks<'a> {
    pub fn new(files: &'a Files) -> Self {
        Self { files, read: HashMap::new() }
    }

    /// The folder that `record` lies in, else the nearest that it names.
    pub(super) fn locate(&mut self, record: &str, clues: Option<&Clues>) -> Result<Option<Arc<Folder>>, Gap> {
        let files = self.files;
        let around = path::ancestors(record).filter(|folder| is_task(path::name(folder))).map(str::to_owned);
        let named = path::upwards(path::parent(record))
            .flat_map(|base| clues.into_iter().flat_map(Clues::places).map(move |place| path::child(base, &place)));
        let is_task_folder = |folder: &String| {
            [APPROVAL, DELIVERY]
                .iter()
                .any(|file| files.role(&path::child(folder, file)).is_some_and(|role| role.is_own()))
        };
        let Some(folder) = around.chain(named).find(is_task_folder) else { return Ok(None) };
        self.read.entry(folder).or_insert_with_key(|folder| read(files, folder)).clone()
    }
}

fn read(files: &Files, folder: &str) -> Result<Option<Arc<Folder>>, Gap> {
    let both = [APPROVAL, DELIVERY].map(|file| path::child(folder, file));
    // What git ignores is not in a checkout, and its absence proves nothing.
    if both.iter().any(|file| files.get(file).is_none() && files.is_ignored(file)) {
        return Ok(None);
    }
    let [approval, delivery] = both.map(|file| match files.resolve(&file) {
        Target::File(real) => files.bytes(&real).map(Some).map_err(|reason| unread(&file, reason)),
        Target::Unknown => Err(unread(&file, Reason::OutsideLink)),
        Target::Missing | Target::Folder(_) => Ok(None),
    });
    let task = Task::parse(path::name(folder), approval?.as_deref(), delivery?.as_deref());
    Ok(Some(Arc::new(Folder { task, place: Place { name: folder.to_owned(), is_in_repository: true } })))
}
