//! Compares a scan with an earlier one. Keys are compared, so a moved line or a higher count makes nothing new.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::finding::Finding;
use crate::scan::ScanIdentity;
use crate::score::Severity;
use crate::taxonomy::Source;

/// What a comparison needs of the earlier scan.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Baseline {
    pub scan: ScanIdentity,
    /// The files of the reports that it drew on, each after its analyzer.
    pub reports: Vec<(String, String)>,
    pub findings: Vec<Entry>,
}

/// A finding in brief.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Entry {
    pub fingerprint: String,
    pub rule: String,
    pub title: String,
    pub level: Severity,
    pub location: String,
    pub data_sources: Vec<Source>,
    pub analyzers: Vec<String>,
    pub keys: Vec<String>,
}

/// A finding that is not as it was.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Difference {
    pub id: String,
    #[serde(flatten)]
    pub entry: Entry,
    pub new_keys: Vec<String>,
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
    /// Not seen, but their source was not read in full. They stay part of the next baseline.
    pub unchecked: Vec<Entry>,
}

impl From<&Finding> for Entry {
    fn from(finding: &Finding) -> Self {
        Self {
            fingerprint: finding.fingerprint.clone(),
            rule: finding.rule.clone(),
            title: finding.title.clone(),
            level: finding.impact.level,
            location: finding.location().to_owned(),
            data_sources: finding.data_sources.clone(),
            analyzers: finding.analyzers.clone(),
            keys: finding.keys.clone(),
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
            (self.unchanged, "unchanged"),
        ];
        let others: String = others
            .iter()
            .filter(|(number, _)| *number > 0)
            .map(|(number, label)| format!(", {number} {label}"))
            .collect();
        format!("{} new, {} fixed{others}", self.new.len(), self.fixed.len())
    }

    pub fn new_keys(&self, finding: &Finding) -> &[String] {
        self.new.iter().find(|new| new.id == finding.id).map_or(&[], |new| &new.new_keys)
    }

    /// A warning, where the two scans are not of the same thing.
    pub fn mismatch(&self, scan: &ScanIdentity) -> Option<String> {
        let (old, new) = (self.against.subject(), scan.subject());
        (old != new).then(|| format!("the baseline is a scan of {old}, not of {new}"))
    }
}
