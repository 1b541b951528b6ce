use apex_guides::markdown::SpanKind;
use apex_guides::references::mentions::{Form, PathMention};
use apex_guides::references::{Guide, resolve};
use apex_model::rule::prelude::*;

use crate::claims::{Checked, DeadPath, refuted};
use crate::editing;
use crate::facts::Facts;
use crate::harm;

pub const INFO: RuleInfo = RuleInfo {
    id: "stale-path",
    subcategory: Subcategory::StaleDocs,
    summary: "A guide names a file or folder that was removed or renamed, just misses a real one, or never existed.",
    why: "An agent trusts its instructions, so it searches for what is not there, or creates it again.",
    example: "`AGENTS.md` names `src/cli.rs`, which is now `src/cli/mod.rs`",
};

pub fn check(facts: &Facts) -> Vec<Problem> {
    refuted(&facts.claims.paths).map(|(claim, dead)| problem(facts, claim, dead)).collect()
}

fn problem(facts: &Facts, claim: &Checked<DeadPath>, dead: &DeadPath) -> Problem {
    let (guide, named, DeadPath { missing, actual, .. }) =
        (claim.guide, code(claim.written.trim_start_matches("mdc:")), dead);
    let form = dead.mention.map(|mention| &mention.form);
    let replacement = actual.as_ref().and_then(|actual| match dead.mention {
        Some(mention) => reworded(guide, mention, missing, actual),
        None => (claim.written == *missing).then(|| actual.clone()),
    });
    let verb = if matches!(form, Some(Form::Argument { is_test: true, .. })) && actual.is_none() {
        "tells agents to test"
    } else {
        "names"
    };
    let outcome = match actual {
        Some(actual) => format!("but the path is {}", code(actual)),
        None if dead.was_real => "which no longer exists".to_owned(),
        None => "which does not exist".to_owned(),
    };
    let action = match actual {
        Some(actual) if replacement.is_none() && matches!(form, Some(Form::Entry { .. })) => {
            format!("Move {named} to {} in the diagram", code(actual))
        }
        Some(actual) => format!("Change {named} to {}", code(replacement.as_ref().unwrap_or(actual))),
        None => format!("Replace {named} with a path that exists, or delete the line"),
    };
    let (impact, why) = harm::of_reference(claim, &facts.claims.paths, |dead| &dead.missing);
    let commit = dead.commit.map(|commit| {
        commit.cite(format!("{} was {}", code(missing), if actual.is_some() { "moved" } else { "removed" }))
    });
    let reference =
        DeadReference { commit: dead.commit.map(|commit| commit.id.to_string()), successor: actual.clone() };
    INFO.problem("path", missing, format!("{} {verb} {named}, {outcome}", code(guide.name())))
        .dead_reference(Subject::Path(missing.clone()), reference)
        .gather(
            guide.scope(),
            format!("{} names {{count}} paths that do not exist", guide.scope_name()),
            "{subjects} are not in the repository.",
            "Correct or delete {subjects}",
        )
        .describe(format!("{}.", claim.reason()))
        .cite(claim.quote(claim.reason()))
        .cite_all(commit)
        .impact(impact, why)
        .effort(if actual.is_some() { 1 } else { 2 }, "An edit to each cited line.")
        .action(
            ActionType::AddDocs,
            action,
            format!(
                "Name the path that holds this now, or drop the line if nothing does.{}",
                editing::regenerate(guide.file)
            ),
        )
        .example_fix(
            actual.as_ref().map(|actual| format!("{} → {}", claim.written, replacement.as_ref().unwrap_or(actual))),
        )
        .edit(replacement.and_then(|new| edits(facts, claim, dead, &new)).into_iter().flatten())
}

/// The path itself, and the label of its link if that repeats it.
fn edits(facts: &Facts, claim: &Checked<DeadPath>, dead: &DeadPath, new: &str) -> Option<Vec<Edit>> {
    let (file, offset, actual) = (claim.guide.file, claim.place.offset, dead.actual.as_deref()?);
    let is_link = dead.mention.is_some_and(|mention| mention.form == Form::Link);
    let after_link = claim.place.block.spans.iter().skip_while(|span| span.range.start != offset).nth(1);
    let label = after_link.filter(|span| is_link && span.kind == SpanKind::Label);
    let mut new_names = [new, actual].into_iter().flat_map(|name| editing::places_on_line(file, offset, name));
    if new_names.any(|at| label.is_none_or(|label| !label.range.contains(&at))) {
        return None;
    }
    // A line has one claim for all the places that only repeat a dead path.
    let repeats =
        editing::places_on_line(file, offset, &claim.written).filter(|at| dead.mention.is_none() && *at > offset);
    let replace = |at| editing::replace(facts.files, file, at, &claim.written, new);
    let mut edits: Vec<Edit> = std::iter::once(offset).chain(repeats).map(replace).collect::<Option<_>>()?;
    if let Some(label) = label {
        let shown = label.text.trim_start_matches("./").trim_end_matches('/');
        let relabelled = match shown {
            _ if label.text == claim.written => Some((&*label.text, new)),
            _ if !path::ends_with(&dead.missing, shown) || path::ends_with(actual, shown) => None,
            _ if shown.contains('/') || shown == dead.missing => Some((shown, actual)),
            _ => Some((shown, path::name(actual))),
        };
        if let Some((old, new)) = relabelled {
            let at = label.range.start + file.text()[label.range.clone()].find(old)?;
            edits.push(editing::replace(facts.files, file, at, old, new)?);
        }
    }
    Some(edits)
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
