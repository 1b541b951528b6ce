//! What every analysis goes through before it is stored: the settings and the scanned folder.

use std::collections::{BTreeSet, HashMap};

use apex_files::git::ObjectId;
use apex_model::{Analysis, Availability, EvidenceType, Gap, Observation, Problem, Reason, Source, redact, time};
use apex_workspace::Workspace;
use jiff::Timestamp;
use memchr::memmem;
use serde_json::Value;
use tracing::debug;

use super::accept;
use crate::settings::Settings;

/// Fields that name files or feed edits. A changed character would make them point elsewhere.
const VERBATIM_FIELDS: [&str; 5] = ["location", "path", "weigh_by", "sha256", "activity"];

pub fn finish(
    mut analysis: Analysis,
    source: Source,
    workspace: &Workspace,
    settings: &Settings,
) -> Availability<Analysis> {
    let tuning = |rule: &str| settings.rules.get(rule).cloned().unwrap_or_default();
    analysis.problems.retain(|problem| {
        let is_in_scope = workspace.is_in_scope(&problem.evidence);
        let is_kept = is_in_scope && tuning(&problem.rule).enabled != Some(false);
        if !is_kept {
            let why =
                if is_in_scope { "its rule is turned off" } else { "it is excluded, or outside the scanned folder" };
            debug!("{}: `{}` is dropped: {why}", problem.rule, problem.key);
        }
        is_kept
    });
    analysis.facts.retain(|fact| !fact.kind.is_need() || workspace.is_in_scope(&fact.evidence));
    analysis.observations.retain(|observation| tuning(&observation.rule).enabled != Some(false));

    let cited = analysis.problems.iter().map(|problem| &problem.evidence[..]);
    let cited = cited.chain(analysis.observations.iter().map(|observation| &observation.review.evidence[..]));
    let acceptances = accept::around(cited, &settings.accept, &workspace.files);
    let times = times_of_cited_commits(&analysis.problems, workspace);
    for mut problem in std::mem::take(&mut analysis.problems) {
        let cited = problem.evidence.iter().filter_map(|cited| times.get(&cited.location));
        problem.oldest_commit = cited.chain(&problem.oldest_commit).min().copied();
        if let Some(score) = tuning(&problem.rule).impact {
            problem = problem.impact_from_settings(score);
        }
        // Whoever turns a rule on, or gives it an impact, wants its findings.
        if settings.rules.contains_key(&problem.rule) {
            problem.quiet = None;
        }
        problem.evidence.iter_mut().for_each(|evidence| evidence.source = source);
        problem.accepted = acceptances.reason(&problem.rule, &problem.key, &problem.evidence);
        // Edits are carried out to the letter, so none is offered if redaction would change one.
        if !serde_json::to_string(&problem.edits).is_ok_and(|json| redact::prose(&json) == json) {
            problem.edits.clear();
        }
        analysis.problems.push(problem);
    }
    analysis.facts.iter_mut().flat_map(|fact| &mut fact.evidence).for_each(|evidence| evidence.source = source);
    for Observation { rule, key, review, .. } in &mut analysis.observations {
        review.evidence.iter_mut().for_each(|evidence| evidence.source = source);
        review.impact = tuning(rule).impact;
        review.accepted = acceptances.reason(rule, key, &review.evidence);
    }
    // These two are copies of what files and logs say, with no sentence of apex's own in them.
    analysis.context_inventory.iter_mut().chain(&mut analysis.section).for_each(redact::json);
    without_root(analysis, &workspace.location.root.to_string_lossy())
        .map_err(|_| Gap::new(Reason::Crashed, "its report could not be written"))
}

/// For those in the window, by their ids.
fn times_of_cited_commits(problems: &[Problem], workspace: &Workspace) -> HashMap<String, Timestamp> {
    let commits =
        problems.iter().flat_map(|problem| &problem.evidence).filter(|cited| cited.kind == EvidenceType::GitLog);
    let cited: BTreeSet<ObjectId> = commits.filter_map(|commit| commit.location.parse().ok()).collect();
    let history = workspace.history().ok().filter(|_| !cited.is_empty());
    let in_window = history.into_iter().flat_map(|history| history.in_window());
    in_window
        .filter(|commit| cited.contains(&commit.id))
        .map(|commit| (commit.id.to_string(), time::instant(commit.time)))
        .collect()
}

/// Takes out where the checkout lies, so that a report is the same on every machine.
fn without_root(analysis: Analysis, root: &str) -> anyhow::Result<Analysis> {
    fn visit(value: &mut Value, field: &str, root: &str) {
        match value {
            _ if VERBATIM_FIELDS.contains(&field) => {}
            Value::String(text) => *text = text.replace(root, if field == "snippet" { redact::MARK } else { "" }),
            Value::Array(items) => items.iter_mut().for_each(|item| visit(item, field, root)),
            Value::Object(fields) => fields.iter_mut().for_each(|(field, item)| visit(item, field, root)),
            _ => {}
        }
    }
    // A root as short as `/app` says nothing about the machine, and is part of many other paths.
    if root.matches(['/', '\\']).count() <= 1 {
        return Ok(analysis);
    }
    // A tree of values takes many times the memory of the text, and most reports never name the root.
    let written = serde_json::to_string(root)?;
    if memmem::find(analysis.to_json()?.as_bytes(), written.trim_matches('"').as_bytes()).is_none() {
        return Ok(analysis);
    }
    let mut value = serde_json::to_value(analysis)?;
    visit(&mut value, "", &format!("{root}/"));
    Ok(serde_json::from_value(value)?)
}
