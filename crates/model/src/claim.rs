//! What one span of a guide says about a subject, and whether that is so.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::excerpt::excerpt;

/// A generated guide can make thousands of claims. `apex claims` lists them all.
const MOST_STORED: usize = 300;

/// What `apex claims --format json` prints.
#[derive(Serialize, JsonSchema)]
pub struct ClaimList {
    pub schema_version: u32,
    pub counts: ClaimCounts,
    /// By file and line.
    pub claims: Vec<Claim>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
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

/// One guide's claims, as a report keeps them.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct GuideClaims {
    pub path: String,
    pub counts: ClaimCounts,
    /// By line. Of a guide with more than 300, the false ones and then the first.
    pub claims: Vec<StoredClaim>,
}

/// Of the guide's text it holds only the subject.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct StoredClaim {
    pub line: usize,
    pub kind: ClaimKind,
    pub subject: String,
    pub verdict: Verdict,
    pub reason: String,
}

impl GuideClaims {
    /// `all` is sorted by file and line.
    pub fn of(all: &[Claim]) -> Vec<Self> {
        let stored = |claim: &Claim| StoredClaim {
            line: claim.line,
            kind: claim.kind,
            subject: excerpt(&claim.subject, ""),
            verdict: claim.verdict,
            reason: claim.reason.clone(),
        };
        let guide = |own: &[Claim]| {
            let (wrong, rest): (Vec<_>, Vec<_>) = own.iter().partition(|claim| claim.verdict == Verdict::False);
            let mut claims: Vec<StoredClaim> = wrong.into_iter().chain(rest).take(MOST_STORED).map(stored).collect();
            claims.sort_by_key(|claim| claim.line);
            Self { path: own[0].file.clone(), counts: ClaimCounts::of(own), claims }
        };
        all.chunk_by(|a, b| a.file == b.file).map(guide).collect()
    }
}

impl ClaimCounts {
    pub fn checked(self) -> usize {
        self.are_true.saturating_add(self.are_false)
    }

    pub fn total(self) -> usize {
        self.checked().saturating_add(self.not_checkable)
    }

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
