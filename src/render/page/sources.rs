//! Which sources were read, and how to get the rest.

use apex_core::model::{Reason, Source};
use serde::Serialize;

use crate::findings::{Findings, SourceUsed};

#[derive(Serialize)]
pub struct SourceState<'a> {
    source: Source,
    /// `read`, `partial` or `missing`.
    state: &'static str,
    /// Each gap's own words, and the way to close it.
    gaps: Vec<(&'a str, &'static str)>,
    reports: Vec<&'a SourceUsed>,
}

pub fn all(findings: &Findings) -> Vec<SourceState<'_>> {
    let metadata = &findings.metadata;
    let describe = |source: Source| {
        let gaps = metadata.data_sources_unavailable.iter().filter(|gap| gap.source == source);
        let gaps: Vec<_> = gaps.map(|gap| (gap.detail.as_str(), remedy(gap.reason))).collect();
        let state = match (findings.was_read(source), gaps.is_empty()) {
            (true, true) => "read",
            (true, false) => "partial",
            (false, _) => "missing",
        };
        SourceState {
            source,
            state,
            gaps,
            reports: metadata.data_sources_used.iter().filter(|used| used.source == source).collect(),
        }
    };
    Source::ALL.map(describe).into()
}

fn remedy(reason: Reason) -> &'static str {
    match reason {
        Reason::NotRun => "Scan without `--only` and `--skip`.",
        Reason::NoGit | Reason::NoCommits => "Scan a git checkout that has commits.",
        Reason::ShallowClone | Reason::PartialClone | Reason::MissingObjects => {
            "Scan a full clone; in GitHub Actions, check out with `fetch-depth: 0`."
        }
        Reason::NoLogs => "Scan on a machine where agents ran, or pass `--logs` or `--include`.",
        Reason::Offline => "Scan without `--offline`, with `GITHUB_TOKEN` set.",
        Reason::NoToken | Reason::BadToken => "Set `GITHUB_TOKEN`, or run `gh auth login`.",
        Reason::NoPermission | Reason::NotFound => {
            "Use a token that can read this repository's pull requests and Actions."
        }
        Reason::RateLimited | Reason::Timeout | Reason::ServerError => "Scan again later.",
        _ => "",
    }
}
