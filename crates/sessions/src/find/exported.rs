//! Logs under a path that the user names. Every session there counts as this repository's.

use std::path::{Path, PathBuf};

use apex_model::regex;

use super::found::Found;

pub fn exported(paths: &[PathBuf]) -> Found {
    let mut found = Found::default();
    for top in paths {
        found.add_below(top, false, |file| file == top || !is_companion(file, top));
        let name = top.file_name().unwrap_or(top.as_os_str()).to_string_lossy();
        found.tried.push(format!("`{}`, given as the logs", apex_model::quote::without_identity(&name)));
    }
    found
}

/// Files that harnesses keep beside their logs. Any other file is tried, and named if it is no log.
fn is_companion(file: &Path, top: &Path) -> bool {
    let beside = regex!(
        r"(?:^|/)(?:tool-results/.*|memory/.*\.md|[^/]*\.meta\.json|[^/]*-(?:wal|shm)|sessions-index\.json|workspace\.yaml|metadata\.json|prompt\.txt|context\.md|content_hash\.txt|migration|\.project_root|\.DS_Store)$"
    );
    // OpenCode's messages and parts are read with their session.
    let is_piece = |folder: &Path| {
        (folder.ends_with("message") || folder.ends_with("part")) && folder.with_file_name("session").is_dir()
    };
    let below = file.strip_prefix(top).unwrap_or(file);
    beside.is_match(&below.to_string_lossy().replace('\\', "/")) || file.ancestors().skip(1).take(2).any(is_piece)
}
