//! Reads and writes the stored formats, each of which carries its version.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use apex_files::encoding;
use apex_model::{Findings, REPORT_VERSION, Report, SCHEMA_VERSION, ScanRecord};
use serde::Deserialize;
use serde::de::DeserializeOwned;

/// The findings of a very large repository take a few megabytes.
const LARGEST_STORED: u64 = 128 << 20;

/// The file was written by a later apex. It must be neither misread nor replaced.
#[derive(Debug)]
pub struct TooNew {
    file: PathBuf,
    version: u64,
    newest: u32,
}

impl std::fmt::Display for TooNew {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (file, version, newest) = (self.file.display(), self.version, self.newest);
        write!(formatter, "{file} has format version {version}, and this apex reads up to {newest}; upgrade apex")
    }
}

impl std::error::Error for TooNew {}

/// A stored format. Each later version only adds fields, so one type reads them all.
pub trait Format: DeserializeOwned {
    const NEWEST: u32 = SCHEMA_VERSION;
}

impl Format for Findings {}

impl Format for apex_model::trend::Record {}

impl Format for Report {
    const NEWEST: u32 = REPORT_VERSION;
}

impl Format for ScanRecord {
    const NEWEST: u32 = REPORT_VERSION;
}

#[derive(Deserialize)]
struct Versioned {
    schema_version: Option<u64>,
    /// The snapshot's shape is closed, so its version is here.
    workflow: Option<Workflow>,
}

#[derive(Deserialize)]
struct Workflow {
    version: String,
}

pub fn read<T: Format>(file: &Path) -> Result<T> {
    parse(&content(file)?, file)
}

pub fn parse<T: Format>(content: &str, file: &Path) -> Result<T> {
    check_version(content, file, T::NEWEST)?;
    serde_json::from_str(content).with_context(|| not_ours(file))
}

/// A file that is missing or damaged may be replaced.
pub fn refuse_if_newer(file: &Path, newest: u32) -> Result<()> {
    if opening_version(file).is_some_and(|version| version <= newest) {
        return Ok(());
    }
    let error = content(file).and_then(|content| check_version(&content, file, newest)).err();
    error.filter(anyhow::Error::is::<TooNew>).map_or(Ok(()), Err)
}

/// apex writes the version first, which spares reading the rest.
fn opening_version(file: &Path) -> Option<u32> {
    let mut opening = [0; 32];
    file.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
    fs::File::open(file).ok()?.read_exact(&mut opening).ok()?;
    str::from_utf8(&opening).ok()?.strip_prefix("{\n  \"schema_version\": ")?.split_once(',')?.0.parse().ok()
}

fn content(file: &Path) -> Result<String> {
    let shown = file.display();
    match file.symlink_metadata() {
        Ok(found) if !found.is_file() => bail!("{shown} is not a plain file"),
        Ok(found) if found.len() > LARGEST_STORED => {
            bail!("{shown} is larger than {} MiB, the limit", LARGEST_STORED >> 20)
        }
        _ => Ok(encoding::decode(&fs::read(file).with_context(|| format!("cannot read {shown}"))?)),
    }
}

fn check_version(content: &str, file: &Path, newest: u32) -> Result<()> {
    let Versioned { schema_version, workflow } = serde_json::from_str(content).with_context(|| not_ours(file))?;
    let version = schema_version.or_else(|| workflow?.version.parse().ok());
    match version.context("it has no `schema_version`").with_context(|| not_ours(file))? {
        version if version > u64::from(newest) => Err(TooNew { file: file.to_owned(), version, newest }.into()),
        _ => Ok(()),
    }
}

fn not_ours(file: &Path) -> String {
    format!("{} is not a file that apex wrote", file.display())
}
