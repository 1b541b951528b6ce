//! Pairs each key of a scan with one of the baseline's.
//!
//! One key can stand in two findings, such as a dead path in two guides, so keys are paired one to one: first
//! within a finding, then across findings. A third guide is thus new, and a guide that was renamed is not.

use apex_model::baseline::{Baseline, Comparison, Difference, Entry};
use apex_model::{Findings, Reason, State, path};

/// Gives each finding its state, and the findings their comparison.
pub fn mark(baseline: &Baseline, findings: &mut Findings) {
    let comparison = compare(baseline, findings);
    for finding in &mut findings.findings {
        let is_in = |differences: &[Difference]| differences.iter().any(|difference| difference.id == finding.id);
        let states = [(&comparison.new, State::New), (&comparison.changed, State::Changed)];
        finding.baseline_state =
            Some(states.iter().find(|(list, _)| is_in(list)).map_or(State::Unchanged, |(_, state)| *state));
    }
    findings.baseline = Some(comparison);
}

pub fn compare(baseline: &Baseline, findings: &Findings) -> Comparison {
    // Both sides lose each key that finds its partner.
    let mut old = baseline.findings.clone();
    let mut new: Vec<Vec<String>> = findings.findings.iter().map(|finding| finding.keys.clone()).collect();
    let mut partners: Vec<Option<usize>> = vec![None; new.len()];
    for is_strict in [true, false] {
        for ((finding, keys), partner) in findings.findings.iter().zip(&mut new).zip(&mut partners) {
            keys.retain(|key| {
                let at = take(&mut old, key, is_strict.then_some(&finding.fingerprint));
                *partner = partner.or(at);
                at.is_none()
            });
        }
    }
    let mut accepted: Vec<Entry> = Vec::new();
    for acceptance in &findings.accepted {
        let Some(at) = take(&mut old, &acceptance.key, None) else { continue };
        let (title, location) = (acceptance.title.clone(), acceptance.location.clone());
        accepted.push(Entry { keys: vec![acceptance.key.clone()], title, location, ..old[at].clone() });
    }
    let is_turned_off =
        |entry: &&mut Entry| !entry.keys.is_empty() && findings.metadata.rules_disabled.contains(&entry.rule);
    for entry in old.iter_mut().filter(is_turned_off) {
        accepted.push(Entry { keys: std::mem::take(&mut entry.keys), ..entry.clone() });
    }
    let mut unchecked = Vec::new();
    for entry in old.iter_mut().filter(|entry| !entry.keys.is_empty() && !was_checked(baseline, entry, findings)) {
        unchecked.push(entry.clone());
        entry.keys.clear();
    }

    let (against, fixed) = (baseline.scan.clone(), Vec::new());
    let snapshots = against.snapshot.as_ref().zip(findings.metadata.scan.snapshot.as_ref());
    let inputs_changed = snapshots.map(|(old, new)| new.changed_since(old));
    let mut comparison = Comparison {
        against,
        inputs_changed,
        new: Vec::new(),
        changed: Vec::new(),
        unchanged: 0,
        fixed,
        accepted,
        unchecked,
    };
    for ((finding, new_keys), partner) in findings.findings.iter().zip(new).zip(partners) {
        let previous_level = partner.map(|at| old[at].level).filter(|level| *level != finding.impact.level);
        // A finding all of whose keys were replaced is a new one, and its forerunner is fixed.
        let fixed_keys = partner.map(|at| std::mem::take(&mut old[at].keys)).unwrap_or_default();
        let difference =
            Difference { id: finding.id.clone(), entry: Entry::from(finding), new_keys, fixed_keys, previous_level };
        if !difference.new_keys.is_empty() {
            comparison.new.push(difference);
        } else if !difference.fixed_keys.is_empty() || previous_level.is_some() {
            comparison.changed.push(difference);
        } else {
            comparison.unchanged += 1;
        }
    }
    comparison.fixed = old.into_iter().filter(|entry| !entry.keys.is_empty()).collect();
    comparison
}

/// Whether this scan would have seen `entry`, had it still been there.
fn was_checked(baseline: &Baseline, entry: &Entry, findings: &Findings) -> bool {
    let metadata = &findings.metadata;
    let (old, new) = (baseline.scan.snapshot.as_ref(), metadata.scan.snapshot.as_ref());
    let is_read = |analyzer: &String| {
        let mut gaps = metadata.data_sources_unavailable.iter().filter(|gap| gap.analyzer == *analyzer);
        let mut reports = baseline.reports.iter().filter(|(own, _)| own == analyzer);
        let mut inputs = old.iter().flat_map(|old| old.sources.keys()).filter(|id| path::is_within(id, analyzer));
        let is_used = |file: &String| metadata.data_sources_used.iter().any(|used| used.report_file == *file);
        let has_run = findings.was_read(analyzer) && reports.all(|(_, file)| is_used(file));
        (has_run || metadata.analyzers_silent.contains(analyzer))
            // A large repository is always sampled, and old logs are always gone.
            && gaps.all(|gap| matches!(gap.reason, Reason::RequestBudget | Reason::Expired))
            && inputs.all(|id| new.is_none_or(|new| new.sources.contains_key(id)))
    };
    let folder = &metadata.scan.folder;
    let is_in_scope = path::is_within(&baseline.scan.folder, folder) || path::is_within(&entry.location, folder);
    is_in_scope && entry.analyzers.iter().all(is_read)
}

/// Removes `key` from the first entry that has it, and says which that was.
fn take(entries: &mut [Entry], key: &String, fingerprint: Option<&String>) -> Option<usize> {
    let fits =
        |entry: &Entry| fingerprint.is_none_or(|wanted| entry.fingerprint == *wanted) && entry.keys.contains(key);
    let at = entries.iter().position(fits)?;
    entries[at].keys.retain(|own| own != key);
    Some(at)
}
