//! Sorts the failed jobs by whose fault they were: chance's, the change's, or the default branch's.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use apex_model::time::DAY;

use super::changes::{Change, Changes};
use super::workflows::{Definition, Workflows};
use crate::collect::data::Data;
use crate::records::{Job, Run};

/// No rule reports fewer failures than this, so their logs are not worth a request.
const FEWEST_QUOTED: usize = 3;
/// An older failure of the default branch is no excuse for a change.
const EXCUSE_DAYS: i64 = 7;

pub struct Failure<'a> {
    pub run: &'a Run,
    pub job: &'a Job,
    /// Empty where the job died outside any step.
    pub step: &'a str,
    pub change: Option<Change<'a>>,
    pub definition: Definition<'a>,
}

/// Each group is newest first, with one failure for each run.
#[derive(Default)]
pub struct Failures<'a> {
    /// By job: those that later passed on the same commit.
    pub flaky: Vec<Vec<Failure<'a>>>,
    /// By step: those that a change caused.
    pub of_changes: Vec<Vec<Failure<'a>>>,
    pub of_default_branch: Vec<Failure<'a>>,
}

impl<'a> Failures<'a> {
    pub fn sort(data: &'a Data, changes: &Changes<'a>, workflows: &'a Workflows) -> Self {
        let (mut flaky, mut of_changes, mut of_default_branch) = (Vec::new(), Vec::new(), Vec::new());
        let runs = &data.runs.records;
        let on_default: Vec<&Run> =
            runs.iter().filter(|run| changes.is_on_default_branch(run) && run.has_verdict()).collect();
        for (run, jobs) in runs.iter().filter_map(|run| Some((run, data.jobs.get(&run.id)?))) {
            for job in jobs.iter().filter(|job| job.has_failed()) {
                let step = job.failed_step().map_or("", |step| &step.name);
                let Some(definition) = workflows.define(run.workflow(), &job.name, step) else { continue };
                let failure = Failure { run, job, step, change: changes.of(run), definition };
                if failure.definition.is_bookkeeping {
                    continue;
                } else if passed_later(job, jobs) || passed_in_twin(run, runs) {
                    flaky.push(failure);
                } else if changes.is_on_default_branch(run) {
                    of_default_branch.push(failure);
                } else if failure.change.is_some() && !step.is_empty() && !is_inherited(&failure, &on_default, data) {
                    of_changes.push(failure);
                }
            }
        }
        Self {
            flaky: grouped(flaky, Failure::job_subject),
            of_changes: grouped(of_changes, |failure| format!("{}/{}", failure.job_subject(), failure.definition.step)),
            of_default_branch,
        }
    }

    /// The newest job of each of the largest groups.
    pub fn worth_quoting(&self, most: usize) -> Vec<&'a Job> {
        let mut groups: Vec<&Vec<Failure>> = self.flaky.iter().chain(&self.of_changes).collect();
        groups.retain(|group| group.len() >= FEWEST_QUOTED);
        groups.sort_by_key(|group| Reverse(group.len()));
        groups.iter().take(most).map(|group| group[0].job).collect()
    }
}

impl Failure<'_> {
    /// The same for every leg of a matrix.
    pub fn job_subject(&self) -> String {
        format!("{}/{}", apex_model::path::name(self.run.workflow()), self.definition.job)
    }
}

fn grouped<'a>(failures: Vec<Failure<'a>>, subject: impl Fn(&Failure<'a>) -> String) -> Vec<Vec<Failure<'a>>> {
    let (mut groups, mut seen) = (BTreeMap::<String, Vec<Failure>>::new(), BTreeSet::new());
    for failure in failures {
        if seen.insert((subject(&failure), failure.run.id)) {
            groups.entry(subject(&failure)).or_default().push(failure);
        }
    }
    groups.into_values().collect()
}

/// Two jobs of one attempt may share a name, so the pass must come from a later one, in which none of them failed.
fn passed_later(failed: &Job, jobs: &[Job]) -> bool {
    let namesakes = || jobs.iter().filter(|job| job.name == failed.name);
    let last = namesakes().map(|job| job.run_attempt).max().unwrap_or(0);
    last > failed.run_attempt
        && namesakes().filter(|job| job.run_attempt == last).all(|job| job.conclusion == "success")
}

/// Only a push tests exactly its commit: a pull request's run tests a merge with a base that moves.
fn passed_in_twin(failed: &Run, runs: &[Run]) -> bool {
    let identity = |run: &'_ Run| (run.event == "push", run.workflow().to_owned(), run.head_branch.clone());
    let mut later = runs.iter().filter(|run| run.head_sha == failed.head_sha && run.created_at > failed.created_at);
    failed.event == "push"
        && !failed.head_sha.is_empty()
        && later.any(|run| run.has_passed() && identity(run) == identity(failed))
}

/// Whether the same step was failing on the default branch when the run began.
fn is_inherited(failure: &Failure, on_default: &[&Run], data: &Data) -> bool {
    let (workflow, began) = (failure.run.workflow(), failure.run.created_at);
    let base = on_default.iter().find(|base| base.workflow() == workflow && base.created_at <= began);
    let base =
        base.filter(|base| base.has_failed() && began.as_second() - base.created_at.as_second() < EXCUSE_DAYS * DAY);
    let fails_alike = |job: &Job| job.failed_step().is_some_and(|step| step.name == failure.step);
    base.is_some_and(|base| data.jobs.get(&base.id).is_none_or(|jobs| jobs.iter().any(fails_alike)))
}
