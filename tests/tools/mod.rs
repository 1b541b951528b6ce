//! For tests that need programs which a fresh machine may lack.

use std::io::Write;
use std::path::PathBuf;

pub fn find(program: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?).map(|folder| folder.join(program)).find(|found| found.is_file())
}

/// Says that a test was skipped, or fails where `NO_SKIPS` is set, as it is in CI.
pub fn skip(notice: &str) {
    assert!(std::env::var_os("NO_SKIPS").is_none(), "cannot run {notice}");
    // The test harness hides `eprintln!`, and a skip must be seen.
    std::io::stderr().write_all(format!("SKIPPED {notice}\n").as_bytes()).unwrap();
}
