//! The files of the output folder.

use std::fs;
use std::path::Path;

use apex_model::path;

pub const DEFAULT_OUT: &str = ".apex";

pub const FINDINGS: &str = "findings.json";

pub const PAGE: &str = "report.html";

pub const SCAN: &str = "scan.json";

pub const SNAPSHOT: &str = "snapshot.json";

pub const HISTORY: &str = "history";

pub const REPORTS: &str = "reports";

pub const EXTERNAL_REPORTS: &str = "reports/external";

/// Like [`json_files`], and none if the way to `folder` is a link.
pub fn files_in(out: &Path, folder: &str) -> Vec<String> {
    let is_linked = path::upwards(folder).any(|part| !part.is_empty() && out.join(part).is_symlink());
    if is_linked { Vec::new() } else { json_files(out, folder) }
}

/// The JSON files at any depth below `folder`, from `out`, sorted. Links are not followed.
pub fn json_files(out: &Path, folder: &str) -> Vec<String> {
    let mut files = Vec::new();
    for entry in fs::read_dir(out.join(folder)).into_iter().flatten().flatten() {
        let name = format!("{folder}/{}", entry.file_name().to_string_lossy());
        match entry.file_type() {
            Ok(kind) if kind.is_dir() => files.extend(json_files(out, &name)),
            _ if name.ends_with(".json") => files.push(name),
            _ => {}
        }
    }
    files.sort();
    files
}
