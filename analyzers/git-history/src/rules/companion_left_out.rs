use std::collections::BTreeSet;

use apex_history::{Companion, History};
use apex_model::rule::prelude::*;
use apex_workspace::change::ChangeSet;

pub const INFO: RuleInfo = RuleInfo {
    id: "companion-left-out",
    subcategory: Subcategory::HiddenCoupling,
    summary: "A change edits a file that has hardly ever changed without another, and leaves that one out.",
    why: "The two drift apart, and nothing fails until later.",
    example: "`api/schema.py` changed without `web/client.ts`, which came along in 11 of its 11 changes",
};

const CITED_COMMITS: usize = 3;

pub fn check(change: &ChangeSet, history: &History) -> Vec<Problem> {
    let (files, mut named) = (&change.after.files, BTreeSet::new());
    let mut found = Vec::new();
    for file in change.edited() {
        // The commit just before may have prepared the other side.
        let is_done = |other: &str| {
            files.since_commit().changed.contains_key(other)
                || history.work().next().is_some_and(|last| last.touches(other) && !last.touches(file))
        };
        let mut left_out = history.companions(files, file);
        left_out.retain(|companion| !is_done(companion.file));
        if !left_out.is_empty() && !change.words_changed(file).is_empty() {
            left_out.retain(|companion| named.insert(companion.file));
            found.extend(left_out.iter().map(|companion| problem(history, file, companion)));
        }
    }
    found
}

fn problem(history: &History, file: &str, Companion { file: other, together, changes }: &Companion) -> Problem {
    let (name, companion) = (code(file), code(other));
    let share = format!("{} of its {}", together.len(), count(*changes, "change"));
    INFO.problem("companion", other, format!("{name} changed without {companion}, which came along in {share}"))
        .gather(
            file,
            format!("{name} changed without {{count}} files that nearly always change with it"),
            "They are {subjects}.",
            "Check whether {subjects} need the same change",
        )
        .describe(format!("The two changed in the same commit {} times {}.", together.len(), history.since()))
        .cite(Evidence::file(file, "This change edits it").about(file))
        .cite(Evidence::file(other, format!("This change leaves it out; it came along in {share}")).about(other))
        .cite_all(together.iter().take(CITED_COMMITS).map(|commit| commit.cite("Changed together")))
        .impact(4, "History shows the tie, and not whether this edit needs it.")
        .effort(2, "Reading the other file.")
        .confidence(Confidence::Medium)
        .action(
            ActionType::UpdateCode,
            format!("Check whether {companion} needs the same change"),
            "The cited commits show what usually changes there.",
        )
}
