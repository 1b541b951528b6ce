use apex_model::rule::prelude::*;
use apex_model::text;

use crate::facts::Facts;
use crate::usage::Api;

pub const INFO: RuleInfo = RuleInfo {
    id: "type-gaps",
    subcategory: Subcategory::MissingTypes,
    summary: "Some of the most imported Python functions state no types. A mark by default.",
    why: "An agent guesses what they take and return, and a type checker cannot catch a wrong guess.",
    example: "`load_order`, which 31 files import, states no types",
};

pub fn check(facts: &Facts) -> Vec<Problem> {
    let is_untyped = |api: &&Api| {
        let has_stub = facts.files.exists(&format!("{}i", api.file));
        api.file.ends_with(".py") && !has_stub && !api.definition.is_annotated
    };
    facts.core_apis.iter().filter(is_untyped).filter_map(|api| problem(facts, api)).collect()
}

fn problem(facts: &Facts, Api { file, definition, importers }: &Api) -> Option<Problem> {
    let name = code(&definition.name);
    facts.files.text(file).filter(|content| !text::line(content, definition.line).contains("()"))?;
    let problem = INFO
        .problem("types", &definition.name, format!("{name}, which {} files import, states no types", importers.len()))
        .gather(
            "core",
            "{count} of the most imported functions state no types",
            "They are {subjects}.",
            "Annotate {subjects}",
        )
        .cite(facts.quote(file, definition.line, &definition.name, format!("Imported by {} files", importers.len()))?)
        .impact(4, "Much of the code is written against it.")
        .effort(2, "One signature each.")
        .quiet()
        .action(
            ActionType::UpdateCode,
            format!("Annotate the signature of {name}"),
            "Its callers are then checked too.",
        );
    Some(problem)
}
