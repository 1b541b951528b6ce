use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use apex_guides::markdown::{Block, SpanKind};
use apex_guides::{ContextFile, Obstacle};
use apex_model::rule::prelude::*;
use apex_model::words::thousands;
use apex_model::{Agent, Change};

use crate::facts::Facts;
use crate::upkeep::{LEFT_BEHIND, belongs_to};

pub const INFO: RuleInfo = RuleInfo {
    id: "shadowed-entry",
    subcategory: Subcategory::UnreachableContext,
    summary: "One entry file keeps an agent from loading another that says something else.",
    why: "The team believes that those instructions apply, but that agent sees them only if it chooses to open the file.",
    example: "Claude Code does not load `AGENTS.md`, because `CLAUDE.md` takes its place",
};

/// In tokens. A larger guide is too much to add to sessions that have managed without it.
const LARGEST_IMPORT: u64 = 4000;
/// In lines. A file this short is a pointer or a note, and no guide of its own.
const LONGEST_STUB: usize = 15;
/// A section with fewer unseen names in code spans may only give other examples of the same rules.
const FEWEST_NAMES: usize = 6;
const NAMED_SECTIONS: usize = 3;

pub fn check(facts: &Facts) -> Vec<Problem> {
    let mut found = Vec::new();
    for file in facts.context.own() {
        found.extend(file.obstacles.iter().find_map(|(agent, obstacle)| {
            let Obstacle::ShadowedBy(rival) = obstacle else { return None };
            // Another agent's guide is only a fallback, and nobody expects it to load.
            let is_meant = path::name(&file.path) == "AGENTS.md" || belongs_to(file, *agent);
            let is_lost = facts.is_in_use(*agent) && file.load(*agent).is_none() && facts.is_committed(rival);
            (is_meant && is_lost).then(|| problem(facts, file, *agent, rival)).flatten()
        }));
    }
    found
}

fn lines(file: &ContextFile) -> impl Iterator<Item = &str> {
    file.text().lines().map(str::trim).filter(|line| line.len() > 3 && !line.starts_with(['#', '<', '`']))
}

/// How many of the file's lines are in none of the `loaded` ones, when that is most of them.
fn lost_lines(file: &ContextFile, loaded: &[&ContextFile]) -> Option<usize> {
    let is_pointer = lines(file).count() <= LONGEST_STUB && loaded.iter().any(|other| file.links.contains(&other.path));
    let seen: HashSet<&str> = loaded.iter().copied().flat_map(lines).collect();
    Some(lines(file).filter(|line| !seen.contains(line)).count())
        .filter(|lost| lost * 2 > lines(file).count() && !is_pointer)
}

/// The sections whose commands, paths and symbols the `loaded` files mostly lack, worst first. The rest may be there in
/// other words.
fn lost_sections(file: &ContextFile, loaded: &[&ContextFile]) -> Vec<String> {
    let lost = |(heading, range): (&Block, Range<usize>)| {
        let spans = file
            .document
            .spans()
            .map(|(_, span)| span)
            .filter(|span| span.kind == SpanKind::Code && range.contains(&span.range.start));
        let names: BTreeSet<&str> = spans.map(|span| span.text.trim_end_matches(['/', '*'])).collect();
        let unseen = names.iter().filter(|name| !loaded.iter().any(|other| other.text().contains(**name))).count();
        (unseen >= FEWEST_NAMES && unseen * 2 > names.len()).then(|| (Reverse(unseen), heading.words()))
    };
    let sections: BTreeSet<_> = file.document.sections(2).into_iter().filter_map(lost).collect();
    sections.into_iter().map(|(_, heading)| heading).collect()
}

/// Whether the team has gone on editing `rival` and left `file` behind.
fn is_stale(facts: &Facts, file: &ContextFile, rival: &ContextFile) -> bool {
    let changed = |file: &ContextFile| Some(facts.history?.last_change(&file.path)?.time);
    changed(rival).zip(changed(file)).is_some_and(|(rival, own)| rival - own > LEFT_BEHIND)
}

fn problem(facts: &Facts, file: &ContextFile, agent: Agent, rival: &str) -> Option<Problem> {
    let loaded: Vec<&ContextFile> = facts.context.instructions().filter(|other| other.load(agent).is_some()).collect();
    // What a nested guide repeats from the root's is that one's loss.
    let root = facts.context.get("AGENTS.md").filter(|root| root.path != file.path);
    let lost = lost_lines(file, &Vec::from_iter(loaded.iter().copied().chain(root)))?;
    let (name, who, folder) = (code(&file.path), agent.label(), path::parent(&file.path));
    let is_beside = path::parent(rival) == folder || path::parent(rival) == path::child(folder, ".claude");
    let is_nested = !file.folder().is_empty();
    // The guide that the agent has for the same folder, if that is more than a stub.
    let own_guide = facts.context.own().find(|other| other.path == rival || other.aliases.contains(rival));
    let own_guide = own_guide.filter(|guide| (is_beside || !is_nested) && lines(guide).count() > LONGEST_STUB);
    let is_large = file.tokens() > LARGEST_IMPORT;
    let sections = if is_large { Vec::new() } else { lost_sections(file, &loaded) };
    // A pointer usually gets the file read. Only a stub that holds nothing else is better off as an import.
    let is_pointed_to = loaded.iter().any(|other| other.links.contains(&file.path));
    let is_sole_pointer = is_beside && facts.context.get(rival).is_some_and(|stub| stub.links.len() == 1);
    if is_pointed_to && (is_large || !is_sole_pointer || own_guide.is_some())
        || own_guide.is_some_and(|guide| sections.is_empty() || is_stale(facts, file, guide))
    {
        return None;
    }
    let verb = if is_pointed_to { "gets only a pointer to" } else { "does not load" };
    let among = match own_guide {
        Some(_) => format!(", among them {}", code_list(&sections, NAMED_SECTIONS)),
        None => String::new(),
    };
    let mut problem = INFO
        .problem("shadowed", &file.path, format!("{who} {verb} {name}, because {} takes its place", code(rival)))
        .having_searched(&[Input::Guides])
        .cite(Evidence::file(
            &file.path,
            format!("No file that {who} loads has {} of its lines{among}", thousands(lost as u64)),
        ))
        .cite(Evidence::file(rival, format!("With this file present, {who} skips the other")));
    problem = match own_guide {
        _ if is_pointed_to => {
            problem.impact(3, "A loaded file points to it, so the agent may still choose to open it.")
        }
        _ if is_nested => problem.impact(5, "It would load for all work in its folder."),
        Some(_) => problem.impact(5, "The agent has a guide of its own, and lacks only what that leaves out."),
        None => problem.impact(7, "It would load at the start of every session."),
    };
    if agent != Agent::ClaudeCode {
        let how = format!("{who} reads only that one. Move into it what should apply, and delete the rest.");
        let action = format!("Merge {name} into {}", code(rival));
        return Some(problem.effort(4, format!("Going through {}.", count(lost, "line"))).action(
            ActionType::AddDocs,
            action,
            how,
        ));
    }
    if is_nested {
        problem = problem.gather(
            "nested",
            format!("{who} does not load {{count}} nested `AGENTS.md` files"),
            "A `CLAUDE.md` turns off {subjects}.",
            "Put a `CLAUDE.md` that holds `@AGENTS.md` beside each",
        );
    }
    let importer = if is_beside { rival.to_owned() } else { path::child(folder, "CLAUDE.md") };
    Some(advise(facts, problem, file, &importer, own_guide.is_some()))
}

/// Says how `importer` should bring the file to Claude Code.
fn advise(facts: &Facts, problem: Problem, file: &ContextFile, importer: &str, is_full_guide: bool) -> Problem {
    let relative = path::relative(&file.path, path::parent(importer));
    let tokens = count(file.tokens() as usize, "token");
    let generator = facts.context.get(importer).and_then(|guide| guide.generator);
    let place = match generator {
        Some(_) => format!("in the source of {}", code(importer)),
        None if facts.files.exists(importer) => format!("in {}", code(importer)),
        None => format!("in a new {}", code(importer)),
    };
    if file.tokens() > LARGEST_IMPORT && file.folder().is_empty() {
        let how = format!(
            "An import would add about {tokens} to every session. Copy only the commands and rules that always apply."
        );
        return problem
            .effort(2, "One line, and choosing what to copy.")
            .action(ActionType::AddDocs, format!("Point to {} {place}", code(&file.path)), how)
            .example_fix(format!("Before you change code, read the sections of {relative} that bear on the task."));
    }
    let import = format!("@{relative}");
    let problem = problem.example_fix(import.clone());
    let action = format!("Put {} {place}", code(&import));
    // Beside a full guide of its own, an import could load two versions of the same rules; that needs a person.
    if is_full_guide {
        let how = format!(
            "The import adds about {tokens}. Then delete what the two say twice, and settle where they disagree."
        );
        return problem.effort(3, "One line, and comparing the two guides.").action(ActionType::AddDocs, action, how);
    }
    let edit = match facts.files.get(importer) {
        Some(_) => facts
            .context
            .get(importer)
            .and_then(|_| facts.files.edit(importer, Change::Append { under: None, text: import })),
        None => (!facts.files.is_ignored(importer)).then(|| Edit::create(importer, format!("{import}\n"))),
    };
    problem
        .effort(1, "One line.")
        .action(
            ActionType::AddDocs,
            action,
            format!("Importing {} adds about {tokens} to the sessions that load it.", code(&file.path)),
        )
        .edit(edit.filter(|_| generator.is_none() && file.tokens() <= LARGEST_IMPORT))
}
