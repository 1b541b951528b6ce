//! The settings of the skill-routing analyzer.

use std::path::PathBuf;

use anyhow::Result;
use apex_skill_routing::Options;

/// `audit` is the log that the user named.
pub fn resolve(audit: Option<PathBuf>, logs: &apex_agent_logs::Options) -> Result<Options> {
    Ok(Options { audit, quotes: logs.quotes, window: logs.window.clone() })
}
