use apex_history::Commit;
use apex_model::rule::prelude::*;
use apex_model::text;

use crate::facts::Facts;
use crate::usage::Api;

pub const INFO: RuleInfo = RuleInfo {
    id: "deprecated-in-use",
    subcategory: Subcategory::CompetingTools,
    summary: "Many files use one of the repository's own deprecated APIs, and no guide warns of it. A mark, unless new files take it up and its note names the replacement.",
    why: "An agent learns from the code around it, and copies the old way.",
    example: "14 files still use the deprecated `fetchUser`",
};

/// The files that use the API.
const FEWEST_USERS: usize = 5;
/// One new file may have been under way when the API was deprecated.
const FEWEST_NEW_USERS: usize = 2;
/// How far above a definition its note is looked for.
const NOTE_LINES: usize = 12;
const CITED_USERS: usize = 2;
const MOST_SHOWN: usize = 3;

pub fn check(facts: &Facts) -> Vec<Problem> {
    let marked = facts.imported.iter().filter_map(|used| used.api(facts.files, |source| source.outline.may_deprecate));
    let deprecated = marked.filter(|api| api.definition.is_deprecated && !facts.context.names(&api.definition.name));
    show_at_most(MOST_SHOWN, deprecated.filter_map(|api| problem(facts, &api)))
}

fn problem(facts: &Facts, api: &Api) -> Option<Problem> {
    let symbol = &api.definition.name;
    // A file that only passes it on, or is deprecated itself, keeps old callers working and teaches nothing.
    let first_use = |&(file, import): &(&str, usize)| {
        let content = facts.files.text(file).filter(|content| !regex!(r"(?i)deprecat").is_match(content))?;
        let uses = text::find_word(&content, symbol)
            .filter(|&at| regex!(r"^[(<.:{ ]").is_match(&content[at + symbol.len()..]));
        uses.map(|at| text::line_at(&content, at))
            .find(|line| {
                *line > import && !regex!(r"^\s*(import|export \{|from|use) ").is_match(text::line(&content, *line))
            })
            .map(|line| (file.to_owned(), line))
    };
    let users: Vec<(String, usize)> = api.importers.iter().filter_map(first_use).collect();
    let (name, guide) = (code(symbol), code(facts.context.main_guide_path()));
    let declared = facts
        .quote(api.file, api.definition.line, symbol, "Marked as deprecated")
        .filter(|_| users.len() >= FEWEST_USERS)?;
    let note = Note::above(facts, api);
    let replacement = note.as_ref().and_then(Note::replacement).filter(|new| new != symbol);
    let new_users = note.as_ref().map_or(0, |note| added_since(facts, api, note, &users));
    let mut problem = INFO
        .problem("deprecated", symbol, format!("{} files still use the deprecated {name}", users.len()))
        .having_searched(&[Input::Guides])
        .gather(
            "own",
            "{count} deprecated APIs are still in wide use",
            "They are {subjects}.",
            format!("Name their replacements in {guide}"),
        )
        .cite(declared)
        .cite_all(users.iter().take(CITED_USERS).filter_map(|(file, line)| {
            facts.quote(file, *line, symbol, format!("One of {} files that use it", users.len()))
        }))
        .impact(4, "Its uses are the examples that an agent finds.")
        .effort(2, "One sentence; moving the callers is more.")
        .quiet_unless(replacement.is_some() && new_users >= FEWEST_NEW_USERS)
        .action(
            ActionType::AddRule,
            format!("Say in {guide} what to use in place of {name}"),
            "Or move the remaining callers, which an agent can do.",
        )
        .example_fix(replacement.map(|new| format!("Use {} in new code: {name} is deprecated.", code(new))));
    if new_users > 0 {
        problem = problem.describe(format!("Since it was deprecated, {} took it up.", count(new_users, "new file")));
    }
    Some(problem)
}

/// The comment or attribute that deprecates a definition, from that word on.
struct Note(String);

impl Note {
    fn above(facts: &Facts, api: &Api) -> Option<Self> {
        let content = facts.files.text(api.file)?;
        let first = api.definition.line.saturating_sub(NOTE_LINES);
        let above: Vec<&str> = content.lines().take(api.definition.line - 1).skip(first).collect();
        let start = above.iter().rposition(|line| regex!(r"(?i)deprecated|obsolete").is_match(line))?;
        Some(Self(above[start..].join("\n")))
    }

    /// The name after "use" or the like, if it is marked or spelled as code.
    fn replacement(&self) -> Option<&str> {
        let advice = regex!(
            r"(?i:\b(?:use|prefer|replaced by|in favou?r of))\s+(?:(?:\{@link |\[?`|\[)([\w.:]*\w)|([\w.:]*(?:\w[A-Z]|_)\w*)|(\w+)(?:\(\))? instead)"
        );
        Some(advice.captures(&self.0)?.iter().skip(1).flatten().next()?.as_str())
    }
}

/// How many of `users` were written in the window, and after the note.
fn added_since(facts: &Facts, api: &Api, note: &Note, users: &[(String, usize)]) -> usize {
    let Some(history) = facts.history else { return 0 };
    let opening = apex_model::text::Lines::of(note.0.lines().take(1));
    let wrote_note = |commit: &Commit| {
        commit.change(api.file).is_some_and(|change| history.added_lines(change).shares_any(&opening))
    };
    // A commit that removes a file may only have moved the old uses.
    let only_adds = |commit: &&Commit| commit.is_work() && commit.changes.iter().all(|change| change.new.is_some());
    let later = history.in_window().take_while(|commit| !wrote_note(commit)).filter(only_adds);
    let added = later.flat_map(|commit| &commit.changes).filter(|change| change.old.is_none());
    added.filter(|change| users.iter().any(|(file, _)| **file == *change.path)).count()
}
