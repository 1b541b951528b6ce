//! The settings of the agent-logs analyzer. This is the only place that tells it where the home folder is.

use anyhow::{Context, Result, ensure};
use apex_agent_logs::{CHECKPOINTS, Homes, Options};
use apex_core::time::Window;

use super::Layer;
use crate::store::team;

pub fn resolve(layers: &[Layer], window: &Window) -> Result<Options> {
    let paths = layers.iter().find_map(|layer| layer.logs.paths.clone()).unwrap_or_default();
    let real = |path: &std::path::PathBuf| {
        path.canonicalize().with_context(|| format!("cannot read the logs at {}", path.display()))
    };
    let is_usable = |name: &String| !["", CHECKPOINTS].contains(&team::file_name(name).as_str());
    let chosen = layers.iter().find_map(|layer| layer.logs.contributor.clone());
    if let Some(name) = &chosen {
        ensure!(
            is_usable(name),
            "`{name}` cannot be a contributor's name; choose another, with a letter or a digit in it"
        );
    }
    let user = || ["USER", "USERNAME", "LOGNAME"].iter().filter_map(|name| std::env::var(name).ok()).find(is_usable);
    Ok(Options {
        paths: paths.iter().map(real).collect::<Result<_>>()?,
        homes: Homes::new(|name| std::env::var_os(name)),
        contributor: chosen.or_else(user).unwrap_or(Options::default().contributor),
        // A person and a repository may each have their reason, so either one's word is enough.
        quotes: layers.iter().all(|layer| layer.logs.quotes != Some(false)),
        window: window.clone(),
    })
}
