//! Replaces a folder's results so that a kill at any moment leaves every file whole.
//!
//! All files are written under `.staging` first. Renaming that to `.ready` commits them, and whoever opens the
//! folder next finishes moving them into place.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use rayon::prelude::*;

use super::foreign::refuse_foreign;
use super::json::refuse_if_newer;
use super::layout::{DEFAULT_OUT, FINDINGS, HISTORY, PAGE, REPORTS, SCAN, SNAPSHOT, files_in};

const STAGING: &str = ".staging";
const READY: &str = ".ready";
const LOCK: &str = ".lock";

/// An output folder, locked against other scans for as long as this lives.
pub struct Folder {
    path: PathBuf,
    _lock: File,
}

/// New results, which change nothing in the folder until they are published.
pub struct Staging<'a> {
    folder: &'a Folder,
    path: PathBuf,
}

impl Folder {
    /// `is_default` says that the repository, not the user, decides what is at `path`.
    pub fn open(path: &Path, is_default: bool, on_wait: impl FnOnce()) -> Result<Self> {
        let failed = || format!("cannot write to {}; choose another folder with --out", path.display());
        let inside = [LOCK, STAGING, READY, REPORTS, HISTORY].map(|name| path.join(name));
        if let Some(link) =
            inside.iter().map(PathBuf::as_path).chain(is_default.then_some(path)).find(|part| part.is_symlink())
        {
            bail!(
                "{} is a symlink, which apex does not follow; remove it, or choose another folder with --out",
                link.display()
            );
        }
        let is_new = !path.exists();
        fs::create_dir_all(path).with_context(failed)?;
        let lock = File::options().create(true).append(true).open(path.join(LOCK)).with_context(failed)?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            on_wait();
            lock.lock().with_context(failed)?;
        }
        let ignore = path.join(".gitignore");
        if (is_default || is_new) && ignore.symlink_metadata().is_err() {
            fs::write(ignore, "*\n").with_context(failed)?;
        }
        let folder = Self { path: path.to_owned(), _lock: lock };
        folder.move_into_place().with_context(failed)?;
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes `files` and deletes `outdated`, both named from the folder.
    pub fn publish(&self, files: &[(String, String)], outdated: &[String]) -> Result<()> {
        let staging = self.staging()?;
        staging.add(files, outdated)?;
        staging.publish()
    }

    pub fn staging(&self) -> Result<Staging<'_>> {
        let path = self.path.join(STAGING);
        remove_folder(&path).and_then(|()| fs::create_dir(&path)).with_context(|| self.failure())?;
        Ok(Staging { folder: self, path })
    }

    fn failure(&self) -> String {
        format!("cannot write to {}", self.path.display())
    }

    fn move_into_place(&self) -> std::io::Result<()> {
        let ready = self.path.join(READY);
        let mut names = [files_in(&ready, REPORTS), files_in(&ready, HISTORY)].concat();
        // The findings go last: whoever sees them finds their reports in place.
        names.extend([SNAPSHOT, SCAN, PAGE, FINDINGS].map(str::to_owned));
        for name in names {
            let (from, to) = (ready.join(&name), self.path.join(&name));
            let Ok(staged) = from.symlink_metadata() else { continue };
            if to.ancestors().skip(1).take_while(|folder| *folder != self.path).any(Path::is_symlink) {
                return Err(std::io::Error::other(format!("the folder of {name} is a symlink")));
            }
            if staged.len() > 0 {
                fs::create_dir_all(to.parent().unwrap_or(&self.path))?;
                fs::rename(from, to)?;
            } else if to.symlink_metadata().is_ok() {
                fs::remove_file(to)?;
            }
        }
        remove_folder(&ready)
    }
}

impl Staging<'_> {
    /// Stages `files`, and the deletion of `outdated`. Calls that run side by side must name different files.
    pub fn add(&self, files: &[(String, String)], outdated: &[String]) -> Result<()> {
        // An empty staged file stands for one that is to go.
        let mut staged: BTreeMap<&str, &str> = outdated.iter().map(|name| (name.as_str(), "")).collect();
        // The last content for a name stands, so no two threads write one file.
        staged.extend(files.iter().map(|(name, content)| (name.as_str(), content.as_str())));
        let out = &self.folder.path;
        let mut of_team = files.iter().filter(|(name, _)| name.starts_with(super::team::ORIGINALS));
        of_team.try_for_each(|(name, _)| refuse_if_newer(&out.join(name), apex_model::REPORT_VERSION))?;
        // All that is in a default folder is apex's own, however damaged.
        if !out.ends_with(DEFAULT_OUT) {
            staged.keys().try_for_each(|name| refuse_foreign(&out.join(name)))?;
        }
        let write = |(name, content): &(&str, &str)| {
            let file = self.path.join(name);
            fs::create_dir_all(file.parent().unwrap_or(&self.path))?;
            let mut file = File::create(file)?;
            file.write_all(content.as_bytes())?;
            file.sync_data()
        };
        Vec::from_iter(staged).par_iter().with_max_len(1).try_for_each(write).with_context(|| self.folder.failure())
    }

    pub fn publish(self) -> Result<()> {
        let committed = fs::rename(&self.path, self.folder.path.join(READY));
        committed.and_then(|()| self.folder.move_into_place()).with_context(|| self.folder.failure())
    }
}

impl Drop for Staging<'_> {
    fn drop(&mut self) {
        _ = remove_folder(&self.path);
    }
}

fn remove_folder(folder: &Path) -> std::io::Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        result => result,
    }
}
