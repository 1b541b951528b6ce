use apex_files::File;
use apex_model::rule::prelude::*;
use apex_model::{Activity, text, words};
use apex_syntax::Definition;

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "oversized-file",
    subcategory: Subcategory::ComplexCode,
    summary: "An often changed source file is larger than an agent reads at once.",
    why: "An agent reads about 25,000 tokens at a time, so it edits such a file without having seen all of it.",
    example: "`src/ui.go` is too large for an agent to read at once: about 41,000 tokens",
};

const READ_LIMIT: u64 = 25_000;
/// Tokens are an estimate, so a file must be clearly past the limit.
const CLEARLY_OVER: u64 = 30_000;
/// In a busy repository, about one change a week.
const FEWEST_COMMITS: usize = 25;
/// There, a split is worth its cost only at twice the limit, or after this many fixes.
const MANY_FIXES: usize = 40;
/// Splitting is real work, and a team takes on only the worst cases.
const MOST_SHOWN: usize = 2;

pub fn check(facts: &Facts) -> Vec<Problem> {
    let is_unreadable = |file: &str| {
        facts.sources.skipped.iter().any(|skipped| skipped.path == file) && facts.sources.get(file).is_none()
    };
    let is_worth_splitting = |file: &File| {
        let pays = |seen: Activity| {
            seen.commits >= FEWEST_COMMITS
                && (seen.fixes >= MANY_FIXES || text::tokens(file.size as usize) >= 2 * READ_LIMIT)
        };
        !facts.is_busy() || facts.history.is_some_and(|history| pays(history.activity(&file.path)))
    };
    let large = facts.by_heat.iter().filter(|file| {
        text::tokens(file.size as usize) >= CLEARLY_OVER && !is_unreadable(&file.path) && is_worth_splitting(file)
    });
    show_at_most(MOST_SHOWN, large.filter_map(|file| problem(facts, &file.path, &facts.files.text(&file.path)?)))
}

fn problem(facts: &Facts, file: &str, content: &str) -> Option<Problem> {
    let tokens = Some(text::tokens(content.chars().count())).filter(|tokens| *tokens > READ_LIMIT)?;
    let (about, lines) = (words::thousands(tokens / 1000 * 1000), content.lines().count());
    let source = facts.sources.get(file);
    let mut largest: Vec<&Definition> = source
        .iter()
        .flat_map(|source| source.definitions(facts.files))
        .filter(|found| found.last_line - found.line < lines / 2)
        .collect();
    largest.sort_by_key(|found| std::cmp::Reverse(found.last_line - found.line));
    let parts = largest
        .iter()
        .take(3)
        .map(|found| format!("{} ({})", code(&found.name), count(found.last_line - found.line + 1, "line")));
    let (effort, action, how) =
        match source.and_then(|source| source.outline.inline_tests).filter(|start| *start < lines * 2 / 3) {
            Some(start) => (
                2,
                "Move the tests out of",
                format!(
                    "The tests from line {start} on are {} of the file, and can move to a module of their own.",
                    percent(lines - start, lines)
                ),
            ),
            None if largest.is_empty() => {
                (6, "Split", "Move each of its separate concerns to a file of its own.".to_owned())
            }
            None => (
                6,
                "Split",
                format!(
                    "Move each of its separate concerns to a file of its own. Its largest parts are {}.",
                    words::list(parts, 3)
                ),
            ),
        };
    let problem = INFO
        .problem(
            "size",
            file,
            format!("{} is too large for an agent to read at once: about {about} tokens", code(file)),
        )
        .cite(Evidence::file(file, format!("{}, about {about} tokens", count(lines, "line"))).about(file))
        .cite_all(facts.activity(file))
        .impact(4, format!("Reading it takes {} passes.", tokens.div_ceil(READ_LIMIT)))
        .effort(effort, "Moving code without changing it.")
        .action(ActionType::Refactor, format!("{action} {}", code(path::name(file))), how)
        .weigh_by(file);
    Some(problem)
}
