//! Decides what to read, cheapest first, and shares the budget of requests among the parts.

pub mod data;
mod details;
mod listing;
pub mod log;
mod reader;

use std::collections::{BTreeMap, BTreeSet};

use apex_model::{Availability, Gap, Reason, time, words};
use jiff::Timestamp;

use crate::api::{Api, BUDGET, Fault, PAGE, Part, Shape, is_repository_name};
use crate::authors::Author;
use crate::ci::{Changes, Failures, Pace, Workflows};
use crate::collect::reader::Reader;
use crate::records::{Listed, Pull, Repository, Run};
use data::Data;
use listing::List;

pub use listing::Listing;

const REPOSITORY: Part = Part { name: "the repository", permission: "contents" };

const PULLS: List = List {
    part: Part { name: "pull requests", permission: "pull-requests" },
    shape: Shape::List,
    query: |_, _| format!("/pulls?state=all&sort=updated&direction=desc&per_page={PAGE}"),
    is_capped: false,
    most: 15 * PAGE,
    overlap: 0,
};
const REVIEW_COMMENTS: List = List {
    part: Part { name: "review comments", permission: "pull-requests" },
    query: |from, _| format!("/pulls/comments?since={from}&sort=updated&direction=desc&per_page={PAGE}"),
    most: 30 * PAGE,
    ..PULLS
};
const CONVERSATION: List = List {
    part: Part { name: "conversation comments", permission: "pull-requests" },
    query: |from, _| format!("/issues/comments?since={from}&sort=updated&direction=desc&per_page={PAGE}"),
    most: 20 * PAGE,
    ..PULLS
};
const RUNS: List = List {
    part: Part { name: "CI runs", permission: "actions" },
    shape: Shape::Field("workflow_runs"),
    query: |from, to| format!("/actions/runs?created={from}..{to}&exclude_pull_requests=true&per_page={PAGE}"),
    is_capped: true,
    most: 60 * PAGE,
    // A run that is repeated keeps its place, and people repeat runs within hours.
    overlap: 5 * PAGE,
};

/// Each takes two requests, as it lies behind a redirect.
const MOST_LOGS: usize = 8;
/// For the repository itself, a typical run's jobs, and retries.
const SPARE_REQUESTS: usize = 14;
/// Reviews add little to the comments, so jobs come first beyond one part in this many.
const REVIEW_DIVISOR: usize = 4;
const MOST_REVIEWS: usize = 100;

pub fn collect(api: Api, workflows: &Workflows, start: Timestamp, now: Timestamp) -> Availability<Data> {
    let mut reader = Reader { api, gaps: BTreeSet::new() };
    let repository = reader.repository()?;
    let endpoint = &reader.api.client.endpoint;
    let mut data = Data {
        web: format!("{}/{}", endpoint.web, endpoint.repository),
        default_branch: repository.default_branch,
        start,
        now,
        pulls: reader.list(&PULLS, start, now),
        review_comments: reader.list(&REVIEW_COMMENTS, start, now),
        runs: reader.list(&RUNS, start, now),
        conversation: reader.list(&CONVERSATION, start, now),
        reviews: BTreeMap::new(),
        jobs: BTreeMap::new(),
        typical_jobs: Vec::new(),
        logs: BTreeMap::new(),
        gaps: Vec::new(),
    };
    data.runs.records.retain(|run| run.created_at <= now);
    data.pulls.records.retain(|pull| pull.created_at <= now);
    reader.details(&mut data, workflows);

    let Reader { api, gaps } = reader;
    // A cache that cannot be written costs requests next time, and nothing else.
    let _ = api.cache.save(gaps.iter().all(|gap| matches!(gap.reason, Reason::RequestBudget | Reason::Expired)));
    data.gaps = gaps.into_iter().collect();
    match data.gaps.first() {
        Some(gap) if data.pulls.since.is_none() && data.runs.since.is_none() => Err(gap.clone()),
        _ => Ok(data),
    }
}

/// Asks for one record of each kind that needs a permission of its own.
pub fn probe(api: Api) -> Availability<Vec<Gap>> {
    let mut reader = Reader { api, gaps: BTreeSet::new() };
    reader.repository()?;
    let mut ask = |list: List, path: &str| {
        let url = reader.api.client.endpoint.url(&format!("{path}?per_page=1"));
        reader.api.fetch::<serde_json::Value>(&url, list.shape, None).err().map(|fault| fault.gap(list.part))
    };
    Ok([ask(PULLS, "/pulls"), ask(RUNS, "/actions/runs")].into_iter().flatten().collect())
}

impl Reader {
    /// A renamed repository answers through a redirect, and is asked by its new name from then on.
    fn repository(&mut self) -> Availability<Repository> {
        let page = self.api.page::<Repository>(&self.api.client.endpoint.url(""), Shape::One);
        let found = page.and_then(|mut page| {
            page.records.pop().filter(|found| is_repository_name(&found.full_name)).ok_or(Fault::Malformed)
        });
        let repository = found.map_err(|fault| fault.gap(REPOSITORY))?;
        self.api.client.endpoint.repository.clone_from(&repository.full_name);
        Ok(repository)
    }

    fn list<T: Listed>(&mut self, list: &List, start: Timestamp, now: Timestamp) -> Listing<T> {
        let listing = list.read::<T>(&mut self.api, start, now);
        self.gaps.extend(listing.fault.map(|fault| fault.gap(list.part)));
        if let Some(since) = listing.since.filter(|_| listing.is_cut) {
            let (most, since) = (words::thousands(list.most as u64), time::date(since.as_second()));
            let detail = format!("the newest {most} {} were read, back to {since}", list.part.name);
            self.gaps.insert(Gap::new(Reason::RequestBudget, detail));
        }
        listing
    }

    fn details(&mut self, data: &mut Data, workflows: &Workflows) {
        // What the lists cost without a cache, so that the sample is the same with one.
        let lengths = [
            data.pulls.records.len(),
            data.review_comments.records.len(),
            data.conversation.records.len(),
            data.runs.records.len(),
        ];
        let listed: usize = lengths.iter().map(|length| length / PAGE + 2).sum();
        let allowance = BUDGET.saturating_sub(listed + 2 * MOST_LOGS + SPARE_REQUESTS);

        let pulls: Vec<&Pull> =
            data.pulls.records.iter().filter(|pull| Author::of(pull) != Author::Automation).collect();
        let changes = Changes::new(&data.pulls.records, &data.default_branch);
        let runs: Vec<&Run> = data.runs.records.iter().filter(|run| changes.needs_jobs(run)).collect();
        data.jobs = self.jobs(&runs, allowance - pulls.len().min(allowance / REVIEW_DIVISOR));
        let spent: usize = data.jobs.values().map(|jobs| jobs.len().div_ceil(PAGE).max(1)).sum();

        if let Some(pace) = Pace::of_slowest(&data.runs.records, &changes, workflows) {
            data.typical_jobs = self.jobs(&[pace.typical], 1).into_values().flatten().collect();
        }
        let logs = self.logs(&Failures::sort(data, &changes, workflows).worth_quoting(MOST_LOGS));
        data.logs = logs;
        data.reviews = self.reviews(&pulls, allowance.saturating_sub(spent).min(MOST_REVIEWS));
    }
}
