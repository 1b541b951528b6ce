//! What costs a request each: a run's jobs, a pull request's reviews and a job's log.
//!
//! None of them changes once it is finished, so each is asked for once. What is read never depends on what the
//! cache holds, or a second scan would give other findings than the first.

use std::collections::BTreeMap;

use apex_model::{Gap, Reason};
use serde::Serialize;
use serde::de::DeserializeOwned;
use url::Url;

use super::log;
use super::reader::Reader;
use crate::api::{Api, Fault, PAGE, Part, Shape};
use crate::records::{Job, Pull, Review, Run};

const JOBS: Part = Part { name: "CI jobs", permission: "actions" };
const LOGS: Part = Part { name: "job logs", permission: "actions" };
const REVIEWS: Part = Part { name: "reviews", permission: "pull-requests" };
/// Enough for the largest matrix that GitHub allows, run twice.
const MOST_PAGES: usize = 6;
/// After this many faults in a row, the rest would fail too.
const MOST_FAULTS: usize = 3;

impl Reader {
    /// By run, for as many of `runs` as `allowance` pays for.
    pub fn jobs(&mut self, runs: &[&Run], allowance: usize) -> BTreeMap<u64, Vec<Job>> {
        let key = |run: &Run| (run.id, format!("jobs/{}/{}", run.id, run.run_attempt));
        self.each(JOBS, runs, allowance, key, |api, run| {
            let url = api.client.endpoint.url(&format!("/actions/runs/{}/jobs?filter=all&per_page={PAGE}", run.id));
            let mut jobs: Vec<Job> = all_pages(api, url, Shape::Field("jobs"))?;
            jobs.iter_mut().for_each(keep_telling_steps);
            Ok(jobs)
        })
    }

    /// By pull request.
    pub fn reviews(&mut self, pulls: &[&Pull], allowance: usize) -> BTreeMap<u64, Vec<Review>> {
        let key = |pull: &Pull| (pull.number, format!("reviews/{}/{}", pull.number, pull.updated_at));
        self.each(REVIEWS, pulls, allowance, key, |api, pull| {
            let url = api.client.endpoint.url(&format!("/pulls/{}/reviews?per_page={PAGE}", pull.number));
            all_pages(api, url, Shape::List)
        })
    }

    /// What each job's log says went wrong.
    pub fn logs(&mut self, jobs: &[&Job]) -> BTreeMap<u64, String> {
        let key = |job: &Job| (job.id, format!("log/{}", job.id));
        let read = self.each(LOGS, jobs, jobs.len(), key, |api, job| {
            match api.download(&api.client.endpoint.url(&format!("/actions/jobs/{}/logs", job.id))) {
                Ok(text) if text.contains("<Code>BlobNotFound</Code>") => Err(Fault::Expired),
                Err(Fault::NotFound) => Err(Fault::Expired),
                outcome => Ok(Vec::from_iter(log::excerpt(&outcome?))),
            }
        });
        read.into_iter().filter_map(|(job, mut excerpt)| Some((job, excerpt.pop()?))).collect()
    }

    fn each<S, T: Serialize + DeserializeOwned>(
        &mut self,
        part: Part,
        subjects: &[&S],
        allowance: usize,
        key: impl Fn(&S) -> (u64, String),
        fetch: impl Fn(&mut Api, &S) -> Result<Vec<T>, Fault>,
    ) -> BTreeMap<u64, Vec<T>> {
        let (mut read, mut spent, mut faults) = (BTreeMap::new(), 0, 0);
        for subject in subjects {
            if spent >= allowance {
                let (name, done, all) = (part.name, read.len(), subjects.len());
                let detail = format!("the newest {done} of {all} lists of {name} were read");
                self.gaps.insert(Gap::new(Reason::RequestBudget, detail));
                break;
            }
            let (id, key) = key(subject);
            let records = match self.api.cache.get::<Vec<T>>(&key) {
                Some(known) => Some(known),
                None if faults >= MOST_FAULTS => None,
                None => {
                    let outcome = fetch(&mut self.api, subject);
                    faults = if outcome.is_ok() { 0 } else { faults + 1 };
                    let outcome = outcome.inspect(|records| self.api.cache.put(&key, records));
                    outcome.map_err(|fault| self.gaps.insert(fault.gap(part))).ok()
                }
            };
            spent += records.as_ref().map_or(1, |records| records.len().div_ceil(PAGE).max(1));
            read.extend(records.map(|records| (id, records)));
        }
        read
    }
}

fn all_pages<T: DeserializeOwned>(api: &mut Api, mut url: Url, shape: Shape) -> Result<Vec<T>, Fault> {
    let mut records = Vec::new();
    for _ in 0..MOST_PAGES {
        let page = api.fetch(&url, shape, None)?;
        if page.records.is_empty() && page.malformed > 0 {
            return Err(Fault::Malformed);
        }
        records.extend(page.records);
        let Some(next) = page.next.and_then(|next| next.parse().ok()) else { return Ok(records) };
        url = next;
    }
    Err(Fault::TooLarge)
}

/// Only the step that failed and the slowest one are ever looked at, and a matrix has thousands of others.
fn keep_telling_steps(job: &mut Job) {
    let slowest = job.steps.iter().max_by_key(|step| step.seconds());
    job.steps = job.failed_step().into_iter().chain(slowest).cloned().collect();
}
