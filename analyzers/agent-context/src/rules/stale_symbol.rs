use std::collections::{BTreeMap, BTreeSet};

use apex_guides::references::Guide;
use apex_history::History;
use apex_model::rule::prelude::*;
use apex_model::time;

use crate::editing;
use crate::facts::Facts;
use crate::symbols::{self, SymbolRemoval};

pub const INFO: RuleInfo = RuleInfo {
    id: "stale-symbol",
    subcategory: Subcategory::StaleDocs,
    summary: "An instruction names a function, type or setting that was once defined here and no longer is.",
    why: "An agent follows the guide, writes code that does not build, and may bring back what was removed.",
    example: "`AGENTS.md` names `UseFakeClock`, which no longer exists",
};

pub fn check(facts: &Facts) -> Vec<Problem> {
    let Some(history) = facts.history else { return Vec::new() };
    let mut mentions: Vec<_> = facts.guides.iter().map(|guide| (guide, symbols::named_in(guide))).collect();
    let names: BTreeSet<&str> = mentions.iter().flat_map(|(_, named)| named).map(|(name, _)| *name).collect();
    let absent = symbols::absent(Vec::from_iter(names), facts.files);

    let mut written: BTreeMap<&str, usize> = BTreeMap::new();
    for (guide, named) in &mut mentions {
        named.retain(|(name, place)| absent.contains(name) && !place.is_negated() && !place.is_elsewhere());
        let names: Vec<&str> = named.iter().map(|(name, _)| *name).collect();
        for (name, position) in
            names.iter().zip(guide.versions.first_said(&names)).filter_map(|(name, first)| Some((name, first?)))
        {
            written.entry(name).and_modify(|first| *first = position.max(*first)).or_insert(position);
        }
    }
    let removals = symbols::removals(&written, history);
    let all =
        mentions.iter().flat_map(|(guide, named)| named.iter().map(move |(name, place)| (*guide, *name, place.line())));
    all.filter_map(|(guide, name, line)| Some(problem(history, guide, name, line, removals.get(name)?))).collect()
}

fn problem(history: &History, guide: &Guide, symbol: &str, line: usize, (file, position): &SymbolRemoval) -> Problem {
    let (commit, name, guide_name) = (&history.all()[*position], code(symbol), code(guide.name()));
    let detail = format!(
        "{name} left {} in {} on {}, and no code has it now{}",
        code(file),
        commit.short_id(),
        time::date(commit.time),
        guide.versions.edits_since(*position)
    );
    let scope = guide.scope_name();
    INFO.problem("symbol", symbol, format!("{guide_name} names {name}, which no longer exists"))
        .dead_reference(
            Subject::Symbol(symbol.to_owned()),
            DeadReference { commit: Some(commit.id.to_string()), successor: None },
        )
        .gather(
            guide.scope(),
            format!("{scope} names {{count}} symbols that no longer exist"),
            "{subjects} were removed from the code.",
            "Rewrite the passages on {subjects}",
        )
        .describe(format!("{detail}."))
        .cite(guide.file.quote(line, symbol, detail))
        .cite(commit.cite(format!("{name} left {}", code(file))))
        .impact(guide.impact(), guide.file.when_loaded())
        .effort(2, "Reading the commit, and rewriting a few lines.")
        .action(
            ActionType::AddDocs,
            format!("Rewrite the passage on {name}"),
            format!(
                "The cited commit shows what took its place. Describe that, or delete the passage.{}",
                editing::regenerate(guide.file)
            ),
        )
}
