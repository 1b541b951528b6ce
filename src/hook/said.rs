//! What a session has been told: one empty file for each thing, so that hooks that run side by side agree.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use apex_model::{digest, time};

use crate::settings::places;

/// A session that is taken up again after this long hears things anew.
const LONGEST_KEPT: Duration = Duration::from_secs(30 * time::DAY as u64);

pub struct Said<'a> {
    folder: Option<PathBuf>,
    session: &'a str,
}

impl<'a> Said<'a> {
    pub fn open(cache: Option<PathBuf>, root: &Path, session: &'a str) -> Self {
        Self { folder: places::of_checkout(cache, "hooks", root), session }
    }

    /// Notes `thing` as said. Where nothing can be noted it is always new, and the agent's own flag ends a loop.
    pub fn is_first(&self, thing: impl std::fmt::Debug) -> bool {
        let Some(folder) = &self.folder else { return true };
        let is_old =
            |entry: &fs::DirEntry| Some(entry.metadata().ok()?.modified().ok()?.elapsed().ok()? > LONGEST_KEPT);
        for entry in fs::read_dir(folder).into_iter().flatten().flatten().filter(|entry| is_old(entry) == Some(true)) {
            _ = fs::remove_file(entry.path());
        }
        let file = folder.join(digest::sha256_hex(format!("{:?}", (self.session, thing))));
        let noted = fs::create_dir_all(folder).map(|()| File::create_new(file));
        !matches!(noted, Ok(Err(error)) if error.kind() == ErrorKind::AlreadyExists)
    }
}
