//! Something that a reader can open to check a finding.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::excerpt::excerpt;
use crate::taxonomy::Source;
use crate::{redact, regex, text, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum EvidenceType {
    FileReference,
    CodeSnippet,
    ConfigFile,
    GitLog,
    PrComment,
    ReviewComment,
    CiOutput,
    AgentConversation,
    Statistical,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Evidence {
    #[serde(rename = "type")]
    pub kind: EvidenceType,
    /// `path`, `path:line` or `path:line-line` from the git root; a commit id for `git_log`.
    pub location: String,
    pub detail: String,
    /// Verbatim, apart from `…` and `[redacted]`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub snippet: Option<String>,
    /// The path, command or symbol that this is about, as written there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    /// In a report, the report's own source.
    #[serde(default)]
    pub source: Source,
}

impl Evidence {
    pub fn new(kind: EvidenceType, location: impl Into<String>, detail: impl Into<String>) -> Self {
        let (location, detail) = (location.into(), detail.into());
        Self { kind, location, detail, snippet: None, subject: None, source: Source::default() }
    }

    pub fn file(path: &str, detail: impl Into<String>) -> Self {
        Self::new(EvidenceType::FileReference, path, detail)
    }

    /// Quotes line `number` of the file whose text is `content`.
    pub fn line(path: &str, content: &str, number: usize, detail: impl Into<String>) -> Self {
        Self::line_about(path, content, number, "", detail)
    }

    /// Like [`Self::line`], for a line that names `subject`.
    pub fn line_about(path: &str, content: &str, number: usize, subject: &str, detail: impl Into<String>) -> Self {
        let quoted = excerpt(text::line(content, number), subject);
        Self {
            snippet: (!quoted.is_empty()).then_some(quoted),
            subject: (!subject.is_empty()).then(|| redact::name(subject)),
            ..Self::new(EvidenceType::CodeSnippet, format!("{path}:{number}"), detail)
        }
    }

    /// Points into a settings file without quoting it, since any value there may be a secret.
    pub fn setting(path: &str, line: usize, detail: impl Into<String>) -> Self {
        Self::new(EvidenceType::ConfigFile, format!("{path}:{line}"), detail)
    }

    pub fn statistic(location: &str, detail: impl Into<String>) -> Self {
        Self::new(EvidenceType::Statistical, if location.is_empty() { "." } else { location }, detail)
    }

    /// The first `most` of `all`. The last says how many were left out, so that they add up to a title's count.
    pub fn first_few(all: impl ExactSizeIterator<Item = Self>, most: usize, noun: &str) -> Vec<Self> {
        let left_out = all.len().saturating_sub(most);
        let mut cited: Vec<Self> = all.take(most).collect();
        if let Some(last) = cited.last_mut().filter(|_| left_out > 0) {
            last.detail += &format!("; {} left out", words::count(left_out, noun));
        }
        cited
    }

    /// The same place, with another explanation.
    pub fn saying(&self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self.clone() }
    }

    pub fn about(self, subject: &str) -> Self {
        Self { subject: Some(redact::name(subject)), ..self }
    }

    /// The file and first line, for evidence that points into the repository.
    pub fn place(&self) -> Option<(&str, Option<usize>)> {
        if !matches!(self.kind, EvidenceType::FileReference | EvidenceType::CodeSnippet | EvidenceType::ConfigFile) {
            return None;
        }
        Some(split_location(&self.location))
    }
}

/// The file and the first line of a `path`, `path:line` or `path:line-line`.
pub fn split_location(location: &str) -> (&str, Option<usize>) {
    match regex!(r":([0-9]+)(-[0-9]+)?$").captures(location) {
        Some(found) => (&location[..found.get_match().start()], found[1].parse().ok()),
        None => (location, None),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_says_how_many_it_leaves_out() {
        let last =
            |all: usize| Evidence::first_few((0..all).map(|_| Evidence::file("a", "Seen")), 5, "more file").pop();
        assert_eq!([last(5), last(11)].map(|cited| cited.unwrap().detail), ["Seen", "Seen; 6 more files left out"]);
    }
}
