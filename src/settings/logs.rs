//! The settings of the agent-logs analyzer. This is the only place that tells it where the home folder is.

use anyhow::{Context, Result, ensure};
use apex_agent_logs::{CHECKPOINTS, Options};
use apex_model::time::Window;
use apex_sessions::find::Homes;

use super::origin::Stack;
use crate::store::team;

pub fn resolve(stack: &mut Stack, window: &Window) -> Result<Options> {
    let paths = stack.first("logs.paths", None, |layer| layer.logs.paths.clone()).unwrap_or_default();
    let real = |path: &std::path::PathBuf| {
        path.canonicalize().with_context(|| format!("cannot read the logs at {}", path.display()))
    };
    let is_usable = |name: &String| !["", CHECKPOINTS].contains(&team::file_name(name).as_str());
    let user = ["USER", "USERNAME", "LOGNAME"].iter().filter_map(|name| std::env::var(name).ok()).find(is_usable);
    let user = user.or(Some(Options::default().contributor));
    let contributor = stack.first("logs.contributor", user, |layer| layer.logs.contributor.clone()).unwrap_or_default();
    ensure!(
        is_usable(&contributor),
        "`{contributor}` cannot be a contributor's name; choose another, with a letter or a digit in it"
    );
    Ok(Options {
        paths: paths.iter().map(real).collect::<Result<_>>()?,
        homes: Homes::new(super::places::home(), |name| std::env::var_os(name)),
        contributor,
        // A person and a repository may each have their reason, so either one's word is enough.
        quotes: stack.first("logs.quotes", Some(true), |layer| layer.logs.quotes.filter(|quotes| !quotes))
            == Some(true),
        window: window.clone(),
        until: None,
    })
}
