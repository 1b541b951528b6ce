use apex_model::rule::prelude::*;

use crate::ci::Failure;
use crate::facts::{Facts, first_few, since};

pub const INFO: RuleInfo = RuleInfo {
    id: "flaky-check",
    subcategory: Subcategory::SlowFeedback,
    summary: "A CI job fails, and then passes on the same commit.",
    why: "An agent takes every failure for its own, and changes working code until the job happens to pass.",
    example: "The `e2e` job failed and then passed unchanged in 9 of 120 runs",
};

/// One outage makes any job fail once or twice.
const FEWEST_FLAKES: usize = 3;
/// Runners themselves fail about this often.
const SMALLEST_SHARE: f64 = 0.01;
/// From this share on, most changes of several pushes meet it.
const HIGH_SHARE: f64 = 0.1;

pub fn check(facts: &Facts) -> Vec<Problem> {
    facts.failures.flaky.iter().filter_map(|flakes| problem(facts, flakes)).collect()
}

fn problem(facts: &Facts, flakes: &[Failure]) -> Option<Problem> {
    // A flake from before the runs that were examined in full has nothing to be counted against.
    let is_examined =
        |flake: &Failure| facts.examined.last().is_some_and(|oldest| flake.run.created_at >= oldest.created_at);
    let flakes = &flakes[..flakes.iter().take_while(|flake| is_examined(flake)).count()];
    let newest = flakes.first()?;
    let runs = facts.examined.iter().filter(|run| run.workflow() == newest.run.workflow()).count().max(flakes.len());
    let share = flakes.len() as f64 / runs as f64;
    if flakes.len() < FEWEST_FLAKES || share < SMALLEST_SHARE {
        return None;
    }
    let in_step = |step: &str| flakes.iter().filter(|flake| flake.step == step).count();
    let usual = flakes.iter().rev().max_by_key(|flake| in_step(flake.step))?;
    let (job, step) = (code(&newest.definition.job), code(usual.step));
    let where_it_failed = match usual.step {
        "" => "Most often it died outside any step.".to_owned(),
        name if in_step(name) == flakes.len() => format!("The step was {step} each time."),
        name => format!("The step was {step} in {} of the {} failures.", in_step(name), flakes.len()),
    };
    let (action, how) = match usual.definition.is_chore || usual.step.is_empty() {
        true => (
            format!("Make the set-up of {job} reliable"),
            "Cache or retry what it downloads, and check the runner's limits.",
        ),
        false => (
            format!("Fix or quarantine what fails at random in {step}"),
            "Compare the cited logs for what they share. Until it is fixed, name it in the guide as known to be flaky.",
        ),
    };
    let cite = |flake: &Failure| {
        let commit = flake.run.head_sha.get(..7).unwrap_or("one commit");
        facts.cite_failure(flake, format!("{} failed and then passed at {commit}", code(&flake.job.name)))
    };
    let rate = format!("{} of all the workflow's runs {}", percent(flakes.len(), runs), since(&facts.examined));
    let title = format!("The {job} job failed and then passed unchanged in {} of {runs} runs", flakes.len());
    let problem = INFO
        .problem("flaky", &newest.job_subject(), title)
        .describe(format!(
            "That is {rate}. A flake shows only when somebody repeats the run, so there may be more. {where_it_failed}"
        ))
        .cite_all(usual.definition.place.and_then(|place| facts.workflows.cite(place, "Where it fails most")))
        .cite_all(first_few(flakes.iter().map(cite), "run"))
        .impact(if share >= HIGH_SHARE && flakes.len() > FEWEST_FLAKES { 7 } else { 5 }, format!("It misled {rate}."))
        .effort(5, "Finding a cause that shows only now and then.")
        .action(ActionType::AddTests, action, how);
    Some(problem)
}
