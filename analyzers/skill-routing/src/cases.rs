//! An evaluation file: a JSON array of queries, each with the skills that should answer it.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

pub const LARGEST_FILE: u64 = 16 << 20;

#[derive(Debug, Serialize, Deserialize)]
#[serde(expecting = "a case: an object with `query` and `relevant_skill_ids`")]
pub struct Case {
    pub query: String,
    pub split: Option<String>,
    /// Empty for a case that nobody has judged.
    pub relevant_skill_ids: Vec<String>,
}

pub fn read(file: &Path) -> Result<Vec<Case>> {
    bytes(file).and_then(|bytes| parse(&bytes)).with_context(|| format!("cannot use the cases in {}", file.display()))
}

pub(crate) fn bytes(file: &Path) -> Result<Vec<u8>> {
    ensure!(file.metadata()?.is_file(), "it is not a regular file");
    let mut bytes = Vec::new();
    std::fs::File::open(file)?.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= LARGEST_FILE, "it is larger than 16 MiB");
    Ok(bytes)
}

pub fn parse(bytes: &[u8]) -> Result<Vec<Case>> {
    let text = apex_files::encoding::decode(bytes);
    ensure!(!text.trim().is_empty(), "it is empty; a file with no cases holds `[]`");
    ensure!(text.trim_start().starts_with('['), "it is not a JSON array of `{{query, split, relevant_skill_ids}}`");
    let cases: Vec<Case> = serde_json::from_str(&text)?;
    for (number, case) in (1..).zip(&cases) {
        ensure!(!case.query.trim().is_empty(), "case {number} has an empty `query`");
        ensure!(case.relevant_skill_ids.iter().all(|id| !id.trim().is_empty()), "case {number} has an empty skill id");
    }
    Ok(cases)
}
