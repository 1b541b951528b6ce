use apex_guides::references::Guide;
use apex_guides::references::mentions::{Form, PathMention};
use apex_guides::references::resolve::{self, Proof};
use apex_model::rule::prelude::*;
use apex_model::time;

use crate::editing;
use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "stale-path",
    subcategory: Subcategory::StaleDocs,
    summary: "An instruction names a file or folder that was removed or renamed, or just misses a real one.",
    why: "An agent trusts its instructions, so it searches for what is not there, or creates it again.",
    example: "`AGENTS.md` names `src/cli.rs`, which is now `src/cli/mod.rs`",
};

pub fn check(facts: &Facts) -> Vec<Problem> {
    let in_guide = |guide| {
        facts.checker().dead_paths(guide).into_iter().map(move |(mention, proof)| problem(facts, guide, mention, proof))
    };
    facts.guides.iter().flat_map(in_guide).collect()
}

fn problem(facts: &Facts, guide: &Guide, mention: &PathMention, proof: Proof) -> Problem {
    let (line, named, guide_name) =
        (mention.place.line(), code(mention.written.trim_start_matches("mdc:")), code(guide.name()));
    let (missing, actual, detail, commit) = match proof {
        Proof::Removed { removal, .. } => {
            let actual = facts.history.and_then(|history| resolve::successor(&removal, history, facts.files));
            let (verb, commit) = (if actual.is_some() { "moved" } else { "removed" }, removal.commit);
            let since = guide.versions.edits_since(removal.position);
            let detail = format!(
                "{} was {verb} in {} on {}{since}",
                code(&removal.path),
                commit.short_id(),
                time::date(commit.time)
            );
            let cited = commit.cite(format!("{} was {verb}", code(&removal.path)));
            (removal.path, actual, detail, Some(cited))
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
        Some(actual) if replacement.is_none() && matches!(mention.form, Form::Entry { .. }) => {
            format!("Move {named} to {} in the diagram", code(actual))
        }
        Some(actual) => format!("Change {named} to {}", code(replacement.as_ref().unwrap_or(actual))),
        None => format!("Replace {named} with a path that exists, or delete the line"),
    };
    let facts_of_many = "{subjects} are not in the repository.";
    let scope = guide.scope_name();
    INFO.problem("path", &missing, format!("{guide_name} {verb} {named}, {outcome}"))
        .dead_reference(
            Subject::Path(missing.clone()),
            DeadReference { commit: commit.as_ref().map(|cited| cited.location.clone()), successor: actual.clone() },
        )
        .gather(
            guide.scope(),
            format!("{scope} names {{count}} paths that do not exist"),
            facts_of_many,
            "Correct or delete {subjects}",
        )
        .describe(format!("{detail}."))
        .cite(guide.file.quote(line, &mention.written, detail))
        .cite_all(commit)
        .impact(guide.impact(), guide.file.when_loaded())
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
