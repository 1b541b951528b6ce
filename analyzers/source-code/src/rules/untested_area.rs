use std::collections::BTreeMap;

use aho_corasick::AhoCorasick;
use apex_core::git::{Commit, History};
use apex_core::repo::Role;
use apex_core::rule::prelude::*;
use apex_core::source::SourceFile;
use apex_core::text;

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "untested-area",
    subcategory: Subcategory::MissingVerification,
    summary: "In a repository with tests, no test imports or names anything in a busy folder.",
    why: "The suite stays green whatever an agent does there, so it takes a broken change for a good one.",
    example: "No test names anything in `src/export`, which changed 24 times",
};

const FEWEST_COMMITS: usize = 10;
const FEWEST_DEFINITIONS: usize = 5;
/// If more of its changes than this come with a test change, tests reach it from outside.
const MOST_WITH_TESTS: f64 = 0.15;
const MOST_REPORTED: usize = 2;

pub fn check(facts: &Facts) -> Vec<Insight> {
    let Some(history) = facts
        .history
        .filter(|_| facts.files.scanned_folder().is_empty() && facts.files.with_role(Role::Test).next().is_some())
    else {
        return Vec::new();
    };
    let mut by_folder: BTreeMap<&str, Vec<&SourceFile>> = BTreeMap::new();
    facts.product().for_each(|source| by_folder.entry(path::parent(&source.path)).or_default().push(source));
    // Few teams would test scripts and pages, and tests reach commands and routes from outside, without naming them.
    by_folder.retain(|folder, _| !folder.is_empty() && !regex!(r"(?i)(^|/)(\.[^/]+|scripts?|tools?|bin|config|migrations|website|docs?|components|pages|views|xtask|hack|cli|cmd|commands|controllers|routes|api)(/|$)").is_match(folder));
    let is_test = |file: &String| matches!(facts.files.role(file), Some(Role::Test | Role::Fixture));
    let mut busy: Vec<(&str, Vec<&Commit>)> = (by_folder.keys())
        .map(|&folder| {
            (
                folder,
                history
                    .work()
                    .filter(|commit| commit.touched.iter().any(|file| path::parent(file) == folder))
                    .collect::<Vec<_>>(),
            )
        })
        .filter(|(_, commits)| commits.len() >= FEWEST_COMMITS)
        .filter(|(_, commits)| {
            commits.iter().filter(|commit| commit.touched.iter().any(is_test)).count() as f64
                <= MOST_WITH_TESTS * commits.len() as f64
        })
        .collect();
    busy.sort_by_key(|(_, commits)| std::cmp::Reverse(commits.len()));
    let untested = busy.iter().filter(|(folder, _)| !is_reached(facts, folder, &by_folder[folder]));
    untested.take(MOST_REPORTED).map(|(folder, commits)| insight(history, folder, commits)).collect()
}

fn is_reached(facts: &Facts, folder: &str, sources: &[&SourceFile]) -> bool {
    let defined = sources.iter().flat_map(|source| &source.definitions).filter(|found| found.is_top_level);
    let names: Vec<&str> =
        defined.clone().map(|found| found.name.as_str()).filter(|name| name.len() >= 8).chain([folder]).collect();
    let Ok(searcher) = AhoCorasick::new(&names) else { return true };
    let imports_it = |test: &SourceFile| {
        test.imports.iter().filter_map(|import| import.target.as_deref()).any(|target| path::is_within(target, folder))
    };
    let names_it = |content: String| {
        searcher.find_overlapping_iter(&content).any(|found| text::stands_alone(&content, found.start(), found.end()))
    };
    defined.count() < FEWEST_DEFINITIONS
        || sources.iter().any(|source| source.has_errors || source.inline_tests.is_some())
        || facts.product().any(|source| source.inline_tests.is_some() && imports_it(source))
        || facts.files.with_role(Role::Test).any(|test| {
            path::is_within(&test.path, folder)
                || facts.sources.get(&test.path).is_some_and(imports_it)
                || facts.files.text(&test.path).is_some_and(names_it)
        })
}

fn insight(history: &History, folder: &str, commits: &[&Commit]) -> Insight {
    let (area, fixes): (_, Vec<&&Commit>) = (code(folder), commits.iter().filter(|commit| commit.is_fix()).collect());
    let figures =
        format!("{} {}, with {}", count(commits.len(), "commit"), history.since(), count(fixes.len(), "bug fix"));
    INFO.insight(
        "untested",
        folder,
        format!("No test imports or names anything in {area}, which changed {} times", commits.len()),
    )
    .cite(Evidence::file(folder, &figures).about(folder))
    .cite_all(fixes.first().map(|commit| Evidence::commit(commit, "The latest fix")))
    .impact(if fixes.len() >= 3 { 5 } else { 4 }, format!("{figures}."))
    .effort(5, "The first tests for an area.")
    .confidence(Confidence::Medium)
    .action(ActionType::AddTests, format!("Add a first test for {area}"), "Start with what was last fixed there.")
}
