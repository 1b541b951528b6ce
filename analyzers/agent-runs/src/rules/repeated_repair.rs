use std::collections::{BTreeSet, HashSet};

use apex_commands::Gate;
use apex_model::redact;
use apex_model::rule::prelude::*;

use crate::facts::{Facts, Pattern};
use crate::find::{Folder, Run};
use crate::record::{Record, items};

pub const INFO: RuleInfo = RuleInfo {
    id: "repeated-repair",
    subcategory: Subcategory::Rework,
    summary: "Unattended runs keep having to repair the same check, or the same kind of review finding.",
    why: "Each repair is another round of pushing and waiting, and a run has only a few before it stops.",
    example: "Unattended runs had to repair the check `lint` in 4 of 9 tasks",
};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Repair {
    Check(String),
    /// The run blamed chance or the environment, and not its change.
    UnreliableCheck(String),
    Review(String),
}

pub fn check(facts: &Facts) -> Vec<Problem> {
    let patterns = facts.patterns(|run, record| {
        let mut repairs = run.folder.as_deref().map(|folder| of_delivery(folder, record)).unwrap_or_default();
        repairs.extend(of_record(run, record));
        repairs
    });
    patterns.iter().map(|pattern| problem(facts, pattern)).collect()
}

/// A record has only the checks' last results. Which ones failed on the way is in the delivery's intents.
fn of_delivery(folder: &Folder, record: &Record) -> Vec<(Repair, Evidence)> {
    let done: HashSet<_> = folder.task.of_kind("receipt").map(|entry| entry.data["action_id"].as_str()).collect();
    let mut repairs = Vec::new();
    for entry in folder.task.of_kind("intent").filter(|entry| done.contains(&entry.data["action_id"].as_str())) {
        let payload = &entry.data["payload"];
        let is_chance = ["flaky", "environment"].iter().any(|blamed| payload["taxonomy"] == *blamed);
        let failed = items(&payload["failed_checks"]).iter().filter_map(|name| name.as_str().map(str::to_owned));
        let reviewed = payload["finding_type"].as_str().filter(|_| entry.data["action_kind"] == "repair_review");
        let found = failed.map(if is_chance { Repair::UnreliableCheck } else { Repair::Check });
        let evidence = folder.delivery().cite(Some(entry.line), format!("Repaired in {}", record.task_id));
        repairs.extend(
            found.chain(reviewed.map(|kind| Repair::Review(kind.to_owned()))).map(|one| (one, evidence.clone())),
        );
    }
    repairs
}

fn of_record(run: &Run, record: &Record) -> impl Iterator<Item = (Repair, Evidence)> {
    let failed = record.ci_outcomes.iter().flatten().filter(|outcome| outcome["conclusion"] == "failure");
    let failed = failed.filter_map(|outcome| Some((Repair::Check(outcome["name"].as_str()?.to_owned()), "Failed")));
    let repaired = record.review_findings.iter().flatten().filter(|finding| finding["disposition"] == "repaired");
    let repaired =
        repaired.filter_map(|finding| Some((Repair::Review(finding["id"].as_str()?.to_owned()), "Repaired")));
    failed.chain(repaired).map(|(repair, what)| (repair, run.place.cite(None, format!("{what} in {}", record.task_id))))
}

/// The one thing that the CI job of this name checks. GitHub names a check after its job, with a matrix's values.
fn gate<'a>(facts: &Facts<'a>, check: &str) -> Option<&'a Gate> {
    let commands = facts.workspace.commands().ok()?;
    let names = [check, regex!(r" \(.*\)$").split(check).next().unwrap_or(check)];
    let is_named = |gate: &&Gate| names.contains(&commands.jobs[gate.job].title.as_str());
    let gates: Vec<&Gate> = commands.gates.iter().filter(is_named).collect();
    (gates.iter().map(|gate| gate.subject()).collect::<BTreeSet<_>>().len() == 1).then(|| gates[0])
}

fn problem(facts: &Facts, pattern: &Pattern<Repair>) -> Problem {
    let (share, guide) = (pattern.share(), facts.guide());
    let problem = match &pattern.cause {
        Repair::Check(name) => {
            let gate = gate(facts, name);
            let command = gate.filter(|gate| gate.is_portable()).map(|gate| code(&gate.local_command()));
            let what = command.unwrap_or_else(|| format!("what {} runs", code(name)));
            let subject = gate.map_or_else(|| Subject::Check(redact::name(name)), Gate::subject);
            INFO.problem(
                "check",
                subject.name(),
                format!("Unattended runs had to repair the check {} in {share}", code(name)),
            )
            .about(subject)
            .symptom()
            .effort(2, "One line, or one hook.")
            .action(
                ActionType::AddRule,
                format!("Have agents run {what} before they push"),
                format!("Say so in {guide}; if it says so already, run the check from a hook."),
            )
        }
        Repair::UnreliableCheck(name) => INFO
            .problem(
                "unreliable-check",
                name,
                format!("Runs blamed chance or the environment for {} in {share}", code(name)),
            )
            .effort(5, "The cause has to be found first.")
            .action(
                ActionType::ConfigureTools,
                format!("Make {} reliable", code(name)),
                "Compare its logs in these tasks, and fix or set aside the part that fails.",
            ),
        Repair::Review(kind) => INFO
            .problem(
                "review-finding",
                kind,
                format!("Unattended runs had to repair {} findings in {share}", code(kind)),
            )
            .effort(2, "One paragraph.")
            .action(
                ActionType::AddRule,
                format!("Say in {guide} what reviewers expect about {}", code(kind)),
                "Read these findings, and write down what they have in common.",
            ),
    };
    problem
        .describe(pattern.spread())
        .cite_all(pattern.evidence())
        .impact(if pattern.is_frequent() { 7 } else { 5 }, format!("It cost a round in {share}."))
        .confidence(Confidence::Medium)
}
