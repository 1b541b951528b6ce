use apex_history::Commit;
use apex_model::rule::prelude::*;
use apex_model::text;
use apex_syntax::Language;

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "stalled-migration",
    subcategory: Subcategory::CompetingTools,
    summary: "A commit began a move from one library to another, and new files still use both. A mark by default.",
    why: "An agent copies whichever it meets first, so the old way keeps spreading.",
    example: "Since the move to `httpx` began, 5 new files use `requests` and 7 use `httpx`",
};

/// On each side, since the move began.
const FEWEST_NEW_FILES: usize = 3;

pub fn check(facts: &Facts) -> Vec<Problem> {
    let declared = regex!(
        r"(?i)\b(?:(?:migrat|switch|mov|port|convert)\w*\b.*?\bfrom `?([\w@./-]+)`? to|(?:migrat|switch|convert)\w* `?([\w@./-]+)`? to|replac\w+ `?([\w@./-]+)`? with) `?([\w@./-]*\w)"
    );
    // The full pattern is slow, and few subjects could match it.
    let may_declare = |commit: &&Commit| {
        let subject = commit.subject.to_ascii_lowercase();
        subject.contains(" to ")
            && ["migrat", "switch", "mov", "port", "convert"].iter().any(|verb| subject.contains(verb))
            || subject.contains(" with ") && subject.contains("replac")
    };
    let added = std::cell::LazyCell::new(|| new_files(facts));
    let mut found: Vec<Problem> = Vec::new();
    // Oldest first, so that a migration counts from its start.
    for start in facts.history.all().iter().rev().filter(|commit| !commit.is_bot).filter(may_declare) {
        let names = || {
            let names = declared.captures(&start.subject)?;
            Some((names.iter().skip(1).flatten().next()?.as_str().to_lowercase(), names[4].to_lowercase()))
        };
        let Some((old, new)) = facts.files.cache().remember(("migration", &start.subject), names) else { continue };
        // A language's name is also the root of its standard library, which both old and new files import.
        if old != new
            && !Language::is_named(&old)
            && !Language::is_named(&new)
            && found.iter().all(|known| known.name() != format!("{old} to {new}"))
        {
            found.extend(problem(facts, &added, start, &old, &new));
        }
    }
    found
}

/// A file that was added in the window: when, and what it imports from outside the repository, in lower case.
struct NewFile<'a> {
    time: i64,
    path: &'a str,
    libraries: Vec<(String, usize)>,
}

fn new_files<'a>(facts: &Facts<'a>) -> Vec<NewFile<'a>> {
    let describe = |commit: &Commit, file: &'a str| {
        let imports = facts.sources.get(file)?.outline.imports.iter();
        let foreign = imports.filter(|import| import.target.is_none() && !import.module.starts_with('.'));
        let mut libraries: Vec<(String, usize)> =
            foreign.map(|import| (import.module.to_lowercase(), import.line)).collect();
        libraries.dedup();
        Some(NewFile { time: commit.time, path: file, libraries })
    };
    let added = |commit: &'a Commit| {
        commit
            .changes
            .iter()
            .filter(|change| change.old.is_none())
            .filter_map(move |change| describe(commit, &change.path))
    };
    facts.work.iter().flat_map(|commit| added(commit)).collect()
}

/// The files added after `start` that import `library` and not `rival`.
fn adopters<'a>(added: &[NewFile<'a>], start: &Commit, library: &str, rival: &str) -> Vec<(&'a str, usize)> {
    let import = |file: &NewFile, wanted: &str| {
        let is_it = |module: &str| {
            module
                .strip_prefix(wanted)
                .is_some_and(|rest| !rest.starts_with(text::is_word_character) && !rest.starts_with('-'))
                || path::ends_with(module, wanted)
        };
        file.libraries.iter().find(|(module, _)| is_it(module)).map(|(_, line)| *line)
    };
    let adopts =
        |file: &NewFile<'a>| Some((file.path, import(file, library).filter(|_| import(file, rival).is_none())?));
    let mut found: Vec<_> = added.iter().filter(|file| file.time > start.time).filter_map(adopts).collect();
    found.sort_unstable();
    found.dedup();
    found
}

fn problem(facts: &Facts, added: &[NewFile], start: &Commit, old: &str, new: &str) -> Option<Problem> {
    let (with_old, with_new) = (adopters(added, start, old, new), adopters(added, start, new, old));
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
    let problem = INFO
        .problem(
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
        .having_searched(&[Input::Guides])
        .cite_all(with_old.iter().take(FEWEST_NEW_FILES).filter_map(|place| quote(place, old, with_old.len())))
        .cite_all(quote(&with_new[0], new, with_new.len()))
        .cite(start.cite("The move began"))
        .impact(4, "The old way is still gaining uses.")
        .effort(1, "One sentence, or a lint rule.")
        .confidence(Confidence::Medium)
        .quiet()
        .action(
            ActionType::AddRule,
            format!("Say in {} which of the two new code should use", code(facts.context.main_guide_path())),
            "A lint rule that bans the old import in new files is surer still.",
        )
        .example_fix(format!("In new code, prefer {} to {}.", code(new), code(old)));
    Some(problem)
}
