use apex_guides::{ContextFile, Obstacle};
use apex_model::rule::prelude::*;

use crate::facts::Facts;
use crate::inventory::explain;

pub const INFO: RuleInfo = RuleInfo {
    id: "never-loaded",
    subcategory: Subcategory::UnreachableContext,
    summary: "A file meant for an agent has a place or name that no agent reads, and nothing points to it.",
    why: "Someone wrote it expecting an effect, and it has none.",
    example: "No agent loads `.cursor/rules/style.md`",
};

pub fn check(facts: &Facts) -> Vec<Problem> {
    let unread = facts.context.own().filter(|file| file.loads.is_empty() && !file.text().trim().is_empty());
    unread.filter_map(|file| problem(facts, file)).collect()
}

fn problem(facts: &Facts, file: &ContextFile) -> Option<Problem> {
    let (agent, obstacle, remedy) = file.obstacles.iter().find_map(|(agent, obstacle)| match obstacle {
        Obstacle::Misplaced { remedy, .. } => Some((*agent, obstacle, remedy)),
        _ => None,
    })?;
    // A link to a whole folder of docs does not make each of them a rule.
    if file.aliases.iter().any(|alias| facts.files.get(alias).is_none()) && !file.path.starts_with('.') {
        return None;
    }
    // A guide may send agents there, and a workflow or script may hand it to one.
    let workflows =
        facts.files.under(".github/workflows").iter().filter_map(|workflow| facts.files.text(&workflow.path));
    let mut pointers = facts.context.own().filter(|other| other.path != file.path && !other.loads.is_empty());
    if pointers.any(|other| other.links.contains(&file.path) || other.text().contains(&file.path))
        || workflows.into_iter().any(|content| content.contains(&file.path))
    {
        return None;
    }
    let (name, why) = (code(&file.path), explain(agent, obstacle));
    let problem = INFO
        .problem("unloaded", &file.path, format!("No agent loads {name}"))
        .gather(
            path::parent(&file.path),
            format!("No agent loads {{count}} files in {}", code(path::parent(&file.path))),
            &format!("{why}."),
            "Move or rename the {count} files",
        )
        .describe(format!("{why}."))
        .cite(Evidence::file(&file.path, why))
        .impact(5, "All of it is lost.")
        .effort(1, "A rename.")
        .action(ActionType::ConfigureTools, *remedy, format!("{remedy}, or delete it if it is no longer wanted."));
    Some(problem)
}
