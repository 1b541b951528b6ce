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
    facts.written_here().filter_map(|file| Some(problem(file, &fault(facts, file)?))).collect()
}

fn fault(facts: &Facts, file: &ContextFile) -> Option<String> {
    if file.category == Category::Skill
        && file.front.is_present
        && !file.front.is_valid
        && facts.is_in_use(Agent::ClaudeCode)
        && file.trigger_for(Agent::ClaudeCode) == Some(Trigger::Manual)
    {
        return Some("Claude Code never picks it by itself, because its header is not valid YAML".to_owned());
    }
    // A folder that agents share shows no agent in particular.
    let is_shared = file.path.starts_with(".agents/");
    let (agent, obstacle) = file.obstacles.iter().find(|(agent, obstacle)| {
        matches!(obstacle, Obstacle::Header(_) | Obstacle::MissingField(_)) && (is_shared || facts.is_in_use(*agent))
    })?;
    // Among subagents, a file with no header is documentation. One that is pointed to is read as a plain prompt.
    let is_document = !file.front.is_present && !file.front.is_unclosed && file.category == Category::Subagent
        || !file.front.has("description") && facts.is_pointed_to(file);
    (!is_document && !facts.is_reached(file) && !file.text().trim().is_empty()).then(|| explain(*agent, obstacle))
}

fn problem(file: &ContextFile, fault: &str) -> Problem {
    let name = code(&file.path);
    let own_name =
        if file.category == Category::Skill { path::name(path::parent(&file.path)) } else { path::stem(&file.path) };
    let name_line = format!("name: {own_name}");
    let description_line = "description: <what it is for, and when to use it>";
    let missing = file.obstacles.iter().find_map(|(_, obstacle)| match obstacle {
        Obstacle::MissingField(field) => Some(*field),
        _ => None,
    });
    let (action, how, example) = match missing {
        Some("name") => ("Add a `name` to", "The rest of the header can stay.", Some(name_line)),
        Some(_) => ("Add a `description` to", "The agent chooses it by that text.", Some(description_line.to_owned())),
        None if file.front.is_unclosed => ("Close the header of", "Put a `---` line after its last field.", None),
        None if !file.front.is_present => {
            let name_line = if file.category == Category::Rule { String::new() } else { format!("{name_line}\n") };
            (
                "Add a header to",
                "Its `---` must be the very first line.",
                Some(format!("---\n{name_line}{description_line}\n---")),
            )
        }
        None if !file.front.is_valid => {
            ("Correct the YAML in", "Close each quote, and indent the further lines of a value.", None)
        }
        None => {
            ("Change the `name` in", "Use at most 64 lower-case letters, digits and inner hyphens.", Some(name_line))
        }
    };
    INFO.problem("unloaded", &file.path, format!("The header of {name} keeps it from loading"))
        .gather(
            &format!("{:?} {action}", file.category),
            "The headers of {count} files keep them from loading",
            &format!("They are {{subjects}}. For each, {fault}."),
            format!("{action} each of the {{count}} files"),
        )
        .describe(format!("{fault}."))
        .cite(file.quote(1, "", fault))
        .impact(5, "All of it is lost.")
        .effort(1, "A line or two in each header.")
        .action(ActionType::ConfigureTools, format!("{action} {name}"), how)
        .example_fix(example)
}
