//! An earlier scan in brief, and how a later one differs from it.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::finding::{Finding, JUDGEMENT_LABEL, ProblemId};
use crate::scan::ScanIdentity;
use crate::score::{Confidence, Severity};
use crate::taxonomy::Source;
use crate::view::{Basis, Unread};

/// What a comparison needs of the earlier scan.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Baseline {
    pub scan: ScanIdentity,
    /// The files of the reports that it drew on, each after its analyzer.
    pub reports: Vec<(String, String)>,
    pub findings: Vec<Entry>,
    /// Whether `findings` has those that a limit left out. The first release did not record them.
    #[serde(default)]
    pub has_left_out: bool,
    /// What that scan did not read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unread: Vec<Unread>,
}

/// A finding in brief.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Entry {
    pub fingerprint: String,
    pub rule: String,
    pub title: String,
    pub level: Severity,
    /// Absent in what the first release stored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confidence: Option<Confidence>,
    pub location: String,
    pub data_sources: Vec<Source>,
    pub analyzers: Vec<String>,
    pub keys: Vec<String>,
    /// Empty in what the first release stored.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<ProblemId>,
}

impl Entry {
    /// The title, which must not read as proven if it is a model's.
    pub fn labelled_title(&self) -> String {
        let is_judged = !self.problems.is_empty() && self.problems.iter().all(ProblemId::is_model_judgement);
        if is_judged { format!("{} ({JUDGEMENT_LABEL})", self.title) } else { self.title.clone() }
    }

    /// The first release stored one problem for each key, and a fingerprint that was its group.
    pub fn problem_ids(&self) -> Vec<ProblemId> {
        let of_key = |key: &String| ProblemId {
            key: key.clone(),
            rule: self.rule.clone(),
            group: self.fingerprint.clone(),
            subject: None,
            location: self.location.clone(),
            analyzers: self.analyzers.clone(),
            is_past_limit: false,
            basis: Basis::default(),
        };
        if self.problems.is_empty() { self.keys.iter().map(of_key).collect() } else { self.problems.clone() }
    }

    /// The entry with only these of its problems.
    pub fn with_only(&self, problems: Vec<ProblemId>) -> Self {
        let keys: BTreeSet<String> = problems.iter().map(|problem| problem.key.clone()).collect();
        Self { keys: Vec::from_iter(keys), problems, ..self.clone() }
    }
}

/// A finding that is not as it was.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Difference {
    /// Empty for one that a limit left out.
    pub id: String,
    #[serde(flatten)]
    pub entry: Entry,
    pub new_keys: Vec<String>,
    /// Where the new problems are. `location` is one of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub new_locations: Vec<String>,
    pub fixed_keys: Vec<String>,
    /// Present when its impact level has moved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub previous_level: Option<Severity>,
}

/// How a scan differs from its baseline.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Comparison {
    pub against: ScanIdentity,
    /// What differs between the two snapshots: `repository`, `settings`, `apex`, and each analyzer whose own input
    /// does. Absent if a scan has no snapshot.
    pub inputs_changed: Option<Vec<String>>,
    /// Findings with a key that the baseline lacks.
    pub new: Vec<Difference>,
    /// Findings that have lost a key, or have another impact level.
    pub changed: Vec<Difference>,
    pub unchanged: usize,
    pub fixed: Vec<Entry>,
    /// No longer findings, because the repository has chosen to live with them or turned their rule off.
    pub accepted: Vec<Entry>,
    /// Not seen, but something that they rest on was not read. They stay part of the next baseline.
    pub unchecked: Vec<Entry>,
    /// Still there, but now only marks on the code map.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub marked: Vec<Entry>,
}

impl From<&Finding> for Entry {
    fn from(finding: &Finding) -> Self {
        Self {
            fingerprint: finding.fingerprint.clone(),
            rule: finding.rule.clone(),
            title: finding.title.clone(),
            level: finding.impact.level,
            confidence: Some(finding.confidence),
            location: finding.location().to_owned(),
            data_sources: finding.data_sources.clone(),
            analyzers: finding.analyzers.clone(),
            keys: finding.keys.clone(),
            problems: finding.problems.clone(),
        }
    }
}

impl Comparison {
    /// "2 new, 1 fixed, 5 unchanged".
    pub fn tally(&self) -> String {
        let others = [
            (self.changed.len(), "changed"),
            (self.accepted.len(), "accepted"),
            (self.unchecked.len(), "not checked"),
            (self.marked.len(), "moved to the code map"),
            (self.unchanged, "unchanged"),
        ];
        let others: String = others
            .iter()
            .filter(|(number, _)| *number > 0)
            .map(|(number, label)| format!(", {number} {label}"))
            .collect();
        format!("{} new, {} fixed{others}", self.new.len(), self.fixed.len())
    }

    pub fn new_in(&self, finding: &Finding) -> Option<&Difference> {
        self.new.iter().find(|new| new.id == finding.id)
    }

    /// A warning, where the two scans are not of the same thing.
    pub fn mismatch(&self, scan: &ScanIdentity) -> Option<String> {
        let (old, new) = (self.against.subject(), scan.subject());
        (old != new).then(|| format!("the baseline is a scan of {old}, not of {new}"))
    }
}
