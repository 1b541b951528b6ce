//! The reasons for which a repository lives with a problem.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::evidence::Evidence;
use crate::path;

/// A finding to live with. It covers what matches all of the `key`, `rule` and `path` that are given.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Acceptance {
    /// One of a finding's `keys`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// A glob for the file that the finding cites first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    pub reason: String,
}

/// An `apex-accept` comment in a file.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct AcceptComment {
    pub file: String,
    /// The line that it covers. Absent when it covers them all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    pub rules: Vec<String>,
    pub reason: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Acceptances {
    pub settings: Vec<Acceptance>,
    pub comments: Vec<AcceptComment>,
}

impl Acceptance {
    /// `file` is the first that the problem cites.
    pub fn covers(&self, rule: &str, key: &str, file: Option<&str>) -> bool {
        let is_at = |pattern: &String| {
            let glob = path::glob(pattern.trim_start_matches("./").trim_matches('/'));
            glob.zip(file).is_some_and(|(glob, file)| path::upwards(file).any(|part| glob.is_match(part)))
        };
        self.key.as_ref().is_none_or(|own| own == key)
            && self.rule.as_ref().is_none_or(|own| own == rule)
            && self.path.as_ref().is_none_or(is_at)
    }
}

impl Acceptances {
    /// The reason for which a problem of `rule` is accepted, if it is. Its place is the first file that it cites.
    pub fn reason(&self, rule: &str, key: &str, evidence: &[Evidence]) -> Option<String> {
        let place = evidence.iter().find_map(Evidence::place);
        let in_settings = self.settings.iter().find(|accept| accept.covers(rule, key, place.map(|(file, _)| file)));
        let in_comment = || {
            let (file, line) = place?;
            self.comments.iter().find(|comment| {
                comment.file == file
                    && comment.line.zip(line).is_none_or(|(covered, cited)| covered == cited)
                    && comment.rules.iter().any(|named| named == rule)
            })
        };
        in_settings.map(|accept| &accept.reason).or_else(|| Some(&in_comment()?.reason)).cloned()
    }
}
