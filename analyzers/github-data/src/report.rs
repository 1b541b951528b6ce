//! Says how much was read, and where reviewers were active.

use std::collections::BTreeMap;

use apex_model::{Activity, Covered, Scope};

use crate::authors::Author;
use crate::facts::{Facts, date};

pub fn scope(facts: &Facts) -> Scope {
    let data = facts.data;
    let mut scope = Scope { gaps: data.gaps.clone(), covered: covered(facts), ..Scope::default() };
    let (pulls, runs) = (&data.pulls.records, &data.runs.records);
    let by_agents = pulls.iter().filter(|pull| matches!(Author::of(pull), Author::Agent(_))).count();
    for (metric, since, value) in [
        ("pull_requests", data.pulls.since, pulls.len()),
        ("agent_pull_requests", data.pulls.since, by_agents),
        ("pull_requests_with_reviews_read", data.pulls.since, data.reviews.len()),
        ("review_comments", data.review_comments.since, data.review_comments.records.len()),
        ("conversation_comments", data.conversation.since, data.conversation.records.len()),
        ("runs", data.runs.since, runs.len()),
        ("failed_runs", data.runs.since, runs.iter().filter(|run| run.has_failed()).count()),
        ("runs_with_jobs_read", data.runs.since, data.jobs.len()),
        ("logs_quoted", data.runs.since, data.logs.len()),
    ] {
        if since.is_some() {
            scope.measure(metric, value);
        }
    }
    scope
}

/// GitHub deletes runs after about 90 days, so their span starts at the oldest one and not with the window.
fn covered(facts: &Facts) -> Vec<Covered> {
    let data = facts.data;
    let spans = [
        ("pull requests", data.pulls.since),
        ("review comments", data.review_comments.since),
        ("conversation comments", data.conversation.since),
        ("CI runs", data.runs.records.last().map(|oldest| oldest.created_at)),
        ("failed CI jobs", facts.examined.last().map(|oldest| oldest.created_at)),
    ];
    let span = |(what, since): (&str, Option<_>)| {
        Some(Covered { what: what.to_owned(), from: date(since?), to: date(data.now) })
    };
    spans.into_iter().filter_map(span).collect()
}

pub fn activity(facts: &Facts) -> BTreeMap<String, Activity> {
    let mut activity: BTreeMap<String, Activity> = BTreeMap::new();
    let files = facts.remarks.iter().filter_map(|remark| remark.path);
    for file in files.filter(|file| facts.files.get(file).is_some() && facts.files.is_scanned(file)) {
        activity.entry(file.to_owned()).or_default().review_comments += 1;
    }
    activity
}
