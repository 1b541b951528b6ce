use std::cmp::Reverse;
use std::collections::BTreeSet;

use apex_history::{Commit, Intent};
use apex_model::rule::prelude::*;

use crate::facts::{Facts, cite_commits, surprise};

pub const INFO: RuleInfo = RuleInfo {
    id: "revert-cluster",
    subcategory: Subcategory::Rework,
    summary: "Changes to one folder are reverted far more often than changes elsewhere. A mark by default.",
    why: "Changes there pass the checks and still turn out wrong, so an agent's will too.",
    example: "4 of 31 changes to the files directly in `src/sync` were reverts",
};

/// In one folder.
const FEWEST_REVERTS: usize = 3;
/// In standard deviations above the rate of reverts elsewhere.
const LEAST_SURPRISE: f64 = 3.0;
const MOST_SHOWN: usize = 1;

pub fn check<'a>(facts: &Facts<'a>) -> Vec<Problem> {
    let is_revert = |commit: &&Commit| {
        commit.intent == Intent::Revert && commit.subject.to_lowercase().matches("revert").count() == 1
    };
    let all_reverts = facts.work.iter().copied().filter(is_revert).count();
    let judge = |(folder, commits): (&&str, &Vec<&'a Commit>)| {
        let reverts: Vec<&Commit> = commits.iter().copied().filter(is_revert).collect();
        let elsewhere = (all_reverts - reverts.len(), facts.work.len() - commits.len());
        let is_cluster = facts.recur(&reverts, FEWEST_REVERTS)
            && reverts.len() >= FEWEST_REVERTS
            && surprise(reverts.len(), commits.len(), elsewhere.0 as f64 / elsewhere.1.max(1) as f64) >= LEAST_SURPRISE;
        is_cluster.then(|| (problem(facts, folder, &reverts, commits.len(), elsewhere), reverts))
    };
    let mut clusters: Vec<_> = facts.work_by_folder.iter().rev().filter_map(judge).collect();
    clusters.sort_by_key(|(_, reverts)| Reverse(reverts.len()));
    // One revert often spans several folders, and counts for the worst of them.
    let mut counted = BTreeSet::new();
    clusters.retain(|(_, reverts)| reverts.iter().filter(|revert| counted.insert(revert.id)).count() >= FEWEST_REVERTS);
    show_at_most(MOST_SHOWN, clusters.into_iter().map(|(problem, _)| problem))
}

fn problem(facts: &Facts, folder: &str, reverts: &[&Commit], commits: usize, elsewhere: (usize, usize)) -> Problem {
    let rates = format!(
        "{} of its changes {} were reverts, against {} elsewhere",
        percent(reverts.len(), commits),
        facts.history.since(),
        percent(elsewhere.0, elsewhere.1)
    );
    INFO.problem(
        "reverts",
        folder,
        format!("{} of {commits} changes to the files directly in {} were reverts", reverts.len(), code(folder)),
    )
    .cite(Evidence::file(folder, rates).about(folder))
    .cite_all(cite_commits(reverts, "Reverted"))
    .impact(5, format!("{} had to be undone.", count(reverts.len(), "change")))
    .effort(4, "Finding what the checks missed.")
    .confidence(Confidence::Medium)
    .quiet()
    .action(
        ActionType::AddTests,
        format!("Add the tests that would have stopped the reverted changes to {}", code(folder)),
        "Each cited commit undid a change. Read them for what a test could have caught.",
    )
}
