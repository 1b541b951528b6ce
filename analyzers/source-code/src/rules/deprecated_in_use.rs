use apex_model::rule::prelude::*;
use apex_model::text;

use crate::facts::Facts;
use crate::usage::Api;

pub const INFO: RuleInfo = RuleInfo {
    id: "deprecated-in-use",
    subcategory: Subcategory::CompetingTools,
    summary: "Many files use one of the repository's own deprecated APIs, and no guide warns of it.",
    why: "An agent learns from the code around it, and copies the old way.",
    example: "14 files still use the deprecated `fetchUser`",
};

const FEWEST_USERS: usize = 5;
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
    let problem = INFO
        .problem("deprecated", symbol, format!("{} files still use the deprecated {name}", users.len()))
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
        .action(
            ActionType::AddRule,
            format!("Name the replacement for {name} in {guide}"),
            "Or move the remaining callers, which an agent can do.",
        )
        .example_fix(format!("Do not add uses of {name}; its note in {} says what replaces it.", code(api.file)));
    Some(problem)
}
