use std::cmp::Reverse;
use std::collections::BTreeMap;

use apex_files::Role;
use apex_history::Commit;
use apex_model::rule::prelude::*;

use crate::facts::{Facts, cite_commits};

pub const INFO: RuleInfo = RuleInfo {
    id: "knowledge-silo",
    subcategory: Subcategory::TribalKnowledge,
    summary: "In a team, a busy folder has one author and no documentation. A mark by default.",
    why: "What that code needs is in one person's head, where no agent or reviewer can look it up.",
    example: "One person made all 26 changes to `src/billing`, and no doc describes it",
};

/// To the folder, in the window.
const FEWEST_COMMITS: usize = 15;
/// A team has this many people with `REGULAR` commits each.
const SMALLEST_TEAM: usize = 3;
const REGULAR: usize = 5;
const MOST_SHOWN: usize = 1;

pub fn check(facts: &Facts) -> Vec<Problem> {
    let mut by_author: BTreeMap<usize, usize> = BTreeMap::new();
    facts.work.iter().for_each(|commit| *by_author.entry(commit.author).or_default() += 1);
    let team = by_author.values().filter(|commits| **commits >= REGULAR).count();
    let is_silo = |(folder, commits): &(&&str, &Vec<&Commit>)| {
        let author = commits[0].author;
        // Someone who writes most of everything is a maintainer, not a silo.
        let is_maintainer = (by_author[&author].saturating_sub(commits.len())) * 3 > facts.work.len() - commits.len();
        let others_ever = || {
            facts
                .history
                .all()
                .iter()
                .filter(|commit| {
                    commit.is_work()
                        && commit.author != author
                        && commit.changes.iter().any(|change| path::is_within(&change.path, folder))
                })
                .count()
        };
        team >= SMALLEST_TEAM
            && commits.len() >= FEWEST_COMMITS
            && commits.iter().all(|commit| commit.author == author)
            && !is_maintainer
            && others_ever() <= 1
            && !is_documented(facts, folder)
    };
    let mut silos: Vec<_> = facts.work_by_folder.iter().rev().filter(is_silo).collect();
    silos.sort_by_key(|(_, commits)| Reverse(commits.len()));
    show_at_most(MOST_SHOWN, silos.iter().map(|(folder, commits)| problem(facts, folder, commits, team)))
}

fn is_documented(facts: &Facts, folder: &str) -> bool {
    let name = path::name(folder).to_lowercase();
    let mut code = facts
        .files
        .under(folder)
        .iter()
        .map(|file| file.path.clone())
        .chain([format!("{folder}.rs")])
        .filter_map(|file| facts.files.ask(&file, "has module comment", apex_syntax::has_module_comment));
    code.any(|has_comment| has_comment)
        || facts.files.with_role(Role::Doc).any(|doc| {
            let home = path::parent(&doc.path);
            let is_near = path::is_within(&doc.path, folder) || !home.is_empty() && path::is_within(folder, home);
            is_near || doc.path.to_lowercase().contains(&name) || facts.files.contains(&doc.path, folder)
        })
}

fn problem(facts: &Facts, folder: &str, commits: &[&Commit], team: usize) -> Problem {
    let area = code(folder);
    INFO.problem(
        "silo",
        folder,
        format!("One person made all {} changes to {area}, and no doc describes it", commits.len()),
    )
    .having_searched(&[Input::Guides])
    .cite(
        Evidence::file(
            folder,
            format!(
                "One author {}, in a team of {team} regular ones; no doc is beside it or names it",
                facts.history.since()
            ),
        )
        .about(folder),
    )
    .cite_all(cite_commits(commits, "By that author"))
    .impact(4, format!("{} went there.", count(commits.len(), "commit")))
    .effort(3, "A page from its author.")
    .confidence(Confidence::Medium)
    .quiet()
    .action(
        ActionType::CreateContext,
        format!("Ask its author for a short {}", code(&path::child(folder, "AGENTS.md"))),
        "What it is for, what must stay true, and how to test it.",
    )
}
