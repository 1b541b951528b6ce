//! The logs that were found, and where each one is stored.

use std::path::{Path, PathBuf};

use apex_files::git::{Git, ObjectId};
use apex_model::{Reason, Skipped};

pub struct Log {
    /// As reports show it: nothing in it says where this machine keeps things.
    pub name: String,
    pub store: Store,
    /// When it was last written, for events that have no time of their own.
    pub time: i64,
    /// Whether its sessions count only if their recorded folder is in this repository.
    pub needs_proof: bool,
}

pub enum Store {
    File(PathBuf),
    /// Some conversations of the Cursor editor's database, each with its workspace.
    CursorConversations(PathBuf, Vec<(String, String)>),
    Checkpoint(Box<Git>, Vec<ObjectId>),
}

#[derive(Default)]
pub struct Found {
    pub logs: Vec<Log>,
    pub skipped: Vec<Skipped>,
    /// Where it was looked for, to tell a user who has no logs.
    pub tried: Vec<String>,
}

pub fn checkpoints(git: &Git) -> Found {
    let checkpoints = git.checkpoints();
    let logs = checkpoints.transcripts.into_iter().map(|transcript| Log {
        name: transcript.name,
        store: Store::Checkpoint(Box::new(git.clone()), transcript.chunks),
        time: transcript.time,
        needs_proof: false,
    });
    Found {
        logs: logs.collect(),
        skipped: checkpoints
            .unreadable
            .into_iter()
            .map(|path| Skipped { path, reason: Reason::MissingObjects })
            .collect(),
        tried: vec!["the checkpoints that the tool Entire keeps in git".to_owned()],
    }
}

impl Log {
    pub(super) fn file(file: &Path, name: String, needs_proof: bool) -> Self {
        let written = file.metadata().and_then(|found| found.modified()).ok();
        let time = written.and_then(|time| jiff::Timestamp::try_from(time).ok()).map_or(0, |time| time.as_second());
        Self { name, store: Store::File(file.to_owned()), time, needs_proof }
    }
}

impl Found {
    /// Adds the files at or below `top` that are `wanted`, named from there. Links below it are not followed.
    pub(super) fn add_below(&mut self, top: &Path, needs_proof: bool, wanted: impl Fn(&Path) -> bool) {
        let name = |file: &Path| {
            let below = file.strip_prefix(top).ok().filter(|rest| !rest.as_os_str().is_empty());
            let shown = below.map_or(file.file_name().unwrap_or_default(), Path::as_os_str);
            apex_model::quote::without_identity(&shown.to_string_lossy().replace('\\', "/"))
        };
        let entries = walkdir::WalkDir::new(top).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(|entry| entry.file_name() != ".git") {
            let mut skip = |file: &Path, reason| self.skipped.push(Skipped { path: name(file), reason });
            match entry {
                Ok(entry) if entry.path().is_dir() && (entry.depth() == 0 || !entry.path_is_symlink()) => {}
                Ok(entry) if !wanted(entry.path()) => {}
                Ok(entry) if entry.path_is_symlink() && entry.depth() > 0 => skip(entry.path(), Reason::OutsideLink),
                // Opening a pipe or a device could wait for ever.
                Ok(entry) if !entry.path().is_file() => skip(entry.path(), Reason::Unreadable),
                Ok(entry) => self.logs.push(Log::file(entry.path(), name(entry.path()), needs_proof)),
                Err(error) if error.depth() == 0 && !top.exists() => {}
                Err(error) => skip(error.path().unwrap_or(top), Reason::Unreadable),
            }
        }
    }
}
