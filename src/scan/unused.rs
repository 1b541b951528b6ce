//! Warns of settings that have no effect.

use apex_files::Files;
use apex_model::scan::REVIEW;
use apex_model::words::code;
use apex_model::{Acceptance, Evidence, Findings, Reason, StoredReport, path, redact, split_location};

use crate::registry;
use crate::settings::FILE_NAME;

/// The settings files in, above and below the scanned folder that apex does not read.
pub fn settings_files(files: &Files) -> Vec<String> {
    let named = files.own_named(FILE_NAME).chain(files.own_named(&format!(".{FILE_NAME}")));
    let is_near = |file: &&str| files.is_scanned(file) || path::is_within(files.scanned_folder(), path::parent(file));
    let passed_over = named.filter(|file| *file != FILE_NAME).filter(is_near);
    passed_over
        .map(|file| format!("{} was ignored; apex reads only the {FILE_NAME} at the git root", code(file)))
        .collect()
}

/// The acceptances that cover no problem, where the scan was in a position to find one.
pub fn acceptances(accepted: &[Acceptance], reports: &[StoredReport], findings: &Findings) -> Vec<String> {
    let metadata = &findings.metadata;
    if !metadata.scan.folder.is_empty() || !metadata.view.unread_inputs().is_empty() {
        return Vec::new();
    }
    let reported = reports.iter().flat_map(|stored| &stored.report.analysis.problems).map(|problem| {
        (&problem.rule, &problem.key, problem.evidence.iter().find_map(Evidence::place).map(|(file, _)| file))
    });
    let merged =
        findings.accepted.iter().map(|known| (&known.rule, &known.key, Some(split_location(&known.location).0)));
    let observed = reports.iter().flat_map(|stored| &stored.report.analysis.observations).map(|seen| {
        (&seen.rule, &seen.key, seen.review.evidence.iter().find_map(Evidence::place).map(|(file, _)| file))
    });
    let problems: Vec<_> = reported.chain(merged).chain(observed).collect();
    let rules = registry::rules();
    let could_match = |accept: &Acceptance| {
        let mut gaps = metadata.data_sources_unavailable.iter();
        match &accept.rule {
            Some(rule) if metadata.rules_disabled.contains(rule) => false,
            Some(rule) => match rules.iter().find(|(_, info)| info.id == rule) {
                Some((analyzer, _)) if registry::names().contains(analyzer) => {
                    findings.was_read(analyzer) && gaps.all(|gap| gap.analyzer != *analyzer)
                }
                Some((registry::ABOUT_CHANGES, _)) => false,
                Some(_) => gaps.all(|gap| gap.reason != Reason::NotRun),
                None => rule.split_once('/').is_some_and(|(name, _)| findings.was_read(&format!("external/{name}"))),
            },
            None if accept.key.as_ref().is_some_and(|key| key.starts_with("review:")) => findings.was_read(REVIEW),
            None => gaps.all(|gap| gap.reason != Reason::NotRun),
        }
    };
    let unmatched = |accept: &Acceptance| {
        let accept = Acceptance { key: accept.key.as_deref().map(redact::key), ..accept.clone() };
        let is_idle = could_match(&accept) && !problems.iter().any(|(rule, key, file)| accept.covers(rule, key, *file));
        let name = code(accept.key.as_ref().or(accept.rule.as_ref()).filter(|_| is_idle)?);
        Some(format!(
            "the acceptance of {name} matches nothing in what was read; correct it, or delete it if that is fixed"
        ))
    };
    accepted.iter().filter_map(unmatched).collect()
}
