//! The records and task folders at a path that the user names.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use apex_files::Files;
use apex_model::limits::LARGEST_FILE;
use apex_model::{Gap, Reason, redact};

use super::committed::Tasks;
use super::found::{Clues, Folder, Found, LARGEST_RECORD, Place, is_task, unread};
use crate::record::object;
use crate::task::{APPROVAL, DELIVERY, Task};
use crate::verdict::{Verdict, verify};

/// A record's task folder is looked for below the same path, and then in the repository.
pub fn exported(paths: &[PathBuf], files: &Files) -> Found {
    let (mut found, mut committed, mut read) = (Found::default(), Tasks::new(files), HashMap::new());
    for top in paths {
        let base = if top.is_dir() && !is_task(&name_of(top)) { top } else { top.parent().unwrap_or(top) };
        let place = |file: &Path| {
            let name = file.strip_prefix(base).unwrap_or(file).to_string_lossy().replace('\\', "/");
            Place { name: redact::prose(&name), is_in_repository: false }
        };
        let entries = walkdir::WalkDir::new(top).sort_by_file_name().into_iter();
        // The agent-logs analyzer walks the same folders, and names what cannot be read.
        for entry in entries.filter_entry(|entry| entry.file_name() != ".git").flatten() {
            let file = entry.path();
            let is_json = entry.file_type().is_file() && file.extension().is_some_and(|ending| ending == "json");
            let Some(Ok(bytes)) = is_json.then(|| head(file, LARGEST_RECORD + 1)) else { continue };
            found.consider(place(file), &bytes, |clues| match locate(file, base, clues) {
                Some(folder) => {
                    let open = |folder: &PathBuf| {
                        let place = place(folder);
                        Ok(Some(Arc::new(Folder { task: read_task(folder, &place.name)?, place })))
                    };
                    read.entry(folder).or_insert_with_key(open).clone()
                }
                None => committed.locate("", clues),
            });
        }
    }
    found
}

/// Without `folder`, the task folder is looked for around the record, as far as the repository's root.
pub fn verify_file(record: &Path, folder: Option<&Path>) -> Result<Verdict, String> {
    let failed = |path: &Path, error: io::Error| format!("cannot read {}: {error}", path.display());
    let real = record.canonicalize().map_err(|error| failed(record, error))?;
    let bytes = head(&real, LARGEST_RECORD + 1).map_err(|error| failed(record, error))?;
    if bytes.len() as u64 > LARGEST_RECORD {
        return Err(format!("{} is larger than 1 MiB, the limit for a run record", record.display()));
    }
    let value = object(&bytes).unwrap_or_default();
    if ["boundary_check", "w_check", "decision"].iter().all(|key| value.get(key).is_some())
        && value.get("run_id").is_none()
    {
        return Err(format!(
            "{} is one of PlanGate's older arbiter records, not a RunEvidence record",
            record.display()
        ));
    }
    let folder = match folder {
        Some(named) => Some(named.read_dir().and_then(|_| named.canonicalize()).map_err(|error| failed(named, error))?),
        None => {
            let root = real.ancestors().find(|folder| folder.join(".git").exists());
            locate(&real, root.unwrap_or(Path::new("")), Clues::of(&value).as_ref())
        }
    };
    let task = folder.map(|folder| read_task(&folder, &name_of(&folder))).transpose().map_err(|gap| gap.detail)?;
    Ok(verify(&bytes, task.as_ref()))
}

/// The folder that `record` lies in, else the nearest that it names, below `top`.
fn locate(record: &Path, top: &Path, clues: Option<&Clues>) -> Option<PathBuf> {
    let above = || record.ancestors().skip(1).take_while(|folder| folder.starts_with(top));
    let around = above().filter(|folder| is_task(&name_of(folder))).map(Path::to_owned);
    let named = above().flat_map(|base| clues.into_iter().flat_map(Clues::places).map(|place| base.join(place)));
    around
        .chain(named)
        .find(|folder| is_real(folder) && [APPROVAL, DELIVERY].iter().any(|file| folder.join(file).exists()))
}

fn read_task(folder: &Path, shown: &str) -> Result<Task, Gap> {
    let [approval, delivery] = [APPROVAL, DELIVERY].map(|name| {
        let (file, failed) = (folder.join(name), |reason| Err(unread(&format!("{shown}/{name}"), reason)));
        if file.exists() && !is_real(&file) {
            return failed(Reason::OutsideLink);
        }
        match head(&file, LARGEST_FILE + 1) {
            Ok(bytes) if bytes.len() as u64 > LARGEST_FILE => failed(Reason::TooLarge),
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(_) => failed(Reason::Unreadable),
        }
    });
    Ok(Task::parse(&name_of(folder), approval?.as_deref(), delivery?.as_deref()))
}

/// Whether it is there, with no link on the way.
fn is_real(path: &Path) -> bool {
    path.canonicalize().is_ok_and(|real| real == path)
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn head(file: &Path, most: u64) -> io::Result<Vec<u8>> {
    // Opening a pipe or a device could wait for ever.
    if !file.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    File::open(file)?.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}
