//! Adds observed requests to an evaluation file. What the file holds already stays, byte for byte.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use apex_files::encoding;

use crate::cases::{self, Case};
use crate::terms::normalised;

pub struct Promotion {
    pub promoted: usize,
    pub skipped_existing: usize,
}

/// One case for each normalised query, from pairs of a query and the skill that was taken for it.
pub fn observed<'a>(taken: impl Iterator<Item = (&'a str, &'a str)>, scrub: fn(&str) -> String) -> Vec<Case> {
    let mut by_query: BTreeMap<String, (String, BTreeSet<String>)> = BTreeMap::new();
    for (query, skill) in taken {
        let query = scrub(query.trim());
        by_query.entry(normalised(&query)).or_insert_with(|| (query, BTreeSet::new())).1.insert(skill.to_owned());
    }
    by_query.remove("");
    let case = |(query, skills)| Case {
        query,
        split: Some("observed".to_owned()),
        relevant_skill_ids: Vec::from_iter(skills),
    };
    by_query.into_values().map(case).collect()
}

/// The file is replaced in one step and under a lock, so neither a kill nor a second promotion loses a case.
pub fn promote(target: &Path, mut new: Vec<Case>, scrub: fn(&str) -> String, is_dry_run: bool) -> Result<Promotion> {
    let target = target.canonicalize().or_else(|_| std::path::absolute(target))?;
    let folder = target.parent().context("it is not a file")?;
    let _lock = (!is_dry_run).then(|| lock(folder)).transpose()?;
    let old = if target.symlink_metadata().is_ok() { cases::bytes(&target)? } else { b"[]\n".to_vec() };
    let known: BTreeSet<String> = cases::parse(&old)?.iter().map(|case| normalised(&scrub(&case.query))).collect();
    let offered = new.len();
    new.retain(|case| !known.contains(&normalised(&scrub(&case.query))));
    if !new.is_empty() {
        let content = appended(&old, &new)?;
        ensure!(content.len() as u64 <= cases::LARGEST_FILE, "it would grow past 16 MiB");
        if !is_dry_run {
            replace(&target, folder, &content)?;
        }
    }
    Ok(Promotion { promoted: new.len(), skipped_existing: offered - new.len() })
}

/// The file itself cannot hold the lock, since it is replaced. Windows cannot lock a folder.
fn lock(folder: &Path) -> Result<File> {
    std::fs::create_dir_all(folder)?;
    let held = if cfg!(windows) { File::create(folder.join(".apex-promote.lock")) } else { File::open(folder) }?;
    held.lock()?;
    Ok(held)
}

/// `old` is a valid evaluation file.
fn appended(old: &[u8], new: &[Case]) -> Result<Vec<u8>> {
    let text = encoding::decode_verbatim(old);
    let encode = |text: &str| encoding::encode_like(old, text);
    ensure!(encode(&text) == old, "it is neither UTF-8 nor UTF-16, so its cases could not be kept as they are");
    let (kept, after) = text.rsplit_once(']').context("it is not a JSON array")?;
    let (kept, comma) = (kept.trim_end(), if kept.trim() == "[" { "" } else { "," });
    let added = serde_json::to_string_pretty(new)?.replace('\n', if text.contains("\r\n") { "\r\n" } else { "\n" });
    Ok(encode(&format!("{kept}{comma}{}{after}", &added[1..])))
}

fn replace(target: &Path, folder: &Path, content: &[u8]) -> Result<()> {
    let mut staged = tempfile::Builder::new().prefix(".apex-promote-").tempfile_in(folder)?;
    staged.write_all(content)?;
    if let Ok(existing) = target.metadata() {
        ensure!(!existing.permissions().readonly(), "it is read-only");
        staged.as_file().set_permissions(existing.permissions())?;
    }
    staged.as_file().sync_all()?;
    staged.persist(target)?;
    Ok(())
}
