//! The records that were found, and what tells a record from other files.

use std::sync::Arc;

use apex_files::encoding;
use apex_model::{Evidence, EvidenceType, Gap, Reason, digest, path, regex, words};
use serde_json::Value;

use crate::record::object;
use crate::task::{APPROVAL, DELIVERY, Task};
use crate::verdict::{Verdict, verify};

/// A record takes a few kilobytes.
pub const LARGEST_RECORD: u64 = 1 << 20;
/// Enough of a file that is too large to tell whether it would be a record.
pub const HEAD: usize = 4096;
/// Records and their task folders are held in memory. This is room for tens of thousands of runs.
pub const MOST_BYTES: usize = 128 << 20;
/// Where PlanGate keeps tasks.
pub const USUAL_PLACE: &str = "docs/working";
/// No other format has the first of these, or most of them.
pub const SIGNS: [&str; 6] =
    ["c3_prime_decision_ref", "harness_version", "terminal_state", "final_head_sha", "repair_rounds", "plan_hash"];

/// A file or folder, as a report names it.
#[derive(Clone, Debug)]
pub struct Place {
    pub name: String,
    pub is_in_repository: bool,
}

impl Place {
    pub fn cite(&self, line: Option<usize>, detail: impl Into<String>) -> Evidence {
        let kind = if self.is_in_repository { EvidenceType::FileReference } else { EvidenceType::AgentConversation };
        Evidence::new(kind, line.map_or_else(|| self.name.clone(), |line| format!("{}:{line}", self.name)), detail)
    }
}

pub struct Folder {
    pub task: Task,
    pub place: Place,
}

impl Folder {
    pub fn delivery(&self) -> Place {
        Place { name: path::child(&self.place.name, DELIVERY), ..self.place }
    }
}

pub struct Run {
    pub place: Place,
    pub verdict: Verdict,
    pub folder: Option<Arc<Folder>>,
    /// Of the record alone.
    pub revision: String,
}

#[derive(Default)]
pub struct Found {
    pub runs: Vec<Run>,
    pub gaps: Vec<Gap>,
    pub bytes: usize,
}

/// What a record says about where its task folder is.
pub struct Clues {
    pub task_id: String,
    /// From the repository's root.
    pub folder: Option<String>,
}

impl Clues {
    pub fn of(record: &Value) -> Option<Self> {
        let cited = record["c3_prime_decision_ref"]["path"].as_str().and_then(|cited| cited.strip_suffix(APPROVAL));
        let folder = cited.and_then(|folder| path::join("", folder)).filter(|folder| is_task(path::name(folder)));
        let task_id = record["task_id"].as_str().filter(|id| is_task(id)).or(folder.as_deref().map(path::name))?;
        Some(Self { task_id: task_id.to_owned(), folder })
    }

    /// Where it may be, from one of the folders above the record.
    pub fn places(&self) -> impl Iterator<Item = String> {
        self.folder.clone().into_iter().chain([self.task_id.clone(), path::child(USUAL_PLACE, &self.task_id)])
    }
}

pub fn is_task(name: &str) -> bool {
    regex!(r"^TASK-[0-9]{4}$").is_match(name)
}

/// A record that is cut off or lacks fields is still one, or it could never be reported as invalid.
pub fn is_record(bytes: &[u8]) -> bool {
    let text = encoding::decode(bytes);
    if !SIGNS.iter().any(|sign| text.contains(sign)) {
        return false;
    }
    let signs = match serde_json::from_str::<Value>(&text) {
        Ok(value) => SIGNS.map(|sign| value.get(sign).is_some()),
        Err(_) if text.contains("\"$schema\"") || !text.trim_start().starts_with(['{', '<']) => return false,
        Err(_) => SIGNS.map(|sign| text.contains(&format!("\"{sign}\""))),
    };
    signs[0] || signs.iter().filter(|is_there| **is_there).count() >= SIGNS.len() - 1
}

impl Found {
    /// `bytes` may be one byte longer than the largest record. `locate` fails with the name of a file that it cannot read.
    pub fn consider(
        &mut self,
        place: Place,
        bytes: &[u8],
        locate: impl FnOnce(Option<&Clues>) -> Result<Option<Arc<Folder>>, Gap>,
    ) {
        if bytes.len() as u64 > LARGEST_RECORD {
            let detail = format!("the run record {} is larger than 1 MiB", words::code(&place.name));
            return self.gaps.extend(is_record(&bytes[..HEAD]).then(|| Gap::new(Reason::TooLarge, detail)));
        }
        if !is_record(bytes) {
            return;
        }
        if self.bytes > MOST_BYTES {
            let detail =
                format!("run evidence is read up to 128 MiB, which {} filled", words::count(self.runs.len(), "record"));
            return self.note(Gap::new(Reason::TooLarge, detail));
        }
        let clues = object(bytes).ok().as_ref().and_then(Clues::of);
        let folder = locate(clues.as_ref()).map_err(|gap| self.note(gap)).ok().flatten();
        let verdict = verify(bytes, folder.as_ref().map(|folder| &folder.task));
        self.bytes += bytes.len() + folder.as_ref().map_or(0, |folder| folder.task.bytes);
        self.runs.push(Run { place, verdict, folder, revision: digest::revision(bytes) });
    }

    pub fn note(&mut self, gap: Gap) {
        if self.gaps.last() != Some(&gap) {
            self.gaps.push(gap);
        }
    }

    pub fn revision(&self) -> Option<String> {
        let content =
            |run: &Run| format!("{} {:?}", run.revision, run.folder.as_ref().map(|folder| &folder.task.revision));
        let mut contents: Vec<String> = self.runs.iter().map(content).collect();
        contents.sort();
        (!contents.is_empty()).then(|| digest::revision(contents.join("\n")))
    }
}

pub fn unread(file: &str, reason: Reason) -> Gap {
    let why = match reason {
        Reason::TooLarge => "is larger than 8 MiB",
        Reason::OutsideLink => "is a link, which is not followed",
        _ => "cannot be read",
    };
    Gap::new(reason, format!("{} {why}", words::code(file)))
}
