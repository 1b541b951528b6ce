//! The settings of the skill-routing analyzer. This is the only place that tells it where Skillmux keeps its log.

use std::path::{Path, PathBuf};

use anyhow::Result;
use apex_skill_routing::Options;

use super::places;

/// Older versions keep the log in their index.
const NAMES: [&str; 2] = ["audit.sqlite3", "index.sqlite3"];

/// `audit` is the log that the user named. Where logs are named, nothing is discovered, as for agents' own logs.
pub fn resolve(audit: Option<PathBuf>, logs: &apex_agent_logs::Options) -> Result<Options> {
    let is_discovered = audit.is_none() && logs.paths.is_empty();
    let among_logs = |path: &PathBuf| {
        let is_plain_file = |file: &PathBuf| file.ends_with(NAMES[0]) && file.is_file() && !file.is_symlink();
        [path.clone(), path.join(NAMES[0])].into_iter().find(is_plain_file)
    };
    let audit = if is_discovered { usual() } else { audit.or_else(|| logs.paths.iter().find_map(among_logs)) };
    Ok(Options {
        audit,
        is_discovered,
        quotes: logs.quotes,
        scrub: apex_model::quote::scrub,
        window: logs.window.clone(),
    })
}

fn usual() -> Option<PathBuf> {
    let in_home = || Some(places::home()?.join(".local/state/skillmux"));
    let state = places::named_by("SKILLMUX_STATE_DIR").or_else(in_home)?;
    NAMES.iter().map(|name| state.join(name)).find(|file| Path::is_file(file))
}
