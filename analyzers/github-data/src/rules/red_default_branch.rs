use std::collections::BTreeMap;

use apex_model::EvidenceType;
use apex_model::rule::prelude::*;

use crate::facts::{Facts, date, first_few, since};
use crate::records::Run;

pub const INFO: RuleInfo = RuleInfo {
    id: "red-default-branch",
    subcategory: Subcategory::SlowFeedback,
    summary: "A workflow often fails on the default branch.",
    why: "An agent that starts from a broken branch cannot tell its own failures from those that it found there.",
    example: "`ci.yml` failed on 12 of the last 40 pushes to `main`",
};

/// Fewer pushes give no rate.
const FEWEST_PUSHES: usize = 10;
/// Fewer failed pushes are bad luck.
const FEWEST_FAILURES: usize = 4;
/// One start in five from a broken branch.
const SMALLEST_SHARE: f64 = 0.2;
/// Older pushes say little about the branch today.
const MOST_PUSHES: usize = 100;
/// This many passes in a row mean that it has been repaired.
const REPAIRED_AFTER: usize = 15;

pub fn check(facts: &Facts) -> Vec<Problem> {
    let mut by_workflow: BTreeMap<&str, Vec<&Run>> = BTreeMap::new();
    let runs =
        facts.data.runs.records.iter().filter(|run| run.has_verdict() && facts.changes.is_on_default_branch(run));
    runs.for_each(|run| by_workflow.entry(run.workflow()).or_default().push(run));
    by_workflow.retain(|workflow, _| !facts.workflows.is_gone(workflow) && checks_code(facts, workflow));
    by_workflow.values().filter_map(|runs| problem(facts, &runs[..runs.len().min(MOST_PUSHES)])).collect()
}

/// A failed deployment leaves the code as good as it was.
fn checks_code(facts: &Facts, workflow: &str) -> bool {
    let delivers = regex!(
        r"(?i)deploy|release|publish|pages|docs|sync|mirror|nightly|docker|image|bench|scorecard|label|stale|\bcd\b"
    );
    facts.workflows.has_gates(workflow) || !delivers.is_match(path::name(workflow))
}

fn problem(facts: &Facts, runs: &[&Run]) -> Option<Problem> {
    let failed: Vec<&Run> = runs.iter().copied().filter(|run| run.has_failed()).collect();
    let is_red = runs.len() >= FEWEST_PUSHES
        && failed.len() >= FEWEST_FAILURES
        && failed.len() as f64 >= SMALLEST_SHARE * runs.len() as f64
        && runs.iter().take(REPAIRED_AFTER).any(|run| run.has_failed());
    if !is_red {
        return None;
    }
    let (workflow, branch) = (path::name(runs[0].workflow()), code(&facts.data.default_branch));
    let cite = |run: &&Run| match facts.failures.of_default_branch.iter().find(|failure| failure.run.id == run.id) {
        Some(failure) => facts.cite_failure(failure, format!("{} failed", code(&failure.job.name))),
        None => {
            Evidence::new(EvidenceType::CiOutput, facts.run_url(run), format!("Failed on {}", date(run.created_at)))
        }
    };
    let rate = format!("{} of the pushes {}", percent(failed.len(), runs.len()), since(runs));
    let state = if runs[0].has_failed() { "The newest run failed too." } else { "The newest run passed." };
    let title = format!("{} failed on {} of the last {} pushes to {branch}", code(workflow), failed.len(), runs.len());
    let problem = INFO
        .problem("red-branch", workflow, title)
        .describe(format!("That is {rate}. {state}"))
        .cite_all(facts.workflows.cite_file(runs[0].workflow(), "The workflow that fails"))
        .cite_all(first_few(failed.iter().map(cite), "run"))
        .impact(if 2 * failed.len() >= runs.len() { 7 } else { 5 }, format!("It failed on {rate}."))
        .effort(4, "Repairing the cited jobs, and one setting of the branch.")
        .confidence(Confidence::Medium)
        .action(
            ActionType::ConfigureTools,
            format!("Keep {} passing on {branch}", code(workflow)),
            "Repair the cited jobs, then require them before a merge, on an up-to-date branch or in a merge queue.",
        );
    Some(problem)
}
