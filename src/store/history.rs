//! The `history/` folder. A record's name starts with its time, so that a scan opens only those that it needs.

use std::path::{Path, PathBuf};

use anyhow::Result;
use apex_diagnose::Forget;
use apex_model::json::to_json;
use apex_model::regex;
use apex_model::scan::ScanIdentity;
use apex_model::time::{self, DAY};
use apex_model::trend::{Past, Record};
use jiff::Timestamp;

use super::json::read;
use super::layout::{HISTORY, files_in};

/// How many earlier scans the findings and their page show.
const LONGEST_TREND: usize = 59;
/// How far to look for them among the scans of other subfolders.
const MOST_OPENED: usize = 500;

pub struct Records {
    out: PathBuf,
    /// From the output folder, oldest first.
    files: Vec<String>,
    /// Why each file that was passed over could not be read. Such a file is never removed.
    pub problems: Vec<anyhow::Error>,
}

/// The start of the names of the records made at `time`.
fn prefix(time: Timestamp) -> String {
    format!("{HISTORY}/{}", time.strftime("%Y%m%dT%H%M%SZ"))
}

/// The time before which records are removed, unless all are kept.
pub fn cutoff(retention_days: u32, now: Timestamp) -> Option<Timestamp> {
    (retention_days > 0).then(|| time::instant(now.as_second() - i64::from(retention_days) * DAY))
}

impl Records {
    pub fn list(out: &Path) -> Self {
        let mut files = files_in(out, HISTORY);
        files.retain(|file| regex!(r"^[a-z]+/[0-9]{8}T[0-9]{6}Z-[0-9]{4}-[0-9a-f-]+\.json$").is_match(file));
        Self { out: out.to_owned(), files, problems: Vec::new() }
    }

    fn open(&mut self, files: impl IntoIterator<Item = String>) -> impl Iterator<Item = (String, Record)> {
        files.into_iter().filter_map(|file| {
            let record = read(&self.out.join(&file)).map_err(|problem| self.problems.push(problem)).ok()?;
            Some((file, record))
        })
    }

    /// Oldest first.
    pub fn all(&mut self) -> Vec<(String, Record)> {
        self.open(self.files.clone()).collect()
    }

    /// Names the record of `scan`, after the others of that second. It also gives the files that this replaces.
    pub fn make_room(&mut self, scan: &ScanIdentity) -> (String, Vec<String>) {
        let (start, end) = (prefix(scan.generated_at), format!("-{}.json", scan.scan_id));
        let replaced = self.files.extract_if(.., |file| file.ends_with(&end)).collect();
        let last = self.files.iter().rev().find_map(|file| file.strip_prefix(&start)?.get(1..5)?.parse::<u32>().ok());
        (format!("{start}-{:04}{end}", last.map_or(0, |last| (last + 1).min(9999))), replaced)
    }

    /// The scans of `folder` before the record named `file`, without those that are about to be `removed`. The last
    /// one is taken out of `removed`: however long ago it was, there is no trend without it.
    pub fn past(&mut self, file: &str, folder: &str, removed: &mut Vec<String>) -> Past {
        let earlier: Vec<String> =
            self.files.iter().rev().filter(|other| other.as_str() < file).take(MOST_OPENED).cloned().collect();
        let mut past = Past::default();
        for (file, record) in self.open(earlier).filter(|(_, record)| record.point.folder == folder).take(LONGEST_TREND)
        {
            if past.previous.is_none() {
                removed.retain(|other| *other != file);
                past.previous = Some(record.baseline);
            }
            past.points.extend((!removed.contains(&file)).then_some(record.point));
        }
        past.points.reverse();
        past
    }

    /// The records from before `cutoff`, other than the newest one. `coming` names a record that is about to be added.
    pub fn older_than(&mut self, cutoff: Timestamp, coming: Option<&String>) -> Vec<(String, Record)> {
        let (limit, newest) = (prefix(cutoff), self.files.last().max(coming).cloned());
        let old: Vec<String> =
            self.files.iter().filter(|file| **file < limit && Some(*file) != newest.as_ref()).cloned().collect();
        self.open(old).collect()
    }

    /// The new content of each record that holds something to forget.
    pub fn rewritten(&mut self, forget: &Forget) -> Result<Vec<(String, String)>> {
        let mut changed = Vec::new();
        for (file, mut record) in self.all() {
            let before = to_json(&record)?;
            forget.in_point(&mut record.point);
            forget.in_baseline(&mut record.baseline);
            let after = to_json(&record)?;
            if after != before {
                changed.push((file, after));
            }
        }
        Ok(changed)
    }

    pub fn count(&self) -> usize {
        self.files.len()
    }
}
