use std::ops::Range;

use apex_guides::markdown::Block;
use apex_guides::{Category, ContextFile};
use apex_model::rule::prelude::*;
use apex_model::words::{list, thousands};
use apex_model::{Agent, text};

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "truncated-chain",
    subcategory: Subcategory::UnreachableContext,
    summary: "An agent's size limit cuts the instructions short.",
    why: "The agent gives no warning, and works without the rest.",
    example: "Codex stops reading `AGENTS.md` at line 412",
};

/// Windsurf reads no more of a rule.
const WINDSURF_CHARACTERS: usize = 12_000;
/// Raising Codex's limit by more bytes than this costs every session too much to be the first advice.
const LARGEST_RAISE: u64 = 8192;
/// From this share of a guide on, its loss is serious; below the second, it is a few lines.
const MUCH_LOST: f64 = 1.0 / 3.0;
const LITTLE_LOST: f64 = 0.1;
const NAMED_SECTIONS: usize = 3;

pub fn check(facts: &Facts) -> Vec<Problem> {
    let mut found = codex(facts);
    let rules = facts.context.instructions().filter(|file| {
        file.category == Category::Rule && file.load(Agent::Windsurf).is_some() && facts.is_in_use(Agent::Windsurf)
    });
    for file in rules {
        let Some((cut, _)) = file.text().char_indices().nth(WINDSURF_CHARACTERS) else { continue };
        let limit = format!("Windsurf reads {} characters of a rule", thousands(WINDSURF_CHARACTERS as u64));
        found.extend(problem(file, Agent::Windsurf, cut, &limit).map(|problem| {
            let action = format!("Split {} into rules that fit", code(&file.path));
            problem.effort(2, "Moving sections.").action(ActionType::AddRule, action, "Give each part the same header.")
        }));
    }
    found
}

/// One budget covers the files from the root down to where the session starts.
fn codex(facts: &Facts) -> Vec<Problem> {
    let budget = facts.context.codex_budget;
    if budget == 0 || !facts.is_in_use(Agent::Codex) {
        return Vec::new();
    }
    let entries = facts.context.instructions().filter(|file| file.category == Category::EntryPoint);
    let chain: Vec<(&str, &ContextFile)> =
        entries.filter_map(|file| Some((file.load(Agent::Codex)?.folder.as_str(), file))).collect();
    let down_to = |folder: &str| -> u64 {
        chain.iter().filter(|(other, _)| path::is_within(folder, other)).map(|(_, file)| file.text().len() as u64).sum()
    };
    let longest = chain.iter().map(|(folder, _)| down_to(folder)).max().unwrap_or(0);
    let crossing = |&(folder, file): &(&str, &ContextFile)| {
        let above = down_to(folder) - file.text().len() as u64;
        let start = if above > 0 {
            format!(", and in a session started in {} the guides above take {}", code(folder), thousands(above))
        } else {
            String::new()
        };
        let limit = format!("Codex reads {} bytes of instructions{start}", thousands(budget));
        let problem = problem(file, Agent::Codex, budget.checked_sub(above)? as usize, &limit)?;
        // One setting serves all nested guides.
        let needed = if folder.is_empty() { down_to(folder) } else { longest };
        Some(advise(problem, file, needed, needed - budget))
    };
    chain.iter().filter_map(crossing).collect()
}

fn advise(problem: Problem, file: &ContextFile, needed: u64, excess: u64) -> Problem {
    let setting = format!("project_doc_max_bytes = {}", (needed + 1).next_multiple_of(LARGEST_RAISE));
    let cost = format!("about {} to a session", count(text::tokens(excess as usize) as usize, "token"));
    let raise = format!("`{setting}` at the top of `.codex/config.toml`");
    if excess <= LARGEST_RAISE || !file.folder().is_empty() {
        let how = format!(
            "`{setting}` adds up to {cost}, and holds where the project is trusted. Or move {} bytes into linked docs.",
            thousands(excess)
        );
        return problem
            .effort(1, "One setting.")
            .action(ActionType::ConfigureTools, format!("Put {raise}"), how)
            .example_fix(setting);
    }
    let mut sections = file.document.sections(2);
    sections.sort_by_key(|(_, range)| std::cmp::Reverse(range.len()));
    let sized = |(heading, range): &(&Block, Range<usize>)| {
        format!("{} ({} bytes)", code(&heading.words()), thousands(range.len() as u64))
    };
    let largest = match list(sections.iter().take(NAMED_SECTIONS).map(sized), NAMED_SECTIONS) {
        none if none.is_empty() => none,
        some => format!("Its largest sections are {some}. "),
    };
    problem.effort(4, "Choosing what to move, and linking to it.").action(
        ActionType::AddDocs,
        format!("Move {} bytes of {} into linked docs or skills", thousands(excess), code(&file.path)),
        format!("{largest}Until then, {raise} loads all of it, and adds {cost}."),
    )
}

/// Without its effort and action.
fn problem(file: &ContextFile, agent: Agent, cut: usize, limit: &str) -> Option<Problem> {
    let cut = file.text().floor_char_boundary(cut);
    let first_lost = file.document.line_at(cut + file.text()[cut..].find(|c: char| !c.is_whitespace())?);
    let (name, who, lines) = (code(&file.path), agent.label(), file.text().lines().count());
    let (lost, size) = (file.text().len() - cut, file.text().len());
    let is_nested = !file.folder().is_empty();
    let impact = match (is_nested, lost as f64 / size as f64) {
        (false, MUCH_LOST..) => 7,
        (false, LITTLE_LOST..) => 5,
        (false, _) => 3,
        (true, MUCH_LOST..) => 4,
        // Few sessions start below the root.
        (true, _) => return None,
    };
    let when = if is_nested { " when started in its folder" } else { "" };
    let title = format!("{who} stops reading {name} at line {first_lost} of {lines}{when}");
    let mut problem = INFO.problem("truncated", &file.path, title);
    if is_nested {
        problem = problem.gather(
            "nested",
            format!("{who} cuts {{count}} nested guides short"),
            &format!("A session that starts beside {{subjects}} loses the end of that guide. {limit}."),
            "Raise `project_doc_max_bytes` in `.codex/config.toml`",
        );
    }
    let headings = file.document.blocks.iter().filter(|block| block.is_heading() && block.range.start >= cut);
    let lost_sections = match code_list(headings.map(Block::words), NAMED_SECTIONS) {
        none if none.is_empty() => none,
        some => format!(" It never sees {some}."),
    };
    let sessions = if is_nested { "A session that starts in its folder" } else { "Every session" };
    let problem = problem
        .describe(format!("{limit}.{lost_sections}"))
        .cite(file.quote(first_lost, "", format!("The first line lost, of {}. {limit}", lines + 1 - first_lost)))
        .impact(
            impact,
            format!("{sessions} loses {} of its {} bytes.", thousands(lost as u64), thousands(size as u64)),
        );
    Some(problem)
}
