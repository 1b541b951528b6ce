use apex_core::rule::prelude::*;
use apex_core::time;

use crate::editing;
use crate::facts::{Facts, Guide};
use crate::mentions::{Form, PathMention};
use crate::resolve::{self, Proof};

pub const INFO: RuleInfo = RuleInfo {
    id: "stale-path",
    subcategory: Subcategory::StaleDocs,
    summary: "An instruction names a file or folder that was removed or renamed, or just misses a real one.",
    why: "An agent trusts its instructions, so it searches for what is not there, or creates it again.",
    example: "`AGENTS.md` names `src/cli.rs`, which is now `src/cli/mod.rs`",
};

pub fn check(facts: &Facts) -> Vec<Insight> {
    let missing = facts.guides.iter().flat_map(|guide| {
        guide.paths.iter().filter(|(_, found)| found.is_none()).map(move |(mention, _)| (guide, mention))
    });
    let mut found = Vec::new();
    let mut last_dead: Option<&PathMention> = None;
    for (guide, mention) in missing {
        // In a diagram, a dead folder speaks for the entries below it.
        if !last_dead.is_some_and(|dead| mention.is_drawn_below(dead))
            && let Some(proof) = prove(facts, guide, mention)
        {
            found.push(insight(facts, guide, mention, proof));
            last_dead = Some(mention);
        }
    }
    found
}

fn prove<'a>(facts: &Facts<'a>, guide: &Guide, mention: &PathMention) -> Option<Proof<'a>> {
    let place = &mention.place;
    let removal = facts.history.and_then(|history| resolve::removal(guide.file, mention, facts.files, history));
    let proof = removal.or_else(|| resolve::near_miss(guide.file, mention, facts.files))?;
    let (missing, is_convincing) = match &proof {
        Proof::Removed { removal, is_exact } => {
            let was_true = guide
                .past
                .said_before(mention.written.trim_start_matches("./").trim_end_matches('/'), removal.position);
            let is_specific = *is_exact && (mention.path.contains('/') || mention.form == Form::Link);
            // Files may be made in a folder only while it exists.
            let is_made = place.is_to_be_made() && !(removal.is_folder && was_true);
            // Skills are often written for any project, so a bare name in one need not mean this repository's file.
            let is_own = guide.is_eager() || is_specific || *is_exact && !path::parent(&removal.path).is_empty();
            let is_plain = is_specific && !place.is_example() && (guide.is_eager() || mention.form == Form::Link);
            (&removal.path, is_own && !is_made && (was_true || is_plain))
        }
        Proof::NearMiss { missing, actual } => {
            let names_both = place.document.source(place.block).contains(path::name(actual))
                && path::name(actual) != path::name(missing);
            let is_plain = !place.is_to_be_made()
                && !place.is_example()
                && (mention.form != Form::Word || mention.path.contains('/'));
            (missing, is_plain && !names_both && (guide.is_eager() || mention.form == Form::Link))
        }
    };
    (is_convincing && !facts.files.is_ignored(missing) && !place.is_disowned() && !place.is_elsewhere())
        .then_some(proof)
}

fn insight(facts: &Facts, guide: &Guide, mention: &PathMention, proof: Proof) -> Insight {
    let (line, named, guide_name) = (mention.place.line(), code(&mention.written), code(guide.name()));
    let (missing, actual, detail, witness) = match proof {
        Proof::Removed { removal, .. } => {
            let actual = facts.history.and_then(|history| resolve::successor(&removal, history, facts.files));
            let (verb, commit) = (if actual.is_some() { "moved" } else { "removed" }, removal.commit);
            let since = guide.past.edits_since(removal.position);
            let detail = format!(
                "{} was {verb} in {} on {}{since}",
                code(&removal.path),
                commit.short_id(),
                time::date(commit.time)
            );
            let witness = Evidence::commit(commit, format!("{} was {verb}", code(&removal.path)));
            (removal.path, actual, detail, Some(witness))
        }
        Proof::NearMiss { missing, actual } => {
            let detail = format!("{} does not exist, and {} does", code(&missing), code(&actual));
            (missing, Some(actual), detail, None)
        }
    };
    let replacement = actual.as_ref().and_then(|actual| reworded(guide, mention, &missing, actual));
    let (verb, outcome) = match (&mention.form, &actual) {
        (_, Some(actual)) => ("names", format!("but the path is {}", code(actual))),
        (Form::Argument { is_test: true, .. }, None) => ("tells agents to test", "which no longer exists".to_owned()),
        _ => ("names", "which no longer exists".to_owned()),
    };
    let action = match &actual {
        Some(actual) => format!("Change {named} to {} on line {line}", code(replacement.as_ref().unwrap_or(actual))),
        None => format!("Point line {line} of {guide_name} at a path that exists, or delete it"),
    };
    let facts_of_many = "{subjects} are not in the repository.";
    INFO.insight("path", &missing, format!("{guide_name} {verb} {named}, {outcome}"))
        .gather(
            guide.original,
            format!("{guide_name} names {{count}} paths that do not exist"),
            facts_of_many,
            format!("Correct or delete the {{count}} paths in {guide_name}"),
        )
        .describe(format!("{detail}."))
        .cite(guide.file.quote(line, &mention.written, detail))
        .cite_all(witness)
        .impact(guide.stakes(), guide.file.reach())
        .effort(if actual.is_some() { 1 } else { 2 }, "An edit to each cited line.")
        .action(
            ActionType::AddDocs,
            action,
            format!(
                "Name the path that holds this now, or drop the line if nothing does.{}",
                editing::regenerate(guide.file)
            ),
        )
        .example_fix(actual.map(|actual| format!("{} → {}", mention.written, replacement.as_ref().unwrap_or(&actual))))
        .edit(replacement.and_then(|new| editing::replace(facts.files, guide.file, line, &mention.written, &new)))
}

/// The mention with its new path, written from the same folder. A diagram would have to be drawn again.
fn reworded(guide: &Guide, mention: &PathMention, missing: &str, actual: &str) -> Option<String> {
    let is_renamed_in_place = path::parent(missing) == path::parent(actual);
    let base =
        resolve::bases(guide.file).into_iter().find(|base| path::join(base, &mention.path).as_deref() == Some(missing));
    let new = match (&mention.form, base) {
        _ if is_renamed_in_place && path::name(&mention.path) == path::name(missing) => {
            path::child(path::parent(&mention.path), path::name(actual))
        }
        (Form::Entry { .. }, _) | (Form::Argument { .. }, None) => return None,
        (Form::Link | Form::Argument { .. }, Some(base)) => path::relative(actual, base),
        _ => base.and_then(|base| path::below(actual, base)).unwrap_or(actual).to_owned(),
    };
    (mention.written.contains(&mention.path) && !new.contains(' ') && !new.is_empty())
        .then(|| mention.written.replacen(&mention.path, &new, 1))
}
