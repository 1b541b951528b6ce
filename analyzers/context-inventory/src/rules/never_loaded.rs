use apex_guides::{Category, ContextFile, Obstacle};
use apex_model::Agent;
use apex_model::rule::prelude::*;

use crate::facts::Facts;
use crate::inventory::explain;
use crate::upkeep::belongs_to;

pub const INFO: RuleInfo = RuleInfo {
    id: "never-loaded",
    subcategory: Subcategory::UnreachableContext,
    summary: "A file meant for an agent in use has a place or name that the agent does not read, and nothing points to it.",
    why: "Someone wrote it expecting an effect, and it has none.",
    example: "Cursor never loads `.cursor/rules/style.md`",
};

pub fn check(facts: &Facts) -> Vec<Problem> {
    // A folder with such a name is there to keep its files from loading.
    let is_put_away = regex!(r"(?i)/(_[^/]*|\.?(archived?|disabled|deprecated|drafts?|old|templates?|examples?))/");
    // Such hooks work only in the plugin that they were copied from.
    let is_of_plugin =
        |file: &ContextFile| file.category == Category::Hook && file.text().contains("CLAUDE_PLUGIN_ROOT");
    let wanted = facts
        .written_here()
        .filter(|file| !file.text().trim().is_empty() && !is_put_away.is_match(&file.path) && !is_of_plugin(file));
    wanted.filter_map(|file| problem(facts, file)).collect()
}

fn problem(facts: &Facts, file: &ContextFile) -> Option<Problem> {
    let (agent, obstacle, remedy) = file.obstacles.iter().find_map(|(agent, obstacle)| match obstacle {
        Obstacle::Misplaced { remedy, .. } if file.load(*agent).is_none() => Some((*agent, obstacle, *remedy)),
        _ => None,
    })?;
    // A link to a whole folder of docs does not make each of them a rule.
    let is_linked_doc =
        file.aliases.iter().any(|alias| facts.files.get(alias).is_none()) && !file.path.starts_with('.');
    // A misspelt entry file is the only sign of its agent.
    let is_wanted = facts.is_in_use(agent)
        || file.category == Category::EntryPoint
            && (facts.context.main_guide().is_none() || file.path.contains("copilot"));
    let is_for_another = facts.is_reached(file) && !belongs_to(file, agent);
    if !is_wanted || is_linked_doc || is_for_another || has_loaded_twin(facts, file, agent) || facts.is_pointed_to(file)
    {
        return None;
    }
    let (name, who, why) = (code(&file.path), agent.label(), explain(agent, obstacle));
    let folder =
        if path::name(&file.path) == "SKILL.md" { skills_folder(&file.path) } else { path::parent(&file.path) };
    let problem = INFO
        .problem("unloaded", &file.path, format!("{who} never loads {name}"))
        .gather(
            folder,
            format!("{who} never loads {{count}} files in {}", code(folder)),
            &format!("{why}."),
            format!("For each of the {{count}} files: {remedy}"),
        )
        .describe(format!("{why}."))
        .cite(Evidence::file(&file.path, why))
        .impact(5, "All of it is lost.");
    // Skills that are laid out as a plugin's need only its manifest.
    if let Some(plugin) = regex!(r"^(\.claude/skills/([^/]+))/skills/[^/]+/SKILL\.md$").captures(&file.path) {
        let manifest = code(&format!("{}/.claude-plugin/plugin.json", &plugin[1]));
        let problem = problem
            .effort(1, "One short file.")
            .action(
                ActionType::CreatePlugin,
                format!("Add {manifest}"),
                format!("With {manifest}, the folder loads as a plugin."),
            )
            .example_fix(format!("{{\"name\": \"{}\"}}", &plugin[2]));
        return Some(problem);
    }
    let how = "Check that its relative links still hold. If it is out of date, delete it instead.";
    Some(problem.effort(2, "A move, and a check of its header and links.").action(
        ActionType::ConfigureTools,
        remedy,
        how,
    ))
}

fn skills_folder(skill: &str) -> &str {
    path::ancestors(skill).filter(|folder| path::name(folder) == "skills").last().unwrap_or(path::parent(skill))
}

/// Whether the agent gets the same thing from a file that is placed well.
fn has_loaded_twin(facts: &Facts, file: &ContextFile, agent: Agent) -> bool {
    fn subject(file: &ContextFile) -> String {
        let name =
            if path::name(&file.path).eq_ignore_ascii_case("SKILL.md") { path::parent(&file.path) } else { &file.path };
        path::name(name).trim_start_matches('.').split('.').next().unwrap_or("").to_lowercase()
    }
    let mut loaded =
        facts.context.own().filter(|other| other.load(agent).is_some() && other.is_prose() == file.is_prose());
    let own = subject(file);
    loaded.any(|other| subject(other) == own || other.text() == file.text())
        || file.category == Category::Hook && facts.claude_settings().any(|config| config.data()["hooks"].is_object())
}
