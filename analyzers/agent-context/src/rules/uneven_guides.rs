use apex_commands::Purpose;
use apex_guides::references::Guide;
use apex_guides::references::mentions::CallMention;
use apex_guides::{Category, ContextFile, Obstacle, Told, Trigger};
use apex_model::Agent;
use apex_model::rule::prelude::*;

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "uneven-guides",
    subcategory: Subcategory::UnreachableContext,
    summary: "One agent's guide gives no test command, and another agent's does.",
    why: "That agent guesses the command, or hands in work that it never tested.",
    example: "Codex is never told to run `uv run pytest`: only `CLAUDE.md` gives it",
};

pub fn check(facts: &Facts) -> Vec<Problem> {
    let mut found: Vec<Problem> = facts
        .context
        .agents_in_use
        .iter()
        .filter(|_| facts.context.is_complete())
        .filter_map(|agent| problem(facts, *agent))
        .collect();
    found.dedup_by(|a, b| a.key == b.key);
    found
}

fn problem(facts: &Facts, agent: Agent) -> Option<Problem> {
    let own = facts.context.always_loaded(agent).into_iter().find(|file| file.category == Category::EntryPoint)?;
    // A guide that another hides from this agent has a rule of its own.
    let is_hidden = |file: &ContextFile| {
        file.obstacles.iter().any(|(own, obstacle)| *own == agent && matches!(obstacle, Obstacle::ShadowedBy(_)))
    };
    let others = facts.guides.iter().filter(|guide| {
        guide.file.trigger() == Some(Trigger::Always) && guide.file.load(agent).is_none() && !is_hidden(guide.file)
    });
    let (guide, checks) = others
        .map(|guide| (guide, checks(facts, guide)))
        .find(|(_, checks)| checks.first().is_some_and(|(purpose, _)| *purpose == Purpose::Test))
        .filter(|_| !is_told_to_test(facts, agent, own))?;
    let (tests, name, other) = (checks[0].1, code(&own.path), code(guide.name()));
    let lines: Vec<String> = checks.iter().map(|(_, mention)| format!("- {}", code(&mention.call.text))).collect();
    let problem = INFO
        .problem(
            "uneven",
            &own.path,
            format!("{} is never told to run {}: only {other} gives it", agent.label(), code(&tests.call.text)),
        )
        .having_searched(&[Input::Guides, Input::Tasks])
        .cite(Evidence::file(
            &own.path,
            format!("Nothing that {} reads of this, or is led to, gives a test command", agent.label()),
        ))
        .cite_all(checks.iter().map(|(purpose, mention)| {
            guide.file.quote(mention.place.line(), "", format!("The {} for other agents", purpose.noun()))
        }))
        .impact(6, format!("Every change that {} makes needs it.", agent.label()))
        .effort(1, "A few lines.")
        .action(
            ActionType::AddDocs,
            format!("Copy the check commands from {other} to {name}"),
            "Put them near the top. Better still, keep one guide for all agents.",
        )
        .example_fix(format!("Check a change with:\n{}", lines.join("\n")));
    Some(problem)
}

/// Whether the guides that `agent` reads, from `entry` on, give a test command.
fn is_told_to_test(facts: &Facts, agent: Agent, entry: &ContextFile) -> bool {
    let loaded: Vec<&ContextFile> = facts.context.instructions().filter(|file| file.load(agent).is_some()).collect();
    let linked = loaded.iter().flat_map(|file| &file.links).filter_map(|link| facts.context.get(link));
    // Codex stops reading at its limit.
    let limit = if agent == Agent::Codex { facts.context.codex_budget as usize } else { usize::MAX };
    let start = &entry.text()[..entry.text().floor_char_boundary(limit)];
    let cut =
        (start != entry.text()).then(|| ContextFile::new(&entry.path, entry.category, start.to_owned(), facts.files));
    let others = loaded.iter().copied().filter(|file| file.path != entry.path);
    let read: Vec<&ContextFile> = others.chain([cut.as_ref().unwrap_or(entry)]).chain(linked).collect();
    let told = Told::by(&read, facts.commands, facts.files);
    let looks_like_tests = regex!(r"^[\w./-]+ (run )?(test|spec)|^[\w./-]*/[\w-]*test");
    told.runs_any(Purpose::Test) || told.reach.calls.iter().any(|call| looks_like_tests.is_match(&call.text))
}

/// The first command for each purpose, tests first.
fn checks<'g>(facts: &Facts, guide: &'g Guide) -> Vec<(Purpose, &'g CallMention<'g>)> {
    let given = guide.calls.iter().filter(|mention| {
        mention.place.is_statement() && mention.call.folder.as_deref() == Some("") && mention.call.text.contains(' ')
    });
    let purpose = |mention: &CallMention| {
        facts
            .commands
            .reach(facts.files, [(mention.call.clone(), String::new())])
            .tools()
            .map(|tool| tool.purpose)
            .min()
    };
    let mut checks: Vec<_> = given.filter_map(|mention| Some((purpose(mention)?, mention))).collect();
    checks.sort_by_key(|(purpose, _)| *purpose);
    checks.dedup_by_key(|(purpose, _)| *purpose);
    checks
}
