//! What every analysis goes through before it is stored: the settings, the scope and redaction.

use apex_files::Role;
use apex_model::{Analysis, Availability, Evidence, Gap, Observation, Reason, Source, path, redact};
use apex_workspace::Repo;
use serde_json::Value;

use super::accept;
use crate::settings::Settings;

/// Fields that name files or feed edits. A changed character would make them point elsewhere.
const VERBATIM_FIELDS: [&str; 5] = ["location", "path", "weigh_by", "sha256", "activity"];

pub fn finish(mut analysis: Analysis, source: Source, repo: &Repo, settings: &Settings) -> Availability<Analysis> {
    let tuning = |rule: &str| settings.rules.get(rule).cloned().unwrap_or_default();
    analysis
        .insights
        .retain(|insight| tuning(&insight.rule).enabled != Some(false) && is_in_scope(&insight.evidence, repo));
    for insight in &mut analysis.insights {
        insight.evidence.iter_mut().for_each(|evidence| evidence.source = source);
        if let Some(score) = tuning(&insight.rule).impact {
            insight.impact.score = score;
            insight.impact.reasoning = "The settings give this rule its impact.".to_owned();
        }
        insight.accepted =
            accept::reason(&insight.rule, &insight.key, &insight.evidence, &settings.accept, &repo.files);
        // An edit is carried out to the letter, so one that redaction would change is not offered.
        insight.edits.retain(|edit| serde_json::to_string(edit).is_ok_and(|json| redact::prose(&json) == json));
    }
    analysis.observations.retain_mut(|Observation { rule, key, standing, .. }| {
        let place = key.strip_prefix("path:").or_else(|| key.strip_prefix("area:"));
        let is_excluded = place.is_some_and(|place| path::upwards(place).any(|part| settings.exclude.is_match(part)));
        standing.evidence.iter_mut().for_each(|evidence| evidence.source = source);
        standing.impact = tuning(rule).impact;
        standing.accepted = accept::reason(rule, key, &standing.evidence, &settings.accept, &repo.files);
        tuning(rule).enabled != Some(false) && !is_excluded
    });
    redacted(analysis, &repo.location.root.to_string_lossy())
        .map_err(|_| Gap::new(Reason::Crashed, "its report could not be written"))
}

/// In a scan of a subfolder, an insight must be about that folder, or about a guide above it.
fn is_in_scope(evidence: &[Evidence], repo: &Repo) -> bool {
    let files = &repo.files;
    let applies = |file: &str| {
        let is_guide_above = || {
            let guide =
                repo.context().ok().and_then(|context| context.get(file)).filter(|guide| !guide.loads.is_empty());
            guide.is_some_and(|guide| path::is_within(files.scanned_folder(), guide.folder()))
        };
        files.role(file) != Some(Role::Excluded) && (files.is_scanned(file) || is_guide_above())
    };
    evidence.iter().find_map(Evidence::place).is_none_or(|(file, _)| applies(file))
}

/// Redacts every text in one place, so that no rule can forget to.
fn redacted(analysis: Analysis, root: &str) -> serde_json::Result<Analysis> {
    fn visit(value: &mut Value, field: &str, root: &str) {
        match value {
            _ if VERBATIM_FIELDS.contains(&field) => {}
            Value::String(text) if field == "snippet" => *text = redact::snippet(&text.replace(root, redact::MARK)),
            Value::String(text) => *text = redact::prose(&text.replace(root, "")),
            Value::Array(items) => items.iter_mut().for_each(|item| visit(item, field, root)),
            Value::Object(fields) => fields.iter_mut().for_each(|(field, item)| visit(item, field, root)),
            _ => {}
        }
    }
    let mut value = serde_json::to_value(analysis)?;
    // A root as short as `/app` says nothing about the machine, and is part of many other paths.
    let prefix = if root.matches(['/', '\\']).count() > 1 { format!("{root}/") } else { "\0".to_owned() };
    visit(&mut value, "", &prefix);
    serde_json::from_value(value)
}
