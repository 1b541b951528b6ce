use std::collections::{BTreeMap, BTreeSet};

use aho_corasick::AhoCorasick;
use apex_files::Role;
use apex_history::{Commit, History};
use apex_model::rule::prelude::*;
use apex_model::text;
use apex_syntax::{DefinitionKind, SourceFile};

use crate::facts::{Facts, work_figures};

pub const INFO: RuleInfo = RuleInfo {
    id: "untested-area",
    subcategory: Subcategory::MissingVerification,
    summary: "In a repository with tests, no test imports or names anything in a busy folder. A mark by default.",
    why: "An agent finds no test to run or extend there, so it may take a broken change for a good one.",
    example: "No test names anything in `src/export`, which changed 24 times",
};

/// To the folder, in the window.
const FEWEST_COMMITS: usize = 10;
/// Fewer functions than this are data, or a little glue.
const FEWEST_FUNCTIONS: usize = 5;
/// If more of its changes than this come with a test change, tests reach it from outside.
const MOST_WITH_TESTS: f64 = 0.15;
const MOST_SHOWN: usize = 2;

pub fn check(facts: &Facts) -> Vec<Problem> {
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
    let is_page = |source: &&&SourceFile| matches!(path::extension(&source.path), "tsx" | "jsx");
    by_folder.retain(|_, sources| sources.iter().filter(is_page).count() * 2 <= sources.len());
    let is_test = |file: &String| matches!(facts.files.role(file), Some(Role::Test | Role::Fixture));
    let mut work: BTreeMap<&str, Vec<&Commit>> = BTreeMap::new();
    for commit in history.work() {
        let folders: BTreeSet<&str> = commit.touched.iter().map(|file| path::parent(file)).collect();
        folders
            .into_iter()
            .filter(|folder| by_folder.contains_key(folder))
            .for_each(|folder| work.entry(folder).or_default().push(commit));
    }
    let mut busy: Vec<(&str, Vec<&Commit>)> = (work.into_iter())
        .filter(|(_, commits)| commits.len() >= FEWEST_COMMITS)
        .filter(|(_, commits)| {
            commits.iter().filter(|commit| commit.touched.iter().any(is_test)).count() as f64
                <= MOST_WITH_TESTS * commits.len() as f64
        })
        .collect();
    busy.sort_by_key(|(_, commits)| std::cmp::Reverse(commits.len()));
    let untested = busy.iter().filter(|(folder, _)| !is_reached(facts, folder, &by_folder[folder]));
    show_at_most(MOST_SHOWN, untested.map(|(folder, commits)| problem(history, folder, commits)))
}

fn is_reached(facts: &Facts, folder: &str, sources: &[&SourceFile]) -> bool {
    let files = facts.files;
    let imports_it = |test: &SourceFile| {
        test.outline
            .imports
            .iter()
            .filter_map(|import| import.target.as_deref())
            .any(|target| path::is_within(target, folder))
    };
    let has_tests = |source: &SourceFile| !source.outline.inline_tests.is_empty();
    // A script that lints or validates what it imports is a test in all but name.
    let is_validator = |file: &str| regex!(r"(?i)(^|/)(scripts?|tools?|ci)/.*(lint|valid|check|verif)").is_match(file);
    let mut tests = (facts.sources.all().iter())
        .filter(|source| source.role == Role::Test || has_tests(source) || is_validator(&source.path));
    let mut workflows = files.under(".github/workflows").iter().filter_map(|file| files.text(&file.path));
    if sources.iter().any(|source| has_tests(source))
        || workflows.any(|workflow| {
            text::has_word(&workflow, &format!("{folder}/**"))
                || sources.iter().any(|source| workflow.contains(&source.path))
        })
        || files.under(folder).iter().any(|file| file.role == Role::Test)
        || tests.any(imports_it)
        || sources.iter().any(|source| source.syntax(files).is_none())
    {
        return true;
    }
    let defined = sources.iter().flat_map(|source| source.definitions(files));
    let functions = defined.clone().filter(|found| found.kind == DefinitionKind::Function).count();
    let names: Vec<&str> = defined
        .filter(|found| found.is_top_level)
        .map(|found| found.name.as_str())
        .filter(|name| name.len() >= 8)
        .chain([folder])
        .collect();
    let Ok(searcher) = AhoCorasick::new(&names) else { return true };
    let names_it = |content: String| {
        searcher.find_overlapping_iter(&content).any(|found| text::stands_alone(&content, found.start(), found.end()))
    };
    let key = ("names any", apex_model::digest::sha256(names.join(" ")));
    functions < FEWEST_FUNCTIONS
        || files
            .with_role(Role::Test)
            .any(|test| files.remember(test, key, || files.text(&test.path).is_some_and(names_it)))
}

fn problem(history: &History, folder: &str, commits: &[&Commit]) -> Problem {
    let (area, fixes): (_, Vec<&&Commit>) = (code(folder), commits.iter().filter(|commit| commit.is_fix()).collect());
    let figures = work_figures(commits.len(), fixes.len(), history);
    INFO.problem(
        "untested",
        folder,
        format!("No test imports or names anything in {area}, which changed {} times", commits.len()),
    )
    .having_searched(&[Input::Tests])
    .cite(Evidence::file(folder, &figures).about(folder))
    .cite_all(fixes.first().map(|commit| commit.cite("The latest fix")))
    .impact(if fixes.len() >= 3 { 5 } else { 4 }, format!("{figures}."))
    .effort(5, "The first tests for an area.")
    .confidence(Confidence::Medium)
    .quiet()
    .action(
        ActionType::AddTests,
        format!("Add a first test for {area}"),
        if fixes.is_empty() { "Start with what changes most often." } else { "Start with what was last fixed there." },
    )
}
