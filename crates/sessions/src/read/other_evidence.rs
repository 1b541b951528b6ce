//! Files that lie among logs and are another analyzer's to read: PlanGate's, and Skillmux's.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use apex_files::encoding;
use apex_model::regex;

use super::sqlite;

/// Enough of a file's start to hold the fields that mark a run record.
const HEAD: u64 = 64 << 10;

/// Asked only of a file that turned out to be no log, so a session inside a task folder is still read.
pub fn is_other_evidence(file: &Path, name: &str) -> bool {
    let mut head = Vec::new();
    let _ = File::open(file).and_then(|file| file.take(HEAD).read_to_end(&mut head));
    if head.starts_with(sqlite::MAGIC) {
        return sqlite::open(file).and_then(|database| sqlite::has_table(&database, "audit")).unwrap_or(false);
    }
    let is_task = |folder: &Path| regex!(r"[/\\]TASK-[0-9]{4}$").is_match(&folder.to_string_lossy());
    file.ancestors().take(name.split('/').count() + 1).any(is_task)
        || file.ends_with("audit.sqlite3")
        || regex!(r#""(c3_prime_decision_ref|boundary_check)"\s*:"#).is_match(&encoding::decode(&head))
}
