//! The settings of the skill-routing analyzer. This is the only place that tells it where the audit logs are.

use std::path::{Path, PathBuf};

use apex_meaning::Reach;
use apex_skill_routing::{Limits, Options};

use super::origin::Stack;
use super::places;

/// Older versions keep the log in their index.
const NAMES: [&str; 2] = ["audit.sqlite3", "index.sqlite3"];

const DEFAULT_RETENTION_DAYS: u32 = 90;

/// Where logs are named, nothing is discovered, as for agents' own logs.
pub fn resolve(stack: &mut Stack, logs: &apex_agent_logs::Options, root: &Path, offline: bool) -> Options {
    let audit = stack.first("skills.audit", None, |layer| layer.skills.audit.clone());
    let retention =
        stack.first("skills.retention_days", Some(DEFAULT_RETENTION_DAYS), |layer| layer.skills.retention_days);
    let own_audit = places::of_checkout(places::state(), "skills", root).map(|file| file.with_extension("sqlite3"));
    let is_discovered = audit.is_none() && logs.paths.is_empty();
    let among_logs = |path: &PathBuf| {
        let is_plain_file = |file: &PathBuf| file.ends_with(NAMES[0]) && file.is_file() && !file.is_symlink();
        [path.clone(), path.join(NAMES[0])].into_iter().find(is_plain_file)
    };
    let audit = match is_discovered {
        true => own_audit.clone().filter(|file| file.is_file()).or_else(log_of_skillmux),
        false => audit.or_else(|| logs.paths.iter().find_map(among_logs)),
    };
    Options {
        // apex's own log holds only this repository's requests.
        is_discovered: is_discovered && audit != own_audit,
        audit,
        own_audit,
        retention_days: retention.unwrap_or_default(),
        quotes: logs.quotes,
        scrub: apex_model::quote::scrub,
        window: logs.window.clone(),
        embedding: stack.first("skills.embedding", None, |layer| layer.skills.embedding.clone()),
        reranker: stack.first("skills.reranker", None, |layer| layer.skills.reranker.clone()),
        limits: limits(stack),
        reach: Reach { offline, cache: places::cache() },
    }
}

/// Only the user's own file can give them, and it is the last layer.
fn limits(stack: &mut Stack) -> Limits {
    let limits = stack.layers.last().map(|placed| placed.layer.skills.limits()).unwrap_or_default();
    stack.first("skills.k_lexical", Some(limits.k_lexical), |layer| Some(layer.skills.k_lexical?.get()));
    stack.first("skills.k_vector", Some(limits.k_vector), |layer| Some(layer.skills.k_vector?.get()));
    stack.first("skills.k_rerank", Some(limits.k_rerank), |layer| Some(layer.skills.k_rerank?.get()));
    limits
}

pub fn log_of_skillmux() -> Option<PathBuf> {
    let in_home = || Some(places::home()?.join(".local/state/skillmux"));
    let state = places::named_by("SKILLMUX_STATE_DIR").or_else(in_home)?;
    NAMES.iter().map(|name| state.join(name)).find(|file| Path::is_file(file))
}
