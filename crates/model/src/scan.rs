//! Which scan this is, and what it depended on.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::availability::Reason;
use crate::taxonomy::Source;

/// A snapshot in brief: enough to say what differs between two scans.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Inputs {
    pub hash: String,
    /// The hash of the build of apex.
    pub apex: String,
    pub settings: String,
    /// The revision of each source, and the hash of each external analyzer.
    pub sources: BTreeMap<String, String>,
}

impl Inputs {
    /// `repository`, `settings`, `apex`, and the name of each analyzer whose own input differs.
    pub fn changed_since(&self, old: &Self) -> Vec<String> {
        let owner = |id: &str| match id.split_once('/') {
            Some((owner, _)) if !is_external(id) => owner.to_owned(),
            _ => id.to_owned(),
        };
        let differs = |id: &&String| match (old.sources.get(*id), self.sources.get(*id)) {
            (Some(old), Some(new)) => old != new,
            // Choosing other analyzers takes their inputs along, and is a change of the settings alone.
            _ => owner(id) == REPOSITORY || old.settings == self.settings,
        };
        let mut changed: Vec<String> =
            old.sources.keys().chain(self.sources.keys()).filter(differs).map(|id| owner(id)).collect();
        changed.extend((old.settings != self.settings).then(|| "settings".to_owned()));
        changed.extend((old.apex != self.apex).then(|| "apex".to_owned()));
        changed.sort_by_key(|name| (name != REPOSITORY, name != "settings", name != "apex", name.clone()));
        changed.dedup();
        changed
    }
}

/// What the name of every external analyzer starts with.
pub const EXTERNAL: &str = "external/";
/// The analyzer under which a scan reports what a model's review found.
pub const REVIEW: &str = "review";
pub const REPOSITORY: &str = "repository";

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ScanIdentity {
    pub scan_id: String,
    /// `owner/name`, or the folder's name where there is no remote.
    pub repository: String,
    #[schemars(with = "String")]
    pub generated_at: jiff::Timestamp,
    pub apex_version: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// The remote's web address.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remote: Option<String>,
    /// The subfolder that was scanned.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub folder: String,
    /// The hashes of `snapshot.json`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub snapshot: Option<Inputs>,
}

impl ScanIdentity {
    /// The repository, and the subfolder if only that was scanned.
    pub fn subject(&self) -> String {
        if self.folder.is_empty() { self.repository.clone() } else { format!("{}/{}", self.repository, self.folder) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct SourceGap {
    pub source: Source,
    pub analyzer: String,
    pub reason: Reason,
    pub detail: String,
}

impl SourceGap {
    /// A gap in what the source's own analyzer reads.
    pub fn of(source: Source, reason: Reason, detail: String) -> Self {
        Self { source, analyzer: source.analyzer().to_owned(), reason, detail }
    }

    pub fn label(&self) -> String {
        label(&self.analyzer)
    }
}

/// What an analyzer reads, as sentences name it.
pub fn label(analyzer: &str) -> String {
    match (Source::ALL.iter().find(|source| source.analyzer() == analyzer), analyzer.split_once('/')) {
        (Some(source), _) => source.label().to_owned(),
        (_, Some((_, name))) => format!("external analyzer {name}"),
        _ if analyzer == REVIEW => "model review".to_owned(),
        _ => analyzer.replace('-', " "),
    }
}

/// Whether an analyzer's name, as reports give it, is that of an external one.
pub fn is_external(analyzer: &str) -> bool {
    analyzer.starts_with(EXTERNAL)
}
