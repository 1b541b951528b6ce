//! Which change is checked.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail};
use apex_files::{Changed, Location};
use apex_model::Reason;

/// The default is the uncommitted work.
#[derive(Default)]
pub struct Span {
    /// All since the work forked from this revision.
    pub base: Option<String>,
    pub is_staged: bool,
    /// The index that git has named for a hook.
    pub index: Option<PathBuf>,
}

impl Span {
    pub fn is_uncommitted(&self) -> bool {
        self.base.is_none()
    }

    /// A location that reads a commit stands for that commit's own change.
    pub(super) fn apply(&self, location: Location) -> Result<Location> {
        let git =
            location.git.as_ref().map_err(|gap| anyhow!("a change cannot be told from the rest: {}", gap.detail))?;
        if let Some(gap) =
            git.head().is_none().then(|| git.lack_of_head()).filter(|gap| gap.reason != Reason::NoCommits)
        {
            bail!("a change cannot be told from the rest: {}", gap.detail);
        }
        let base = match &self.base {
            Some(name) => {
                let named = git.clone().at(name).and_then(|git| git.head());
                let named = named.with_context(|| format!("`{name}` names no commit in this repository"))?;
                let hint = "in a shallow clone, `git fetch --unshallow` gets it";
                Some(
                    git.merge_base(named)
                        .with_context(|| format!("`{name}` shares no commit with this work; {hint}"))?,
                )
            }
            None if location.reads_commit => git.first_parent(),
            None => git.head(),
        };
        let changed = match git.head() {
            Some(commit) if location.reads_commit => Changed::Commit(commit),
            _ if self.is_staged => Changed::Staged(self.index.clone()),
            _ => Changed::WorkTree,
        };
        Ok(location.with_change(base, changed))
    }
}
