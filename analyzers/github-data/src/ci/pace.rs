//! How long a change waits for CI.

use std::collections::BTreeMap;

use super::changes::Changes;
use super::workflows::Workflows;
use crate::records::Run;

/// Past this, an agent's session has usually ended before the result arrives.
const SLOW_SECONDS: i64 = 20 * 60;
/// Fewer runs have no telling median.
const FEWEST_RUNS: usize = 10;
/// Only the newest runs count, so that a workflow which was sped up is no longer slow.
const MOST_RUNS: usize = 50;

pub struct Pace<'a> {
    /// The run that took the median time.
    pub typical: &'a Run,
    pub median_seconds: i64,
    pub runs: usize,
}

impl<'a> Pace<'a> {
    /// The slowest workflow, if it is slow. A change waits for that one alone.
    pub fn of_slowest(runs: &'a [Run], changes: &Changes<'a>, workflows: &Workflows) -> Option<Self> {
        // A failure ends early, and a second attempt repeats only some jobs.
        let whole = runs.iter().filter(|run| run.has_passed() && run.run_attempt <= 1 && changes.of(run).is_some());
        let mut by_workflow: BTreeMap<&str, Vec<(i64, &Run)>> = BTreeMap::new();
        for run in whole.filter(|run| !workflows.is_gone(run.workflow())) {
            by_workflow.entry(run.workflow()).or_default().extend(run.seconds().map(|seconds| (seconds, run)));
        }
        let paces = by_workflow.into_values().filter(|timed| timed.len() >= FEWEST_RUNS).map(|mut timed| {
            timed.truncate(MOST_RUNS);
            timed.sort_by_key(|(seconds, run)| (*seconds, run.id));
            let (median_seconds, typical) = timed[timed.len() / 2];
            Self { typical, median_seconds, runs: timed.len() }
        });
        paces.filter(|pace| pace.median_seconds >= SLOW_SECONDS).max_by_key(|pace| pace.median_seconds)
    }
}
