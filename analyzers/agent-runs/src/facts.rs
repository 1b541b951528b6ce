//! The runs, each counted once, and the patterns among them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use apex_model::{Evidence, words};
use apex_workspace::Workspace;

use crate::find::Run;
use crate::record::{Harness, Record};

/// Fewer like runs than this are anecdotes.
const FEWEST_RUNS: usize = 3;
const CITED_RUNS: usize = 5;

pub struct Facts<'a> {
    pub workspace: &'a Workspace,
    /// Newest first, and then the invalid ones.
    pub runs: Vec<&'a Run>,
}

/// One thing that happened in several tasks under one version of the harness.
pub struct Pattern<'a, K> {
    pub cause: K,
    /// Newest first, one for each task.
    pub sightings: Vec<(&'a Record, Evidence)>,
    /// How many tasks ran under that version.
    pub tasks: usize,
}

impl<'a> Facts<'a> {
    pub fn new(workspace: &'a Workspace, found: impl Iterator<Item = &'a Run>) -> Self {
        let mut seen = HashSet::new();
        // An exported copy of a committed record is the same run.
        let identity = |run: &'a Run| match &run.verdict.record {
            Some(record) => (&record.task_id, Some(&record.run_id)),
            None => (&run.revision, None),
        };
        let mut runs: Vec<&Run> = found.filter(|run| seen.insert(identity(run))).collect();
        runs.sort_by_key(|run| Reverse(run.verdict.record.as_ref().map(|record| record.completed_at)));
        Self { workspace, runs }
    }

    pub fn valid(&self) -> impl Iterator<Item = (&'a Run, &'a Record)> {
        self.runs.iter().filter_map(|run| Some((*run, run.verdict.record.as_ref()?)))
    }

    pub fn guide(&self) -> String {
        words::code(self.workspace.context().map_or("AGENTS.md", |context| context.main_guide_path()))
    }

    /// Runs of one task share a delivery record, so they count once.
    pub fn patterns<K: Ord + Clone>(
        &self,
        observe: impl Fn(&Run, &Record) -> Vec<(K, Evidence)>,
    ) -> Vec<Pattern<'a, K>> {
        let mut by_harness: BTreeMap<&Harness, HashSet<&str>> = BTreeMap::new();
        let mut by_cause: BTreeMap<K, Vec<(&Record, Evidence)>> = BTreeMap::new();
        let mut seen = std::collections::BTreeSet::new();
        for (run, record) in self.valid() {
            by_harness.entry(&record.harness_version).or_default().insert(&record.task_id);
            for (cause, evidence) in observe(run, record) {
                if seen.insert((cause.clone(), &record.task_id)) {
                    by_cause.entry(cause).or_default().push((record, evidence));
                }
            }
        }
        let pattern = |(cause, mut sightings): (K, Vec<(&'a Record, Evidence)>)| {
            let mut counts: BTreeMap<&Harness, usize> = BTreeMap::new();
            sightings.iter().for_each(|(record, _)| *counts.entry(&record.harness_version).or_default() += 1);
            let harness =
                sightings.iter().map(|(record, _)| &record.harness_version).find(|one| counts[one] >= FEWEST_RUNS)?;
            // As many clean runs under a later harness say that it has been dealt with.
            let since = self.valid().take_while(|(_, record)| record.completed_at > sightings[0].0.completed_at);
            if since.filter(|(_, record)| record.harness_version != *harness).nth(FEWEST_RUNS - 1).is_some() {
                return None;
            }
            sightings.retain(|(record, _)| record.harness_version == *harness);
            Some(Pattern { cause, sightings, tasks: by_harness[harness].len() })
        };
        by_cause.into_iter().filter_map(pattern).collect()
    }
}

impl<K> Pattern<'_, K> {
    /// "3 of 8 tasks"
    pub fn share(&self) -> String {
        format!("{} of {}", self.sightings.len(), words::count(self.tasks, "task"))
    }

    pub fn spread(&self) -> String {
        let version = words::code(&self.sightings[0].0.harness_version.plugin_version);
        format!("It happened in {} that ran under PlanGate {version}.", self.share())
    }

    /// Again and again, and not only now and then.
    pub fn is_frequent(&self) -> bool {
        self.sightings.len() > FEWEST_RUNS + 1 && self.sightings.len() * 4 >= self.tasks
    }

    pub fn evidence(&self) -> impl Iterator<Item = Evidence> {
        let left_out = self.sightings.len().checked_sub(CITED_RUNS).filter(|rest| *rest > 0);
        let rest = left_out.map(|rest| Evidence::statistic("", format!("And {}", words::count(rest, "earlier task"))));
        self.sightings.iter().take(CITED_RUNS).map(|(_, evidence)| evidence.clone()).chain(rest)
    }
}
