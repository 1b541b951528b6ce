use apex_model::rule::prelude::*;

use crate::facts::Facts;
use crate::usage::Api;

pub const INFO: RuleInfo = RuleInfo {
    id: "undocumented-core",
    subcategory: Subcategory::UndocumentedApis,
    summary: "Some of the most imported functions have no comment, and no guide names them. A mark by default.",
    why: "An agent must read the whole of one to use it, or else guesses from its name.",
    example: "`open_session`, which 64 files import, has no documentation",
};

/// A shorter definition is read faster than its comment would be.
const FEWEST_LINES: usize = 25;

pub fn check(facts: &Facts) -> Vec<Problem> {
    let is_opaque = |api: &&Api| {
        !api.definition.is_documented
            && api.definition.last_line - api.definition.line >= FEWEST_LINES
            && !apex_syntax::has_module_comment(&facts.files.text(api.file).unwrap_or_default())
    };
    facts
        .core_apis
        .iter()
        .filter(is_opaque)
        .filter(|api| !facts.context.names(&api.definition.name))
        .filter_map(|api| problem(facts, api))
        .collect()
}

fn problem(facts: &Facts, Api { file, definition, importers }: &Api) -> Option<Problem> {
    let (name, lines) = (code(&definition.name), definition.last_line - definition.line + 1);
    let problem = INFO
        .problem(
            "docs",
            &definition.name,
            format!("{name}, which {} files import, has no documentation", importers.len()),
        )
        .having_searched(&[Input::Guides])
        .gather(
            "core",
            "{count} of the most imported APIs have no documentation",
            "They are {subjects}.",
            "Write a doc comment for {subjects}",
        )
        .cite(facts.quote(
            file,
            definition.line,
            &definition.name,
            format!("{} without a comment above them, imported by {} files", count(lines, "line"), importers.len()),
        )?)
        .impact(3, "Much of the code is written against it.")
        .effort(2, "A few sentences each.")
        .confidence(Confidence::Medium)
        .quiet()
        .action(
            ActionType::AddDocs,
            format!("Write a doc comment for {name}"),
            "Say what it is for, and what a caller must not assume.",
        );
    Some(problem)
}
