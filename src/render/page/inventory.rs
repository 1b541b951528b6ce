//! The context inventory as bars, and as data from which the script draws the tree and its pane.
//!
//! The block is carried as raw JSON, so any field may be missing.

use std::collections::BTreeMap;

use apex_files::formats::{items, strings};
use apex_model::Findings;
use serde::Serialize;
use serde_json::{Value, json};

use super::citations::Citations;

pub struct Inventory<'a> {
    block: &'a Value,
    by_path: BTreeMap<&'a str, &'a Value>,
    /// The id and title of each finding that cites a file.
    cited: BTreeMap<&'a str, Vec<(&'a str, &'a str)>>,
}

/// One agent's always-on context.
#[derive(Serialize)]
pub struct Bar<'a> {
    agent: &'a str,
    tokens: u64,
    segments: Vec<Segment<'a>>,
}

#[derive(Serialize)]
struct Segment<'a> {
    /// Empty for the list of descriptions.
    path: &'a str,
    tokens: u64,
    /// In percent of the longest bar.
    x: f64,
    width: f64,
    first_finding: Option<&'a str>,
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
        Self { block, by_path, cited }
    }

    pub fn has(&self, path: &str) -> bool {
        self.by_path.contains_key(path)
    }

    pub fn data(&self) -> Value {
        let labels: BTreeMap<String, &str> =
            apex_model::Agent::ALL.iter().map(|agent| (apex_model::words::slug(agent), agent.label())).collect();
        json!({"files": self.by_path.values().collect::<Vec<_>>(), "agents": items(&self.block["agents"]), "cited": self.cited, "labels": labels})
    }

    /// The agents in use, or all of them where none shows itself.
    pub fn bars(&self, citations: &Citations<'a>) -> Vec<Bar<'a>> {
        let total = |agent: &Value| agent["always_on_tokens"].as_u64().unwrap_or(0);
        let mut agents: Vec<&Value> = items(&self.block["agents"]).iter().filter(|agent| total(agent) > 0).collect();
        if agents.iter().any(|agent| agent["in_use"] == true) {
            agents.retain(|agent| agent["in_use"] == true);
        }
        let longest = agents.iter().map(|agent| total(agent)).max().unwrap_or(1) as f64;
        let percent = |tokens: u64| (tokens as f64 / longest * 10_000.0).round() / 100.0;
        let bar = |agent: &'a Value| {
            let sizes = strings(&agent["always_loaded"])
                .map(|path| (path, self.by_path.get(path).and_then(|file| file["tokens"].as_u64()).unwrap_or(0)));
            let mut used = 0;
            let mut segments = Vec::new();
            // An agent may read less of a file than it holds; what is left of its total is the descriptions.
            for (path, size) in sizes.chain([("", u64::MAX)]) {
                let tokens = size.min(total(agent) - used);
                let first_finding =
                    citations.get(path).and_then(|findings| findings.first()).map(|finding| finding.id.as_str());
                segments.extend((tokens > 0).then(|| Segment {
                    path,
                    tokens,
                    x: percent(used),
                    width: percent(tokens),
                    first_finding,
                }));
                used += tokens;
            }
            Bar { agent: agent["agent"].as_str().unwrap_or(""), tokens: total(agent), segments }
        };
        agents.into_iter().map(bar).collect()
    }
}
