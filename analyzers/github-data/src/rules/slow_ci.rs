use apex_model::EvidenceType;
use apex_model::rule::prelude::*;

use crate::ci::Pace;
use crate::facts::{Facts, date};

pub const INFO: RuleInfo = RuleInfo {
    id: "slow-ci",
    subcategory: Subcategory::SlowFeedback,
    summary: "The slowest workflow keeps a pull request waiting for 20 minutes or more, by its median.",
    why: "An agent that waits for CI idles or gives up, and each fix costs the whole wait again.",
    example: "Pull requests wait 42 minutes for `ci.yml`",
};

/// From here on, only a few rounds fit in a working day.
const VERY_SLOW_SECONDS: i64 = 45 * 60;

pub fn check(facts: &Facts) -> Vec<Problem> {
    Vec::from_iter(
        Pace::of_slowest(&facts.data.runs.records, &facts.changes, facts.workflows).map(|pace| problem(facts, &pace)),
    )
}

fn problem(facts: &Facts, pace: &Pace) -> Problem {
    let minutes = |seconds: i64| count((seconds as usize + 30) / 60, "minute");
    let (run, wait) = (pace.typical, minutes(pace.median_seconds));
    let workflow = path::name(run.workflow());
    let slowest =
        facts.data.typical_jobs.iter().filter_map(|job| Some((job.seconds()?, job))).max_by_key(|timed| timed.0);
    let mut detail = format!("A run of median length, on {}", date(run.created_at));
    if let Some((seconds, job)) = slowest {
        detail += &format!("; its longest job, {}, took {}", code(&job.name), minutes(seconds));
        let step = job.steps.iter().filter_map(|step| Some((step.seconds()?, step))).max_by_key(|timed| timed.0);
        detail.extend(step.map(|(seconds, step)| format!(", with {} in {}", minutes(seconds), code(&step.name))));
    }
    let (action, how) = match slowest {
        Some((seconds, job)) if 2 * seconds >= pace.median_seconds => (
            format!("Shorten the {} job", code(&job.name)),
            "Cache what it builds, split it into shards, or run its slow part only in the merge queue.",
        ),
        _ => (
            format!("Shorten the path through {}", code(workflow)),
            "Open the cited run to see what waits for what: jobs that need each other, or a queue for runners.",
        ),
    };
    INFO.problem("slow-ci", workflow, format!("Pull requests wait {wait} for {}", code(workflow)))
        .describe(format!(
            "That is the median of its last {} that passed at the first attempt.",
            count(pace.runs, "run")
        ))
        .cite_all(facts.workflows.cite_file(run.workflow(), "The slowest workflow on pull requests"))
        .cite(Evidence::new(EvidenceType::CiOutput, facts.run_url(run), detail))
        .impact(
            if pace.median_seconds >= VERY_SLOW_SECONDS { 6 } else { 4 },
            format!("Each push that it checks waits about {wait}."),
        )
        .effort(5, "Reworking a workflow, and timing it.")
        .confidence(Confidence::Medium)
        .action(ActionType::ConfigureTools, action, how)
}
