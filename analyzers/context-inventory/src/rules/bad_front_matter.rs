use apex_guides::{Category, ContextFile, Obstacle, Trigger};
use apex_model::Agent;
use apex_model::rule::prelude::*;

use crate::facts::Facts;
use crate::inventory::explain;

pub const INFO: RuleInfo = RuleInfo {
    id: "bad-front-matter",
    subcategory: Subcategory::UnreachableContext,
    summary: "An agent skips a skill, subagent or rule because of its header.",
    why: "The agent gives no warning, and never offers it.",
    example: "Claude Code skips `.claude/agents/reviewer.md`: its header has no `description`",
};

pub fn check(facts: &Facts) -> Vec<Problem> {
    facts.context.own().filter_map(|file| Some(problem(file, &fault(facts, file)?))).collect()
}

fn fault(facts: &Facts, file: &ContextFile) -> Option<String> {
    if file.category == Category::Skill
        && file.front.is_present
        && !file.front.is_valid
        && file.trigger_for(Agent::ClaudeCode) == Some(Trigger::Manual)
    {
        return Some("Claude Code never picks it by itself, because its header is not valid YAML".to_owned());
    }
    let (agent, obstacle) = file.obstacles.iter().find(|(_, obstacle)| matches!(obstacle, Obstacle::Header(_)))?;
    // Among subagents, a file with no header is documentation, or a prompt that another file points to.
    let is_document = !file.front.is_present
        && (file.category == Category::Subagent
            || facts.context.instructions().any(|other| other.links.contains(&file.path)));
    let is_reached = file.loads.iter().any(|load| facts.is_in_use(load.agent));
    (!is_document && !is_reached && !file.text().trim().is_empty()).then(|| explain(*agent, obstacle))
}

fn problem(file: &ContextFile, fault: &str) -> Problem {
    let name = code(&file.path);
    let fields = if file.category == Category::Rule {
        "description: When it applies\nalwaysApply: false"
    } else {
        "name: its-name\ndescription: \"What it does, and when to use it\""
    };
    INFO.problem("unloaded", &file.path, format!("The header of {name} keeps it from loading"))
        .gather(
            &format!("{:?}", file.category),
            "The headers of {count} files keep them from loading",
            "Agents skip {subjects}.",
            "Correct the {count} headers",
        )
        .describe(format!("{fault}."))
        .cite(file.quote(1, "", fault))
        .impact(5, "All of it is lost.")
        .effort(1, "A few lines.")
        .action(
            ActionType::ConfigureTools,
            format!("Correct the header of {name}"),
            "Open the file with a `---` block of valid YAML, on its very first line.",
        )
        .example_fix(format!("---\n{fields}\n---"))
}
