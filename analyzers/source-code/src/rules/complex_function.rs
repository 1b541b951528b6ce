use std::collections::{BTreeMap, HashSet};

use apex_core::git::Commit;
use apex_core::rule::prelude::*;
use apex_core::source::{Definition, DefinitionKind, SourceFile};

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "complex-function",
    subcategory: Subcategory::ComplexCode,
    summary: "A function in an often changed file branches far more than its peers.",
    why: "An agent that changes one path through such a function cannot keep the others in view, and tests rarely cover them all.",
    example: "`Update` in `ui.go` has 112 branches, nested 7 deep",
};

/// Linters warn from 15 on; this is where people stop being able to follow.
const LEAST_COMPLEXITY: usize = 50;
/// Times the complexity that nine in ten of the repository's functions stay under.
const TIMES_ITS_PEERS: usize = 8;
const FEWEST_LEVELS: usize = 2;
/// Where history can tell, complexity matters only in a function that keeps needing fixes.
const FEWEST_FIXES: usize = 5;

pub fn check(facts: &Facts) -> Vec<Insight> {
    let mut peers: Vec<usize> = facts.product().flat_map(functions).map(|function| function.complexity).collect();
    peers.sort_unstable();
    let usual = peers.get(peers.len().saturating_sub(2) * 9 / 10).filter(|_| peers.len() > 1).copied().unwrap_or(0);
    let hot = facts.hot_files.iter().filter_map(|file| facts.sources.get(&file.path));
    let all = hot.flat_map(|source| functions(source).map(|function| (source.path.as_str(), function)));
    // A long, flat run of conditions is easy to read.
    let tangled = all.filter(|(_, function)| {
        function.complexity >= LEAST_COMPLEXITY.max(TIMES_ITS_PEERS * usual) && function.deepest_branch >= FEWEST_LEVELS
    });
    let mut fixes_by_file = BTreeMap::new();
    let with_fixes = tangled.filter_map(|(file, function)| {
        let content = facts.files.text(file)?;
        let body: Vec<&str> = content.lines().take(function.last_line).skip(function.line - 1).map(str::trim).collect();
        let is_waived = regex!(r"C901|nolint.*(gocyclo|gocognit)|cognitive_complexity").is_match(body.first()?);
        let fixes = fixes_by_file.entry(file).or_insert_with(|| fixes_in(facts, file)).iter();
        let inside: Vec<&Commit> = fixes
            .filter(|(_, added)| body.iter().any(|line| added.contains(*line)))
            .map(|(commit, _)| *commit)
            .collect();
        (!is_waived && (inside.len() >= FEWEST_FIXES || !facts.is_busy())).then_some((file, function, inside))
    });
    let worst = with_fixes.max_by_key(|(_, function, fixes)| (fixes.len() + 1) * function.complexity);
    worst.and_then(|(file, function, fixes)| insight(facts, file, function, usual, &fixes)).into_iter().collect()
}

/// The bug fixes to a file, each with the lines that it added.
fn fixes_in<'a>(facts: &Facts<'a>, file: &str) -> Vec<(&'a Commit, HashSet<String>)> {
    let Some(history) = facts.history else { return Vec::new() };
    let reader = history.reader();
    let fixes = history.work_on(file).into_iter().filter(|commit| commit.is_fix());
    fixes.filter_map(|commit| Some((commit, commit.change(file)?.added_lines(&reader)))).collect()
}

fn functions(source: &SourceFile) -> impl Iterator<Item = &Definition> {
    let is_product = |found: &&Definition| source.inline_tests.is_none_or(|start| found.line < start);
    source.definitions.iter().filter(|found| found.kind == DefinitionKind::Function).filter(is_product)
}

fn insight(facts: &Facts, file: &str, function: &Definition, usual: usize, fixes: &[&Commit]) -> Option<Insight> {
    let (name, lines) = (code(&function.name), function.last_line - function.line + 1);
    let title = format!(
        "{name} in {} has {} branches, nested {} deep",
        code(path::name(file)),
        function.branches,
        function.deepest_branch
    );
    let detail = format!(
        "{}, with a complexity of {}; nine in ten functions here have at most {usual}",
        count(lines, "line"),
        function.complexity
    );
    let insight = INFO
        .insight("complexity", &format!("{file}#{}", function.name), title)
        .cite(facts.quote(file, function.line, &function.name, detail)?)
        .cite_all(facts.activity(file))
        .cite_all(fixes.iter().take(FEWEST_FIXES).map(|commit| {
            Evidence::commit(commit, format!("One of {} that wrote lines in it", count(fixes.len(), "fix")))
        }))
        .impact(4, "Each branch counts once, and once more for every branch around it.")
        .effort(5, "Extracting functions, under the cover of tests.")
        .confidence(Confidence::Medium)
        .action(
            ActionType::Refactor,
            format!("Break {name} into named steps"),
            "Move each of its largest branches into a function that can be read and tested alone.",
        )
        .weigh_by(file);
    Some(insight)
}
