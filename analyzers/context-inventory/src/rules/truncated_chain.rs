use apex_guides::{Category, ContextFile};
use apex_model::Agent;
use apex_model::rule::prelude::*;
use apex_model::words::thousands;

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "truncated-chain",
    subcategory: Subcategory::UnreachableContext,
    summary: "An agent's size limit cuts the instructions short.",
    why: "The agent gives no warning, and works without the rest.",
    example: "Codex stops reading `AGENTS.md` at line 412",
};

const WINDSURF_CHARACTERS: usize = 12_000;

pub fn check(facts: &Facts) -> Vec<Problem> {
    let mut found = codex(facts);
    for file in facts
        .context
        .instructions()
        .filter(|file| file.category == Category::Rule && file.load(Agent::Windsurf).is_some())
    {
        let cut = file.text().char_indices().nth(WINDSURF_CHARACTERS).map(|(offset, _)| offset);
        let limit = format!("Windsurf reads {} characters of a rule", thousands(WINDSURF_CHARACTERS as u64));
        found.extend(
            cut.and_then(|offset| problem(file, Agent::Windsurf, offset, &limit, "Split it into several rules.")),
        );
    }
    found
}

/// One budget covers the files from the root down to where the session starts.
fn codex(facts: &Facts) -> Vec<Problem> {
    let budget = facts.context.codex_budget;
    let entries = facts.context.instructions().filter(|file| file.category == Category::EntryPoint && budget > 0);
    let chain: Vec<(&str, &ContextFile)> =
        entries.filter_map(|file| Some((file.load(Agent::Codex)?.folder.as_str(), file))).collect();
    let crossing = |&(folder, file): &(&str, &ContextFile)| {
        let above: u64 = chain
            .iter()
            .filter(|(other, _)| *other != folder && path::is_within(folder, other))
            .map(|(_, file)| file.text().len() as u64)
            .sum();
        let start = if above > 0 {
            format!(", and in a session started in {} the guides above take {}", code(folder), thousands(above))
        } else {
            String::new()
        };
        let limit = format!("Codex reads {} bytes of instructions{start}", thousands(budget));
        let how = "Move what is seldom needed into skills or linked docs, or raise `project_doc_max_bytes` in `.codex/config.toml`.";
        problem(file, Agent::Codex, budget.checked_sub(above)? as usize, &limit, how)
    };
    chain.iter().filter_map(crossing).collect()
}

fn problem(file: &ContextFile, agent: Agent, cut: usize, limit: &str, how: &str) -> Option<Problem> {
    let cut = file.text().floor_char_boundary(cut);
    let first_lost = file.document.line_at(cut + file.text()[cut..].find(|c: char| !c.is_whitespace())?);
    let (name, who, lines) = (code(&file.path), agent.label(), file.text().lines().count());
    let is_nested = !file.folder().is_empty();
    let when = if is_nested { " when started in its folder" } else { "" };
    let problem = INFO.problem(
        "truncated",
        &file.path,
        format!("{who} stops reading {name} at line {first_lost} of {lines}{when}"),
    );
    let problem = match is_nested {
        true => problem.gather(
            "nested",
            format!("{who} cuts {{count}} nested guides short"),
            "In a session started in their folders, {subjects} pass the limit.",
            "Shorten the guides, or raise the limit",
        ),
        false => problem,
    };
    let problem = problem
        .describe(format!("{limit}."))
        .cite(file.quote(first_lost, "", format!("The first line lost, of {}. {limit}", lines + 1 - first_lost)))
        .impact(
            if is_nested { 4 } else { 7 },
            if is_nested { "It affects sessions that start in that folder." } else { "It affects every session." },
        )
        .effort(2, "One setting, or moving sections.")
        .action(ActionType::ConfigureTools, format!("Bring {name} within {who}'s limit"), how);
    Some(problem)
}
