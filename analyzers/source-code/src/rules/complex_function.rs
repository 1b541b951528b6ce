use std::cmp::Reverse;
use std::collections::BTreeMap;

use apex_history::Commit;
use apex_model::rule::prelude::*;
use apex_model::text::Lines;
use apex_syntax::{Definition, DefinitionKind, SourceFile};
use rayon::prelude::*;

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "complex-function",
    subcategory: Subcategory::ComplexCode,
    summary: "A function in an often changed file branches far more than its peers. A mark by default.",
    why: "An agent that changes one path through such a function cannot keep the others in view, and tests rarely cover them all.",
    example: "`Update` in `ui.go` has 112 branches, nested 7 deep",
};

/// Linters warn from 15 on; this is where people stop being able to follow.
const LEAST_COMPLEXITY: usize = 50;
/// Times the complexity that nine in ten of the repository's functions stay under.
const TIMES_ITS_PEERS: usize = 8;
/// Of nested branches. A flat list of cases is easy to change.
const FEWEST_LEVELS: usize = 2;
/// Where history can tell, complexity matters only in a function that keeps needing fixes.
const FEWEST_FIXES: usize = 5;
/// Parsing every file only to learn what is usual would be most of a scan, so a sample of this size stands for them.
const SAMPLE_BYTES: u64 = 300_000;
const MOST_SHOWN: usize = 1;

pub fn check(facts: &Facts) -> Vec<Problem> {
    let hot = facts.hot_files.iter().filter_map(|file| facts.sources.get(&file.path));
    let is_fixed_often = |source: &&SourceFile| {
        !facts.is_busy() || facts.history.is_some_and(|history| history.activity(&source.path).fixes >= FEWEST_FIXES)
    };
    let all =
        hot.filter(is_fixed_often).flat_map(|source| functions(facts, source).map(move |function| (source, function)));
    // A long, flat run of conditions is easy to read.
    let tangled =
        all.filter(|(_, function)| function.complexity >= LEAST_COMPLEXITY && function.deepest_branch >= FEWEST_LEVELS);
    let mut fixes_by_file = BTreeMap::new();
    let with_fixes = tangled.filter_map(|(source, function)| {
        let file = source.path.as_str();
        let read = |content: &str| {
            let lines = || content.lines().take(function.last_line).skip(function.line - 1).map(str::trim);
            let is_waived = regex!(r"C901|nolint.*(gocyclo|gocognit)|cognitive_complexity").is_match(lines().next()?);
            Some((Lines::of(lines()), is_waived))
        };
        let (body, is_waived) = facts.files.ask(file, ("body", function.line, function.last_line), read)??;
        let fixes = fixes_by_file.entry(file).or_insert_with(|| fixes_in(facts, file)).iter();
        let inside: Vec<&Commit> =
            fixes.filter(|(_, added)| added.shares_any(&body)).map(|(commit, _)| *commit).collect();
        (!is_waived && (inside.len() >= FEWEST_FIXES || !facts.is_busy())).then_some((source, function, inside))
    });
    let mut usual_by_language = BTreeMap::new();
    let standing_out = with_fixes.filter_map(|(source, function, fixes)| {
        let usual =
            *usual_by_language.entry(source.language.name).or_insert_with(|| usual(facts, source.language.name));
        (function.complexity >= TIMES_ITS_PEERS * usual).then_some((source, function, fixes, usual))
    });
    let mut found: Vec<_> = standing_out.collect();
    found.reverse();
    found.sort_by_key(|(_, function, fixes, _)| Reverse((fixes.len() + 1) * function.complexity));
    let problems = found
        .iter()
        .filter_map(|(source, function, fixes, usual)| problem(facts, &source.path, function, *usual, fixes));
    show_at_most(MOST_SHOWN, problems)
}

/// The complexity that nine in ten functions stay under. Files are drawn by the hash of their path, so that a commit
/// hardly changes the sample.
fn usual(facts: &Facts, language: &str) -> usize {
    let mut sample: Vec<&SourceFile> = facts.product().filter(|source| source.language.name == language).collect();
    sample.sort_by_cached_key(|source| apex_model::digest::sha256(&source.path));
    let mut bytes = 0;
    sample.retain(|source| {
        let had_room = bytes < SAMPLE_BYTES;
        bytes += facts.files.get(&source.path).map_or(0, |file| file.size.min(SAMPLE_BYTES / 10));
        had_room
    });
    let mut peers: Vec<usize> = sample
        .par_iter()
        .flat_map_iter(|source| functions(facts, source))
        .map(|function| function.complexity)
        .collect();
    peers.sort_unstable();
    peers.get(peers.len().saturating_sub(2) * 9 / 10).filter(|_| peers.len() > 1).copied().unwrap_or(0)
}

/// The bug fixes to a file, each with the lines that it added.
fn fixes_in<'a>(facts: &Facts<'a>, file: &str) -> Vec<(&'a Commit, Lines)> {
    let Some(history) = facts.history else { return Vec::new() };
    let fixes = history.work_on(file).into_par_iter().filter(|commit| commit.is_fix());
    fixes.filter_map(|commit| Some((commit, history.added_lines(commit.change(file)?)))).collect()
}

fn functions<'a>(facts: &Facts, source: &'a SourceFile) -> impl Iterator<Item = &'a Definition> + use<'a> {
    source
        .definitions(facts.files)
        .iter()
        .filter(|found| found.kind == DefinitionKind::Function && source.is_product(found.line))
}

fn problem(facts: &Facts, file: &str, function: &Definition, usual: usize, fixes: &[&Commit]) -> Option<Problem> {
    let (name, lines) = (code(&function.name), function.last_line - function.line + 1);
    let title = format!(
        "{name} in {} has {} branches, nested {} deep",
        code(path::name(file)),
        function.branches,
        function.deepest_branch
    );
    let detail = format!(
        "{}, with a complexity of {}, where deeper branches count more; in a sample of this repository, nine in ten functions have at most {usual}",
        count(lines, "line"),
        function.complexity
    );
    let problem = INFO
        .problem("complexity", &format!("{file}#{}", function.name), title)
        .cite(facts.quote(file, function.line, &function.name, detail)?)
        .cite_all(facts.activity(file))
        .cite_all(fixes.iter().take(FEWEST_FIXES).map(|commit| commit.cite("A fix wrote lines in it")))
        .impact(4, format!("A change to it has {} branches to keep working.", function.branches))
        .effort(5, "Extracting functions, under the cover of tests.")
        .confidence(Confidence::Medium)
        .quiet()
        .action(
            ActionType::Refactor,
            format!("Break {name} into named steps"),
            "Move each of its largest branches into a function that can be read and tested alone.",
        )
        .weigh_by(file);
    Some(problem)
}
