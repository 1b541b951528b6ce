//! The context inventory as data from which the script draws the tree and its pane.
//!
//! The block is carried as raw JSON, so any field may be missing.

use std::collections::BTreeMap;

use apex_files::formats::items;
use apex_model::Findings;
use serde_json::{Value, json};

use super::citations::Citations;
use crate::render::always_on;

pub struct Inventory<'a> {
    by_path: BTreeMap<&'a str, &'a Value>,
    /// The id and title of each finding that cites a file.
    cited: BTreeMap<&'a str, Vec<(&'a str, &'a str)>>,
}

impl<'a> Inventory<'a> {
    pub fn new(findings: &'a Findings, citations: &Citations<'a>) -> Self {
        let block = findings.context_inventory.as_ref().unwrap_or(&Value::Null);
        let by_path: BTreeMap<_, _> =
            items(&block["files"]).iter().filter_map(|file| Some((file["path"].as_str()?, file))).collect();
        let listed = citations.iter().filter(|(path, _)| by_path.contains_key(*path));
        let cited = listed
            .map(|(path, findings)| (*path, findings.iter().map(|finding| (&*finding.id, &*finding.title)).collect()))
            .collect();
        Self { by_path, cited }
    }

    pub fn has(&self, path: &str) -> bool {
        self.by_path.contains_key(path)
    }

    pub fn data(&self, findings: &Findings) -> Value {
        let labels: BTreeMap<String, &str> =
            apex_model::Agent::ALL.iter().map(|agent| (apex_model::words::slug(agent), agent.label())).collect();
        json!({"files": self.by_path.values().collect::<Vec<_>>(), "agents": always_on::all(findings), "cited": self.cited, "labels": labels})
    }
}
