use std::cmp::Reverse;
use std::collections::BTreeSet;

use apex_commands::Purpose;
use apex_model::redact;
use apex_model::rule::prelude::*;

use crate::ci::{Change, Failure};
use crate::facts::{Facts, first_few, since};

pub const INFO: RuleInfo = RuleInfo {
    id: "failing-check",
    subcategory: Subcategory::RepeatedCiFailure,
    summary: "One CI step fails many pull requests, and neither chance nor the default branch is to blame.",
    why: "Each such failure costs a push, a wait and another session, for something that could have been caught before the push.",
    example: "`cargo fmt --check` failed in CI on 14 of 60 pull requests",
};

/// Fewer pull requests than this are bad luck.
const FEWEST_CHANGES: usize = 3;
/// A check is there to fail now and then.
const SMALLEST_SHARE: f64 = 0.1;
/// From this many pull requests, and twice the smallest share, the harm is high.
const MANY_CHANGES: usize = 5;

pub fn check(facts: &Facts) -> Vec<Problem> {
    let mut found = Vec::new();
    for group in facts.failures.of_changes.iter().filter(|group| !group[0].definition.is_chore) {
        let mut seen = BTreeSet::new();
        let failures: Vec<&Failure> = group.iter().filter(|failure| seen.insert(failure.change)).collect();
        let runs = facts.examined.iter().filter(|run| run.workflow() == group[0].run.workflow());
        let checked = runs.filter_map(|run| facts.changes.of(run)).chain(seen.into_iter().flatten());
        let checked = checked.collect::<BTreeSet<Change>>().len();
        if failures.len() >= FEWEST_CHANGES && failures.len() as f64 >= SMALLEST_SHARE * checked as f64 {
            found.push((failures.len(), problem(facts, &failures, checked)));
        }
    }
    // Several steps may run one tool; the one that fails most speaks for them.
    found.sort_by_key(|(failed, _)| Reverse(*failed));
    let mut keys = BTreeSet::new();
    found.into_iter().map(|(_, problem)| problem).filter(|problem| keys.insert(problem.key.clone())).collect()
}

fn problem(facts: &Facts, failures: &[&Failure], checked: usize) -> Problem {
    let (newest, failed) = (failures[0], failures.len());
    let (step, guide) = (&newest.definition, code(facts.context.main_guide_path()));
    // The gate that `ci-gate-unmentioned` would report, so that the two join.
    let gate = step.gates.iter().min_by_key(|gate| (gate.purpose == Purpose::Test, facts.told.covers(gate)));
    let by_name = || step.command.clone().unwrap_or_else(|| format!("{}/{}", newest.job_subject(), step.step));
    let subject = gate.map_or_else(|| Subject::Check(redact::name(&by_name())), |gate| gate.subject());
    let is_told = step.command.as_ref().is_some_and(|command| facts.told.gives(command))
        || gate.is_some_and(|gate| facts.told.covers(gate));
    let is_test = gate.is_some_and(|gate| gate.purpose == Purpose::Test);
    let is_frequent = failed >= MANY_CHANGES && failed as f64 >= 2.0 * SMALLEST_SHARE * checked as f64;

    let what = code(step.command.as_deref().unwrap_or(newest.step));
    let cite = |failure: &&Failure| match failure.change {
        Some(Change::Pull(number)) => facts.cite_failure(failure, format!("Failed pull request {number}")),
        _ => facts.cite_failure(failure, format!("Failed the branch {}", code(&failure.run.head_branch))),
    };
    let share = format!("{} of the pull requests that it checked {}", percent(failed, checked), since(&facts.examined));
    let problem = INFO
        .problem("check", subject.name(), format!("{what} failed in CI on {failed} of {checked} pull requests"))
        .about(subject)
        .symptom()
        .describe(format!("The step {} of the {} job failed {share}.", code(newest.step), code(&step.job)))
        .cite_all(step.place.and_then(|place| facts.workflows.cite(place, "The step that fails")))
        .cite_all(first_few(failures.iter().map(cite), "pull request"))
        // Catching what a change broke is what tests are for.
        .impact(
            if is_test { 4 } else { 5 } + 2 * u8::from(is_frequent && !(is_test && is_told)),
            format!("It failed {share}."),
        )
        .confidence(if is_frequent { Confidence::High } else { Confidence::Medium });
    match &step.command {
        Some(command) if is_told => problem.effort(3, "One hook.").example_fix(command.clone()).action(
            ActionType::ConfigureTools,
            format!("Run {what} from a hook"),
            "The guides mention this check and it is still skipped. Run it from a pre-push hook or the agent's stop hook.",
        ),
        Some(_) => problem.effort(1, "One line.").example_fix(format!("Before you finish, run {what}.")).action(
            ActionType::AddDocs,
            format!("Tell agents in {guide} to run {what} before they push"),
            "It is the command that CI runs, so it fails in the same way before the push.",
        ),
        None => problem.effort(3, "One task, and one line about it.").action(
            ActionType::ConfigureTools,
            format!("Give {what} a local command, and name it in {guide}"),
            "As written, the step cannot be typed outside CI. Put what it does in a task that CI and agents both run.",
        ),
    }
}
