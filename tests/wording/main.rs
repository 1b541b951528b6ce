//! A snapshot of each rule's words and places, through the binary.
//!
//! `INSTA_UPDATE=always cargo test --test wording` rewrites them.

mod across_sources;
mod agent_context;
mod agent_logs;
mod agent_runs;
mod changes;
mod context_inventory;
mod git_history;
mod github_data;
mod skill_routing;
mod snapshot;
mod source_code;

#[allow(dead_code, reason = "shared with the other test binaries, which use the rest")]
#[path = "../agents/depot.rs"]
mod depot;
#[allow(dead_code, reason = "shared with the other test binaries, which use the rest")]
#[path = "../github/hub.rs"]
mod hub;
#[allow(dead_code, reason = "shared with the other test binaries, which use the rest")]
#[path = "../logs/logs.rs"]
mod logs;
#[allow(dead_code, reason = "shared with the other test binaries, which use the rest")]
#[path = "../runs/records.rs"]
mod records;
#[allow(dead_code, reason = "shared with the other test binaries, which use the rest")]
#[path = "../github/server.rs"]
mod server;
#[allow(dead_code, reason = "shared with the other test binaries, which use the rest")]
#[path = "../causes/shop.rs"]
mod shop;
#[allow(dead_code, reason = "shared with the other test binaries, which use the rest")]
#[path = "../skills/shop.rs"]
mod skills;
#[allow(dead_code, reason = "shared with the other test binaries, which use the rest")]
#[path = "../cli/support.rs"]
mod support;

use std::collections::BTreeSet;
use std::path::Path;

#[test]
fn every_rule_has_a_snapshot_and_every_snapshot_a_rule() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/wording/snapshots");
    let files = Vec::from_iter(folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name()));
    let snapshots: BTreeSet<&str> = files.iter().filter_map(|file| file.to_str()?.strip_suffix(".snap")).collect();
    let rules = BTreeSet::from_iter(apex::registry::rule_ids());
    assert!(
        rules == snapshots,
        "rules without a snapshot: {:?}; snapshots without a rule: {:?}",
        &rules - &snapshots,
        &snapshots - &rules
    );
}
