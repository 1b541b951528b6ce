use apex_guides::{Category, ContextFile, Trigger};
use apex_model::Agent;
use apex_model::rule::prelude::*;

use super::foreign_header;
use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "unattached-rule",
    subcategory: Subcategory::UnreachableContext,
    summary: "A rule has no description and no globs, and nothing points to it.",
    why: "Such a rule loads only when a person names it in a prompt, so the agent works on its subject without it.",
    example: "Nothing attaches `.cursor/rules/billing.mdc`",
};

/// The agent, how its rules' names end, and its key for globs.
const RULES: [(Agent, &str, &str); 2] =
    [(Agent::Cursor, ".mdc", "globs"), (Agent::Copilot, ".instructions.md", "applyTo")];

pub fn check(facts: &Facts) -> Vec<Problem> {
    let rules = facts.written_here().filter(|file| {
        file.category == Category::Rule
            && file.trigger() == Some(Trigger::Manual)
            && !file.text()[file.document.body..].trim().is_empty()
            && !foreign_header::applies_to(file)
            && !is_prompt(file)
    });
    rules.filter_map(|file| problem(facts, file)).collect()
}

/// A prompt for one job is meant to be called by name.
fn is_prompt(file: &ContextFile) -> bool {
    regex!(r"(?i)/(commands?|prompts?|workflows?|manual|agents?)/|manual\.|/(create|generate|process|review|commit|release)[-_.][^/]*$").is_match(&file.path)
}

fn problem(facts: &Facts, file: &ContextFile) -> Option<Problem> {
    let (agent, ending, globs) = RULES.iter().find(|(agent, ending, _)| {
        facts.is_in_use(*agent) && file.load(*agent).is_some() && file.path.ends_with(ending)
    })?;
    let (file_name, who) = (path::name(&file.path), agent.label());
    let mention = format!("@{}", file_name.trim_end_matches(ending));
    let mut others = facts.context.instructions().filter(|other| other.trigger() < Some(Trigger::Manual));
    if facts.is_pointed_to(file) || others.any(|other| other.text().contains(&mention)) {
        return None;
    }
    let name = code(&file.path);
    let problem = INFO
        .problem("unloaded", &file.path, format!("Nothing attaches {name}: it has no `description` and no `{globs}`"))
        .having_searched(&[Input::Guides])
        .gather(
            who,
            format!("Nothing attaches {{count}} {who} rules: they have no `description` and no `{globs}`"),
            "They are {subjects}.",
            format!("Give each of the {{count}} rules a `description` or `{globs}`"),
        )
        .cite(Evidence::file(&file.path, format!("Its header gives {who} no reason to load it, and no guide names it")))
        .impact(4, "It is missing from all work on its subject.")
        .effort(1, "One line in each header.")
        .confidence(Confidence::Medium)
        .action(
            ActionType::AddRule,
            format!("Give {name} a `description` or `{globs}`"),
            "Check first that it is still right, and delete it if not. Leave a rule that people call by name as it is.",
        );
    Some(problem)
}
