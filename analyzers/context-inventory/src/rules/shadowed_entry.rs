use std::collections::HashSet;

use apex_guides::{ContextFile, Obstacle};
use apex_model::rule::prelude::*;
use apex_model::{Agent, Change};

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "shadowed-entry",
    subcategory: Subcategory::UnreachableContext,
    summary: "One entry file keeps an agent from loading another that says something else.",
    why: "The team believes that those instructions apply, but that agent sees them only if it chooses to open the file.",
    example: "Claude Code does not load `AGENTS.md`, because `CLAUDE.md` takes its place",
};

/// In tokens. Whether to load a larger guide in every session is for a person to decide.
const LARGEST_CERTAIN_IMPORT: u64 = 8000;

pub fn check(facts: &Facts) -> Vec<Problem> {
    let mut found = Vec::new();
    for file in facts.context.own() {
        found.extend(file.obstacles.iter().find_map(|(agent, obstacle)| {
            let Obstacle::ShadowedBy(rival) = obstacle else { return None };
            let is_lost = facts.is_in_use(*agent) && file.load(*agent).is_none() && facts.is_committed(rival);
            is_lost.then(|| problem(facts, file, *agent, rival)).flatten()
        }));
    }
    found
}

/// How many of the file's lines `agent` gets from nowhere else, when that is most of them.
fn lost_lines(facts: &Facts, file: &ContextFile, agent: Agent) -> Option<usize> {
    fn lines(file: &ContextFile) -> impl Iterator<Item = &str> {
        file.text().lines().map(str::trim).filter(|line| line.len() > 3 && !line.starts_with(['#', '<', '`']))
    }
    let loaded: Vec<&ContextFile> = facts.context.instructions().filter(|other| other.load(agent).is_some()).collect();
    let is_pointer = lines(file).count() <= 5 && loaded.iter().any(|other| file.links.contains(&other.path));
    let seen: HashSet<&str> = loaded.into_iter().flat_map(lines).collect();
    Some(lines(file).filter(|line| !seen.contains(line)).count())
        .filter(|lost| lost * 2 > lines(file).count() && !is_pointer)
}

fn problem(facts: &Facts, file: &ContextFile, agent: Agent, rival: &str) -> Option<Problem> {
    let lost = lost_lines(facts, file, agent)?;
    let (name, who, folder) = (code(&file.path), agent.label(), path::parent(&file.path));
    let is_nested = !file.folder().is_empty();
    // A guide that tells the agent to read the file usually gets it read, at the cost of a step that can be skipped.
    let is_pointed_to =
        facts.context.instructions().any(|other| other.load(agent).is_some() && other.links.contains(&file.path));
    let verb = if is_pointed_to { "gets only a pointer to" } else { "does not load" };
    let problem = INFO
        .problem("shadowed", &file.path, format!("{who} {verb} {name}, because {} takes its place", code(rival)))
        .cite(Evidence::file(
            &file.path,
            format!("{} of it reach {who} through no file that it loads", count(lost, "line")),
        ))
        .cite(Evidence::file(rival, format!("With this file present, {who} skips the other")))
        .effort(1, "One line.");
    let problem = match (is_pointed_to, is_nested) {
        (true, _) => problem.impact(4, "A loaded file points to it, so the agent may still choose to open it."),
        (_, true) => problem.impact(5, "It would load for all work in its folder."),
        _ => problem.impact(7, "It would load at the start of every session."),
    };
    if agent != Agent::ClaudeCode {
        return Some(problem.action(
            ActionType::AddDocs,
            format!("Merge {} and {name}", code(rival)),
            format!("{who} reads only one of them. Keep all that should apply in that one, or delete it."),
        ));
    }
    let is_beside = path::parent(rival) == folder || path::parent(rival) == path::child(folder, ".claude");
    let importer = if is_beside { rival.to_owned() } else { path::child(folder, "CLAUDE.md") };
    let import = format!("@{}", path::relative(&file.path, path::parent(&importer)));
    // Beside a full guide of its own, an import could load two versions of the same rules; that needs a person.
    let is_short = |guide: &&ContextFile| guide.generator.is_none() && guide.text().lines().count() <= 60;
    let edit = match facts.files.get(&importer) {
        Some(_) => facts
            .context
            .get(&importer)
            .filter(is_short)
            .and_then(|_| facts.files.edit(&importer, Change::Append { text: import.clone() })),
        None => (!facts.files.is_ignored(&importer)).then(|| Edit::create(&importer, format!("{import}\n"))),
    };
    let problem = match is_nested {
        true => problem.gather(
            "nested",
            format!("{who} does not load {{count}} nested `AGENTS.md` files"),
            "A `CLAUDE.md` turns off {subjects}.",
            "Put a `CLAUDE.md` that holds `@AGENTS.md` beside each",
        ),
        false => problem,
    };
    let action = format!(
        "Put {} {} {}",
        code(&import),
        if facts.files.exists(&importer) { "in" } else { "in a new" },
        code(&importer)
    );
    let how = format!(
        "The import adds about {} to the sessions that load it. Then delete what the two say twice.",
        count(file.tokens() as usize, "token")
    );
    Some(
        problem
            .action(ActionType::AddDocs, action, how)
            .example_fix(import)
            .edit(edit.filter(|_| file.tokens() <= LARGEST_CERTAIN_IMPORT)),
    )
}
