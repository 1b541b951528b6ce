//! External analyzers: programs of the user's that get the snapshot and return a report. See `docs/reference/external.md`.

mod export;
mod process;
pub mod reply;
#[cfg(unix)]
mod signals;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use apex_files::programs;
use apex_model::scan::EXTERNAL;
use apex_model::{Analysis, Availability, Gap, Reason, Source, digest};
use apex_workspace::Scan;

use crate::settings::{External, places};
use crate::snapshot::NONE;

pub use export::Checkout;

const DEFAULT_TIMEOUT_SECONDS: u64 = 60;
/// A larger file in a command, such as an interpreter, is known by its size.
const LARGEST_HASHED: u64 = 16 << 20;

/// An external analyzer whose program has been looked for.
pub struct Program<'a> {
    pub settings: &'a External,
    /// Absolute, as are the arguments that name files.
    pub path: Availability<PathBuf>,
    arguments: Vec<OsString>,
}

pub struct Outcome {
    pub report: Availability<(Source, Analysis)>,
    /// The end of what it wrote to stderr. It is for the terminal only.
    pub stderr_tail: String,
}

impl<'a> Program<'a> {
    pub fn find(settings: &'a External, repository_root: &Path) -> Self {
        let as_file = |word: &String| {
            let file = std::path::absolute(places::from(&settings.folder, Path::new(word))).ok();
            file.filter(|file| file.is_file())
        };
        let program = settings.command.first().cloned().unwrap_or_default();
        let is_bare_name = Path::new(&program).components().count() == 1;
        let path = if is_bare_name { programs::on_path(&program, repository_root) } else { as_file(&program) };
        let advice =
            if is_bare_name { "is not on `PATH`; to run a file, write `./` before it" } else { "does not exist" };
        let argument = |word: &String| as_file(word).map_or_else(|| word.into(), PathBuf::into_os_string);
        Self {
            settings,
            path: path.ok_or_else(|| Gap::new(Reason::NotFound, format!("its program {advice}"))),
            arguments: settings.command.iter().skip(1).map(argument).collect(),
        }
    }

    pub fn name(&self) -> String {
        format!("{EXTERNAL}{}", self.settings.name)
    }

    /// The source under which its failure is listed.
    pub fn source(&self) -> Source {
        self.settings.source.unwrap_or_default()
    }

    /// Files count by their content, so that the hash is the same wherever they lie.
    pub fn hash(&self) -> String {
        let Ok(path) = &self.path else { return NONE.to_owned() };
        let describe = |word: &Path| match word.metadata().ok().filter(|found| word.is_absolute() && found.is_file()) {
            Some(file) if file.len() > LARGEST_HASHED => file.len().to_string(),
            Some(_) => digest::sha256_hex(std::fs::read(word).unwrap_or_default()),
            None => format!("{word:?}"),
        };
        let words = std::iter::once(path.as_path()).chain(self.arguments.iter().map(Path::new));
        digest::revision(words.map(describe).collect::<Vec<_>>().join("\n"))
    }

    pub fn run(&self, scan: &Scan, checkout: &Availability<Checkout>, snapshot: &str) -> Outcome {
        let mut stderr_tail = String::new();
        let mut run = || {
            let mut command = Command::new(self.path.as_ref().map_err(Gap::clone)?);
            command.args(&self.arguments).env("APEX_SCAN_ROOT", checkout.as_ref().map_err(Gap::clone)?.path());
            command.env("APEX_SCAN_FOLDER", &scan.workspace.location.folder).env("APEX_SCAN_NOW", scan.now.to_string());
            command.env("APEX_SCAN_OFFLINE", scan.offline.to_string());
            let seconds = self.settings.timeout_seconds.map_or(DEFAULT_TIMEOUT_SECONDS, u64::from);
            let printed = process::run(command, snapshot, Duration::from_secs(seconds), &mut stderr_tail)?;
            reply::read(printed, self.settings, &scan.workspace.files, scan.workspace.location.git.as_ref().ok())
        };
        Outcome { report: run(), stderr_tail }
    }
}
