//! What to do about a source that could not be read.

use apex_model::{Reason, Source};
use apex_workspace::Remedy;

pub fn remedy(analyzer: &str, reason: Reason) -> Option<Remedy> {
    let (advice, command) = match reason {
        _ if apex_model::scan::is_external(analyzer) => {
            ("Check its `command`, or leave it out.", "apex config show --sources")
        }
        _ if analyzer == apex_model::scan::REVIEW => {
            ("Delete that file from the output folder, and review again.", "apex review brief")
        }
        Reason::NotRun => {
            ("Take it out of `only` and `skip`; this shows where they are set.", "apex config show --sources")
        }
        Reason::NoGit => ("Scan a git checkout.", "git init"),
        Reason::NotSupported
            if analyzer == Source::GitHistory.analyzer() || analyzer == Source::AgentContext.analyzer() =>
        {
            ("Convert the refs, or scan a clone.", "git refs migrate --ref-format=files")
        }
        Reason::NoFiles => ("Scan a folder that has files; this shows what is excluded.", "apex config show --sources"),
        Reason::NoCommits => ("Make a first commit.", "git commit"),
        Reason::ShallowClone => {
            ("Get all of the history; in GitHub Actions, check out with `fetch-depth: 0`.", "git fetch --unshallow")
        }
        Reason::PartialClone => ("Get the old versions of files too.", "git fetch --refetch --no-filter"),
        Reason::MissingObjects => ("Get the missing objects.", "git fetch --refetch"),
        Reason::NoLogs => ("Scan on a machine where agents ran, or name their logs.", "apex scan --logs DIR"),
        Reason::Offline => {
            ("Scan without `--offline`. If a setting turns it on, this shows which.", "apex config show --sources")
        }
        Reason::NoRemote => ("Name the repository on GitHub.", "git remote add origin URL"),
        Reason::NoToken | Reason::BadToken => ("Set `GITHUB_TOKEN`, or log in.", "gh auth login"),
        _ => return crate::registry::analyzers().iter().find(|own| own.name() == analyzer)?.remedy(reason),
    };
    Some(Remedy { advice, command: Some(command) })
}
