use apex_files::formats::{entries, items};
use apex_model::rule::prelude::*;
use serde_json::Value;

use crate::facts::{Config, Facts};

pub const INFO: RuleInfo = RuleInfo {
    id: "broken-plugin",
    subcategory: Subcategory::BrokenConfiguration,
    summary: "The settings turn on a plugin from the repository's own marketplace, and it cannot load.",
    why: "Sessions lack its skills, commands and hooks.",
    example: "The plugin `review@shop` cannot load: `.claude-plugin/marketplace.json` does not list it",
};

/// Claude Code looks for these at a plugin's root, never beside its manifest.
const PARTS: [&str; 4] = ["skills", "commands", "agents", "hooks"];
/// A listed name this few edits away is the one that was meant.
const MOST_TYPOS: usize = 2;

pub fn check(facts: &Facts) -> Vec<Problem> {
    let mut found = Vec::new();
    for config in facts.claude_settings() {
        let enabled = entries(&config.data()["enabledPlugins"]).filter(|(_, on)| **on == true);
        found.extend(enabled.filter_map(|(id, at)| problem(facts, config, id, at)));
    }
    found
}

fn problem(facts: &Facts, config: &Config, id: &str, at: &Value) -> Option<Problem> {
    let (plugin, market) = id.split_once('@')?;
    // Any other marketplace may be on the user's machine.
    let manifests =
        facts.files.own_named("marketplace.json").filter(|file| path::name(path::parent(file)) == ".claude-plugin");
    let (manifest, data) =
        manifests.map(|file| (file, facts.files.data(file))).find(|(_, data)| data["name"] == market)?;
    let (kind, wrong, remedy) = match items(&data["plugins"]).iter().find(|entry| entry["name"] == plugin) {
        Some(entry) => misbuilt(facts, manifest, &data, entry)?,
        None if data["renames"][plugin].is_string() => return None,
        None => unlisted(config, manifest, &data, (plugin, market)),
    };
    let problem = INFO
        .problem("plugin", id, format!("The plugin {} cannot load: {wrong}", code(id)))
        .cite(config.cite(at, format!("{} is turned on here", code(id))))
        .cite(Evidence::file(manifest, format!("The marketplace {}", code(market))))
        .impact(5, "It is missing from every session.")
        .effort(1, "One setting, or one move.")
        .action(kind, remedy, "Then check it with `/plugin` in a new session.");
    Some(problem)
}

fn unlisted(
    config: &Config,
    manifest: &str,
    data: &Value,
    (plugin, market): (&str, &str),
) -> (ActionType, String, String) {
    let (wrong, settings) = (format!("{} does not list it", code(manifest)), code(&config.file.path));
    let mut listed = items(&data["plugins"]).iter().filter_map(|entry| entry["name"].as_str());
    match listed.find(|name| strsim::damerau_levenshtein(name, plugin) <= MOST_TYPOS) {
        Some(meant) => {
            (ActionType::UpdatePlugin, wrong, format!("Write {} in {settings}", code(&format!("{meant}@{market}"))))
        }
        None => (ActionType::RemovePlugin, wrong, format!("Take it out of `enabledPlugins` in {settings}")),
    }
}

fn misbuilt(facts: &Facts, manifest: &str, data: &Value, entry: &Value) -> Option<(ActionType, String, String)> {
    let source = entry["source"]
        .as_str()
        .filter(|source| source.starts_with("./") && data["metadata"]["pluginRoot"].is_null())?;
    let root = path::join(path::parent(path::parent(manifest)), source)?;
    if !root.is_empty() && !facts.files.exists(&root) && !facts.files.is_ignored(&root) {
        let wrong = format!("its source {} does not exist", code(&root));
        return Some((ActionType::UpdatePlugin, wrong, format!("Correct its `source` in {}", code(manifest))));
    }
    let beside_manifest = |part: &str| path::child(&root, &format!(".claude-plugin/{part}"));
    let own = facts.files.data(&beside_manifest("plugin.json"));
    let part = PARTS
        .iter()
        .find(|part| facts.files.is_folder(&beside_manifest(part)) && own[part].is_null() && entry[part].is_null())?;
    let remedy = format!("Move {} to {}", code(&beside_manifest(part)), code(&path::child(&root, part)));
    Some((ActionType::UpdatePlugin, format!("its `{part}` folder is inside `.claude-plugin`"), remedy))
}
