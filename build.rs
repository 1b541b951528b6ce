//! Hashes apex's own sources. Two builds can share a version number, and snapshots and caches must tell them apart.

use std::path::{Path, PathBuf};
use std::{fs, io};

use sha2::{Digest, Sha256};

fn main() -> io::Result<()> {
    let mut hashes = Vec::new();
    for folder in entries(Path::new("analyzers"))?.iter().filter(|folder| folder.is_dir()) {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        hashes.push(format!("{name}={}", hash(&[folder.join("src")])?));
    }
    let shared =
        entries(Path::new("crates"))?.into_iter().flat_map(|folder| [folder.join("src"), folder.join("queries")]);
    hashes.push(format!("crates={}", hash(&Vec::from_iter(shared))?));
    hashes.push(format!("apex={}", hash(&["src", "templates", "Cargo.lock"].map(PathBuf::from))?));
    println!("cargo::rustc-env=APEX_SOURCE_HASHES={}", hashes.join(","));
    Ok(())
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    Ok(entries)
}

fn hash(tops: &[PathBuf]) -> io::Result<String> {
    let mut pending: Vec<PathBuf> = tops.iter().filter(|top| top.exists()).cloned().collect();
    pending.iter().for_each(|top| println!("cargo::rerun-if-changed={}", top.display()));
    let mut hasher = Sha256::new();
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(entries(&path)?);
        } else {
            // A checkout on Windows may have other line endings.
            hasher.update(fs::read(path)?.into_iter().filter(|byte| *byte != b'\r').collect::<Vec<u8>>());
        }
    }
    Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}
