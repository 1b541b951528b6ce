use apex_core::git::{BlobReader, Commit};
use apex_core::rule::prelude::*;
use apex_core::time::DAY;

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "agent-rework",
    subcategory: Subcategory::Rework,
    summary: "Agents' commits in a folder are fixed or reverted clearly more often than others' there.",
    why: "People know something about that code that agents are not told.",
    example: "Agents' changes to `src/sync` are soon fixed more often than others': 64% against 18%",
};

/// On each side. Fewer cannot tell a gap from chance.
const FEWEST_COMMITS: usize = 10;
const SOON_DAYS: i64 = 7;
const LEAST_RATIO: f64 = 2.0;
/// Many folders are tested at once, so the bar is well above the usual two standard deviations.
const LEAST_SURPRISE: f64 = 3.0;
/// A larger commit is likelier to be followed by a fix, whoever made it.
const MOST_FILES: usize = 4;
const CITED: usize = 3;

pub fn check(facts: &Facts) -> Vec<Insight> {
    let mut folders: Vec<_> = facts.work_by_folder().into_iter().collect();
    // The same commits often span neighbouring folders, so only the busiest is reported.
    folders.sort_by_key(|(_, commits)| std::cmp::Reverse(commits.len()));
    folders.iter().find_map(|(folder, commits)| insight(facts, folder, commits)).into_iter().collect()
}

/// The fix that soon took out lines which the commit had added to one of its files in `folder`.
fn rework<'a>(facts: &Facts<'a>, reader: &BlobReader, commit: &Commit, folder: &str) -> Option<&'a Commit> {
    commit.touched.iter().filter(|file| path::parent(file) == folder && facts.is_source(file)).find_map(|file| {
        let work = facts.history.work_on(file);
        let later = work[..work.iter().position(|own| own.id == commit.id)?].iter().rev();
        let mut fixes = later
            .take_while(|next| next.time.saturating_sub(commit.time) <= SOON_DAYS * DAY)
            .filter(|next| next.is_fix())
            .peekable();
        let (added, _) = fixes.peek().and_then(|_| commit.change(file))?.lines(reader);
        fixes.find(|fix| fix.change(file).is_some_and(|change| !change.lines(reader).1.is_disjoint(&added))).copied()
    })
}

fn insight(facts: &Facts, folder: &str, commits: &[&Commit]) -> Option<Insight> {
    let comparable = commits.iter().copied().filter(|commit| {
        !commit.is_fix() && commit.touched.iter().filter(|file| facts.is_source(file)).count() <= MOST_FILES
    });
    let (by_agents, by_others): (Vec<&Commit>, Vec<&Commit>) = comparable.partition(|commit| commit.agent.is_some());
    if by_agents.len().min(by_others.len()) < FEWEST_COMMITS {
        return None;
    }
    let reader = facts.history.reader();
    let reworked: Vec<(&Commit, &Commit)> =
        by_agents.iter().filter_map(|commit| Some((*commit, rework(facts, &reader, commit, folder)?))).collect();
    let others_reworked = by_others.iter().filter(|commit| rework(facts, &reader, commit, folder).is_some()).count();
    let (agents, others) = (by_agents.len() as f64, by_others.len() as f64);
    let (rate, base, pooled) = (
        reworked.len() as f64 / agents,
        others_reworked as f64 / others,
        (reworked.len() + others_reworked) as f64 / (agents + others),
    );
    let surprise = (rate - base) / (pooled * (1.0 - pooled) * (1.0 / agents + 1.0 / others)).sqrt();
    let is_clear = rate >= LEAST_RATIO * base && surprise >= LEAST_SURPRISE;
    let (area, shares) = (
        code(folder),
        format!("{} against {}", percent(reworked.len(), by_agents.len()), percent(others_reworked, by_others.len())),
    );
    let figures = format!(
        "A fix changed the new lines within {SOON_DAYS} days for {} of {agents} commits marked as an agent's, and {others_reworked} of {others} others",
        reworked.len()
    );
    is_clear.then(|| {
        INFO.insight(
            "rework",
            folder,
            format!("Agents' changes to {area} are soon fixed more often than others': {shares}"),
        )
        .cite(Evidence::file(folder, format!("{figures}; the newest {CITED} are cited")).about(folder))
        .cite_all(reworked.iter().take(CITED).flat_map(|(commit, fix)| {
            [
                Evidence::commit(commit, "An agent's change"),
                Evidence::commit(fix, format!("The fix after {}", commit.short_id())),
            ]
        }))
        .impact(5, format!("{} by agents needed a fix.", count(reworked.len(), "commit")))
        .effort(3, "Reading the fixes, and writing a short guide.")
        .confidence(Confidence::Medium)
        .action(
            ActionType::CreateContext,
            format!("Write down what agents get wrong in {area}"),
            format!("Read the cited fixes, and put what they share in {}.", code(&path::child(folder, "AGENTS.md"))),
        )
    })
}
