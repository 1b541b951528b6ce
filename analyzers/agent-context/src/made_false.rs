//! The lines of guides that a change made false, or wrote falsely.

use std::collections::HashSet;

use apex_guides::Catalogue;
use apex_model::claim::{ClaimKind, Verdict};
use apex_model::{Availability, Problem, Subject, path, text};
use apex_workspace::Workspace;
use apex_workspace::change::{ChangeSet, Earlier, place};
use tracing::debug;

use crate::claims::Claims;
use crate::facts::Facts;
use crate::model::Model;
use crate::rules;

/// What [`Earlier`] notes besides problems.
const WAS_GUIDE: &str = "guide";
const WAS_IN_DOUBT: &str = "not checkable";

pub fn by(change: &ChangeSet) -> Availability<Vec<Problem>> {
    let (model, files) = (Model::read(&change.after, None)?, &change.after.files);
    let mut problems = rules::false_claims(&Facts { model: &model, claims: Claims::check(&model) });
    let old_lines = old_lines(change, model.context);
    let is_written = |problem: &Problem| {
        place(files, problem).is_some_and(|(file, line)| {
            let since = files.since_commit();
            let is_touched = since.changed.contains_key(file) || since.added.iter().any(|added| added == file);
            is_touched && line.is_some_and(|line| !old_lines.contains(&line))
        })
    };
    // An old line that a commit made false needs no look at the past.
    problems.retain(|problem| {
        is_written(problem) || problem.dead_reference.as_ref().is_none_or(|dead| dead.commit.is_none())
    });
    if problems.is_empty() {
        return Ok(problems);
    }
    let earlier = change.earlier("agent-context", analyze)?;
    problems.retain(|problem| {
        let (file, line) = place(files, problem).unwrap_or_default();
        let written = problem.evidence.first().and_then(|cited| cited.subject.as_deref()).unwrap_or("");
        let is_removed = matches!(&problem.subject, Some(Subject::Path(gone)) if files.since_commit().removes(gone));
        let was_in_doubt = [file].into_iter().chain(line.as_deref()).any(|at| earlier.has((WAS_IN_DOUBT, at, written)));
        let was_in_view = is_written(problem) || earlier.has((WAS_GUIDE, file));
        let is_new = !change.had(&earlier, problem) && (is_removed || was_in_view && !was_in_doubt);
        if !is_new {
            debug!("{}: `{}` is not this change's doing", problem.rule, problem.key);
        }
        is_new
    });
    Ok(problems)
}

/// The lines that the changed guides had. Text that only moves between them is not newly written.
fn old_lines(change: &ChangeSet, context: &Catalogue) -> HashSet<String> {
    let changed = change.after.files.since_commit().changed.keys();
    let prose = changed
        .filter(|file| matches!(path::extension(file), "md" | "mdc" | "mdx" | "") || context.get(file).is_some());
    prose.flat_map(|file| change.text_before(file).lines().map(text::squeeze).collect::<Vec<_>>()).collect()
}

fn analyze(before: &Workspace) -> Availability<Earlier> {
    let model = Model::read(before, None)?;
    let facts = Facts { model: &model, claims: Claims::check(&model) };
    let mut earlier = Earlier::of(&rules::false_claims(&facts), &before.files);
    model.guides.iter().for_each(|guide| earlier.note((WAS_GUIDE, guide.file.path.as_str())));
    // What was there would have been found true, so these were missing already.
    let in_doubt = facts.claims.list().into_iter().filter(|claim| {
        claim.verdict == Verdict::NotCheckable && matches!(claim.kind, ClaimKind::Path | ClaimKind::Command)
    });
    for claim in in_doubt {
        let line = model.context.get(&claim.file).map(|guide| text::squeeze(text::line(guide.text(), claim.line)));
        for at in [claim.file.as_str()].into_iter().chain(line.as_deref()) {
            earlier.note((WAS_IN_DOUBT, at, claim.subject.as_str()));
        }
    }
    Ok(earlier)
}
