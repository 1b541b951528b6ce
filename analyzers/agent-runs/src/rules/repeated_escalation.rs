use apex_model::rule::prelude::*;
use apex_model::{redact, words};

use crate::facts::{Facts, Pattern};
use crate::find::Run;
use crate::record::{Record, State, items};

pub const INFO: RuleInfo = RuleInfo {
    id: "repeated-escalation",
    subcategory: Subcategory::RepeatedCorrection,
    summary: "Unattended runs keep stopping for a person, at the same point or for the same reason.",
    why: "Each stop leaves the task waiting until somebody has time for it.",
    example: "Unattended runs stopped for a person in 4 of 9 tasks: `repair round limit reached`",
};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Stop {
    PlanBlocked,
    PlanEscalated,
    Delivery(String),
}

pub fn check(facts: &Facts) -> Vec<Problem> {
    facts.patterns(stops).iter().map(|pattern| problem(facts, pattern)).collect()
}

/// Runs that give no reason are not known to be alike. A `cause_hypothesis` is no reason: it is somebody's guess.
fn stops(run: &Run, record: &Record) -> Vec<(Stop, Evidence)> {
    let task = &record.task_id;
    let at_approval = record.human_interventions.iter().flatten().any(|item| item["kind"] == "c3_prime_decision");
    let stop = |reason: &str| Stop::Delivery(words::clip(&redact::snippet(reason.trim()), 160));
    let detail = format!("{task} was handed to a person");
    match (record.terminal_state, &run.folder) {
        (State::MergeReady, _) => Vec::new(),
        (State::Blocked, _) => {
            vec![(Stop::PlanBlocked, run.place.cite(None, format!("The plan of {task} was blocked")))]
        }
        _ if at_approval => vec![(Stop::PlanEscalated, run.place.cite(None, detail))],
        (_, Some(folder)) => {
            let Some(last) = folder.task.of_kind("state").next_back() else { return Vec::new() };
            let reasons = items(&last.data["reasons"]).iter().filter_map(|reason| reason.as_str());
            reasons.map(|reason| (stop(reason), folder.delivery().cite(Some(last.line), &detail))).collect()
        }
        (_, None) => {
            let reasons = record.observation.split("; ").filter_map(|part| part.strip_prefix("reasons="));
            reasons.map(|reason| (stop(reason), run.place.cite(None, &detail))).collect()
        }
    }
}

fn problem(facts: &Facts, pattern: &Pattern<Stop>) -> Problem {
    let (share, guide) = (pattern.share(), facts.guide());
    let for_plans = (
        format!("Say in {guide} what a plan needs to be approved"),
        "Read the reviewers' verdicts in these tasks' `approvals/c3.json`, and write down what the plans lacked.",
    );
    let (subject, title, (action, how)) = match &pattern.cause {
        Stop::PlanBlocked => ("plan-blocked", format!("The agent's plan was blocked in {share}"), for_plans),
        Stop::PlanEscalated => ("plan-escalated", format!("A person had to approve the plan in {share}"), for_plans),
        Stop::Delivery(reason) => (
            reason.as_str(),
            format!("Unattended runs stopped for a person in {share}: {}", code(reason)),
            (
                format!("Write into {guide} how this case is decided"),
                "Look at what the person did in these tasks. If it was the same each time, make it a rule; if it takes a person, keep such tasks out of unattended runs.",
            ),
        ),
    };
    INFO.problem("escalation", subject, title)
        .describe(pattern.spread())
        .cite_all(pattern.evidence())
        .impact(if pattern.is_frequent() { 7 } else { 5 }, format!("It stopped {share}."))
        .effort(3, "Reading a few tasks, and one paragraph.")
        .confidence(Confidence::Medium)
        .action(ActionType::AddRule, action, how)
}
