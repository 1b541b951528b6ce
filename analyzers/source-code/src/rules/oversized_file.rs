use apex_files::File;
use apex_model::rule::prelude::*;
use apex_model::{Activity, text, words};
use apex_syntax::{Definition, SourceFile};

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "oversized-file",
    subcategory: Subcategory::ComplexCode,
    summary: "An often changed source file is larger than an agent reads at once. A mark, unless fixes, reviews or agents keep coming back to it.",
    why: "An agent reads about 25,000 tokens at a time, so it edits such a file without having seen all of it.",
    example: "`src/ui.go` is too large for an agent to read at once: about 41,000 tokens",
};

/// In tokens: what an agent reads at once.
const READ_LIMIT: u64 = 25_000;
/// Tokens are an estimate, so a file must be clearly past the limit.
const CLEARLY_OVER: u64 = 30_000;
/// In a busy repository, about one change a week.
const FEWEST_COMMITS: usize = 25;
/// There, a split is worth its cost only at twice the limit, or after this many fixes.
const MANY_FIXES: usize = 40;
/// History alone makes a finding only of a file that takes more passes than this to read.
const MANY_PASSES: u64 = 3;
/// A share of fewer commits than this says nothing.
const FEWEST_OF_ALL: usize = 5;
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
    let in_tests: usize =
        source.iter().flat_map(|source| &source.outline.inline_tests).map(|tests| tests.clone().count()).sum();
    let (effort, action, how) = if in_tests * 3 > lines {
        (
            2,
            "Move the tests out of",
            format!("They are {} of its lines, and can move to a file of their own.", percent(in_tests, lines)),
        )
    } else {
        let longest = source.map(|source| longest_functions(facts, source)).unwrap_or_default();
        let parts = longest
            .iter()
            .map(|found| format!("{} ({})", code(&found.name), count(found.last_line - found.line + 1, "line")));
        let start = match longest.len() {
            0 => String::new(),
            1 => format!(" Its longest named function is {}.", words::list(parts, 1)),
            _ => format!(" Its longest named functions are {}.", words::list(parts, longest.len())),
        };
        let effort = if tokens > MANY_PASSES * READ_LIMIT { 8 } else { 6 };
        (effort, "Split", format!("Move each of its separate concerns to a file of its own.{start}"))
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
        .effort(effort, "Moving code without changing it, while others work on it.")
        .action(ActionType::Refactor, format!("{action} {}", code(path::name(file))), how)
        .weigh_by(file);
    let is_costly = tokens > MANY_PASSES * READ_LIMIT && is_most_fixed(facts, file);
    Some(if is_costly {
        problem.describe("No source file is changed or fixed more often.")
    } else if is_in_most_changes(facts, file) {
        problem.describe("Most changes to the repository touch it.")
    } else {
        problem.quiet_unless_revisited()
    })
}

/// Then nearly every task starts with reading it.
fn is_in_most_changes(facts: &Facts, file: &str) -> bool {
    facts.history.is_some_and(|history| {
        let commits = history.activity(file).commits;
        commits >= FEWEST_OF_ALL && commits * 2 > history.work().count()
    })
}

/// Whether it has had many fixes, and no source file has had more of them or of any changes.
fn is_most_fixed(facts: &Facts, file: &str) -> bool {
    let Some(history) = facts.history else { return false };
    let own = history.activity(file);
    let mut all = facts.by_heat.iter().map(|other| history.activity(&other.path));
    own.fixes >= MANY_FIXES && all.all(|other| other.fixes <= own.fixes && other.commits <= own.commits)
}

/// Longest first, without tests and without those inside another that is listed.
fn longest_functions<'a>(facts: &Facts, source: &'a SourceFile) -> Vec<&'a Definition> {
    apex_syntax::longest_functions(source.definitions(facts.files).iter().filter(|found| source.is_product(found.line)))
}
