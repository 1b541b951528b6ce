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

pub fn check(facts: &Facts) -> Vec<Insight> {
    let mut peers: Vec<usize> = facts.product().flat_map(functions).map(|function| function.complexity).collect();
    peers.sort_unstable();
    let usual = peers.get(peers.len().saturating_sub(2) * 9 / 10).filter(|_| peers.len() > 1).copied().unwrap_or(0);
    let worst = |source| Some((source, functions(source).max_by_key(|function| function.complexity)?));
    (facts.hot_files.iter().filter_map(|file| worst(facts.sources.get(&file.path)?)))
        .filter(|(_, function)| function.complexity >= LEAST_COMPLEXITY.max(TIMES_ITS_PEERS * usual))
        // A long, flat run of conditions is easy to read, and the worst function that is not is enough for one scan.
        .filter(|(_, function)| function.deepest_branch >= FEWEST_LEVELS)
        .max_by_key(|(source, function)| {
            function.complexity * facts.history.map_or(1, |history| history.activity(&source.path).commits)
        })
        .and_then(|(source, function)| insight(facts, &source.path, function, usual))
        .into_iter()
        .collect()
}

fn functions(source: &SourceFile) -> impl Iterator<Item = &Definition> {
    let is_product = |found: &&Definition| source.inline_tests.is_none_or(|start| found.line < start);
    source.definitions.iter().filter(|found| found.kind == DefinitionKind::Function).filter(is_product)
}

fn insight(facts: &Facts, file: &str, function: &Definition, usual: usize) -> Option<Insight> {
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
