use apex_core::git::Commit;
use apex_core::rule::prelude::*;
use apex_core::text;

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "stalled-migration",
    subcategory: Subcategory::CompetingTools,
    summary: "A commit began a move from one library to another, and new files still use both.",
    why: "An agent copies whichever it meets first, so the old way keeps spreading.",
    example: "Since the move to `httpx` began, 5 new files use `requests` and 7 use `httpx`",
};

const FEWEST_NEW_FILES: usize = 3;

pub fn check(facts: &Facts) -> Vec<Insight> {
    let declared = regex!(
        r"(?i)\b(?:(?:migrat|switch|mov|port|convert)\w*\b.*?\bfrom `?([\w@./-]+)`? to|(?:migrat|switch|convert)\w* `?([\w@./-]+)`? to|replac\w+ `?([\w@./-]+)`? with) `?([\w@./-]*\w)"
    );
    let mut found: Vec<Insight> = Vec::new();
    // Oldest first, so that a migration counts from its start.
    for start in facts.history.all().iter().rev().filter(|commit| !commit.is_bot) {
        let Some(names) = declared.captures(&start.subject) else { continue };
        let (old, new) = (
            names.iter().skip(1).flatten().next().map_or("", |name| name.as_str()).to_lowercase(),
            names[4].to_lowercase(),
        );
        if old != new && found.iter().all(|known| known.subject() != format!("{old} to {new}")) {
            found.extend(insight(facts, start, &old, &new));
        }
    }
    found
}

/// The files added in the window, after `start`, that import `library` from outside the repository and not `rival`.
fn adopters<'a>(facts: &Facts<'a>, start: &Commit, library: &str, rival: &str) -> Vec<(&'a str, usize)> {
    let added = facts
        .work
        .iter()
        .filter(|commit| commit.time > start.time)
        .flat_map(|commit| &commit.changes)
        .filter(|change| change.old.is_none());
    let import = |file: &str, wanted: &str| {
        let is_it = |module: &str| {
            module
                .to_lowercase()
                .strip_prefix(wanted)
                .is_some_and(|rest| !rest.starts_with(text::is_word_character) && !rest.starts_with('-'))
                || path::name(module) == wanted
        };
        facts
            .sources
            .get(file)?
            .outline
            .imports
            .iter()
            .find(|import| import.target.is_none() && !import.module.starts_with('.') && is_it(&import.module))
    };
    let mut found: Vec<_> = added
        .filter(|change| import(&change.path, rival).is_none())
        .filter_map(|change| Some((change.path.as_str(), import(&change.path, library)?.line)))
        .collect();
    found.sort_unstable();
    found.dedup();
    found
}

fn insight(facts: &Facts, start: &Commit, old: &str, new: &str) -> Option<Insight> {
    let (with_old, with_new) = (adopters(facts, start, old, new), adopters(facts, start, new, old));
    if with_old.len().min(with_new.len()) < FEWEST_NEW_FILES || facts.context.names(old) && facts.context.names(new) {
        return None;
    }
    let quote = |(file, line): &(&str, usize), library: &str, total: usize| {
        Some(Evidence::line(
            file,
            &facts.files.text(file)?,
            *line,
            format!("One of {total} new files that use {}", code(library)),
        ))
    };
    let insight = INFO
        .insight(
            "migration",
            &format!("{old} to {new}"),
            format!(
                "Since the move to {} began, {} new files use {} and {} use {0}",
                code(new),
                with_old.len(),
                code(old),
                with_new.len()
            ),
        )
        .cite_all(with_old.iter().take(FEWEST_NEW_FILES).filter_map(|place| quote(place, old, with_old.len())))
        .cite_all(quote(&with_new[0], new, with_new.len()))
        .cite(Evidence::commit(start, "The move began"))
        .impact(4, "The old way is still gaining uses.")
        .effort(1, "One sentence, or a lint rule.")
        .confidence(Confidence::Medium)
        .action(
            ActionType::AddRule,
            format!("Say in {} which of the two new code should use", code(facts.context.main_guide_path())),
            "A lint rule that bans the old import in new files is surer still.",
        )
        .example_fix(format!("Use {} in new code; {} is on its way out.", code(new), code(old)));
    Some(insight)
}
