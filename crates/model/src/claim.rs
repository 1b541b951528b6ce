//! What one span of a guide says about a subject, and whether that is so.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What `apex claims --format json` prints.
#[derive(Serialize, JsonSchema)]
pub struct ClaimList {
    pub schema_version: u32,
    pub counts: ClaimCounts,
    /// By file and line.
    pub claims: Vec<Claim>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct Claim {
    pub file: String,
    pub line: usize,
    pub kind: ClaimKind,
    /// What it is about, as the guide writes it.
    pub subject: String,
    pub verdict: Verdict,
    /// What bears it out or refutes it, or why neither can be done.
    pub reason: String,
    /// For a command: where it is run, from the git root.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    /// For a command: what the guide says that it is for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub purpose: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ClaimKind {
    Command,
    Path,
    Symbol,
    Tool,
    Version,
    Branch,
    Port,
    Route,
    Default,
    Style,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    True,
    False,
    NotCheckable,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ClaimCounts {
    #[serde(rename = "true")]
    pub are_true: usize,
    #[serde(rename = "false")]
    pub are_false: usize,
    pub not_checkable: usize,
}

impl ClaimCounts {
    pub fn of(claims: &[Claim]) -> Self {
        let with = |verdict| claims.iter().filter(|claim| claim.verdict == verdict).count();
        Self {
            are_true: with(Verdict::True),
            are_false: with(Verdict::False),
            not_checkable: with(Verdict::NotCheckable),
        }
    }
}

impl std::fmt::Display for ClaimCounts {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let [right, wrong, unknown] =
            [self.are_true, self.are_false, self.not_checkable].map(|number| crate::words::thousands(number as u64));
        write!(formatter, "{right} true, {wrong} false, {unknown} not checkable")
    }
}
