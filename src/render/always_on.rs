//! What each agent's sessions start with, in parts that add up to the total.
//!
//! The inventory is carried as raw JSON, so any field may be missing.

use std::collections::BTreeMap;

use apex_files::formats::{items, strings};
use apex_model::{Agent, Findings, words};
use serde::Serialize;
use serde_json::Value;

#[derive(Serialize)]
pub struct AlwaysOn<'a> {
    pub agent: &'a str,
    pub name: &'a str,
    pub is_in_use: bool,
    pub tokens: u64,
    /// In the order of loading, each with the tokens that this agent reads of it.
    pub files: Vec<(&'a str, u64)>,
    /// The tokens of the list of skills, rules and subagents.
    pub descriptions: u64,
}

pub fn all(findings: &Findings) -> Vec<AlwaysOn<'_>> {
    let block = findings.context_inventory.as_ref().unwrap_or(&Value::Null);
    let sizes: BTreeMap<&str, u64> = (items(&block["files"]).iter())
        .filter_map(|file| Some((file["path"].as_str()?, file["tokens"].as_u64()?)))
        .collect();
    items(&block["agents"]).iter().map(|total| of_agent(total, &sizes)).collect()
}

/// The agents in use, or all of them where none shows itself, heaviest first.
pub fn in_use(findings: &Findings) -> Vec<AlwaysOn<'_>> {
    let mut agents = all(findings);
    agents.retain(|agent| agent.tokens > 0);
    if agents.iter().any(|agent| agent.is_in_use) {
        agents.retain(|agent| agent.is_in_use);
    }
    agents.sort_by_key(|agent| std::cmp::Reverse(agent.tokens));
    agents
}

fn of_agent<'a>(total: &'a Value, sizes: &BTreeMap<&str, u64>) -> AlwaysOn<'a> {
    let (agent, tokens) = (total["agent"].as_str().unwrap_or(""), total["always_on_tokens"].as_u64().unwrap_or(0));
    let (mut files, mut left) = (Vec::new(), tokens);
    for path in strings(&total["always_loaded"]) {
        // Older reports have only the size of the whole file.
        let read = total["always_loaded_tokens"][path].as_u64().or(sizes.get(path).copied()).unwrap_or(0).min(left);
        files.push((path, read));
        left -= read;
    }
    let name = Agent::ALL.iter().find(|known| words::slug(known) == agent).map_or(agent, |known| known.label());
    AlwaysOn { agent, name, is_in_use: total["in_use"] == true, tokens, files, descriptions: left }
}
