//! Says how a scan differs from its baseline.

use std::collections::BTreeSet;

use apex_model::baseline::{Baseline, Comparison, Difference, Entry};
use apex_model::{Accepted, Findings, ProblemId, Reason, State, path};

use crate::basis::Sight;
use crate::pair::Pairing;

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
    // What is new now comes first.
    findings.executive_summary = crate::verdict::executive_summary(findings);
}

pub fn compare(baseline: &Baseline, findings: &Findings) -> Comparison {
    let shown = findings.findings.iter().map(|finding| (finding.id.clone(), Entry::from(finding)));
    let current: Vec<(String, Entry)> =
        shown.chain(findings.left_out().iter().map(|entry| (String::new(), entry.clone()))).collect();
    let lists: Vec<Vec<ProblemId>> = current.iter().map(|(_, entry)| entry.problem_ids()).collect();
    let Pairing { new, partners, mut gone, accepted } = Pairing::new(baseline, &lists, &findings.accepted);
    let old = &baseline.findings;

    let snapshots = baseline.scan.snapshot.as_ref().zip(findings.metadata.scan.snapshot.as_ref());
    let now_accepted = |(place, entry, problem): (usize, usize, ProblemId)| {
        let Accepted { title, location, .. } = &findings.accepted[place];
        Entry { title: title.clone(), location: location.clone(), ..old[entry].with_only(vec![problem]) }
    };
    let mut accepted: Vec<Entry> = accepted.into_iter().map(now_accepted).collect();
    accepted.extend(take(old, &mut gone, |problem| findings.metadata.rules_disabled.contains(&problem.rule)));
    let marks: BTreeSet<_> = findings.marks.iter().map(|mark| (&mark.rule, &mark.key)).collect();
    let marked = take(old, &mut gone, |problem| marks.contains(&(&problem.rule, &problem.key)));
    let sight = Sight::new(baseline, &findings.metadata);
    gone.iter_mut().for_each(|problems| problems.retain(|problem| !sight.has_lapsed(problem)));
    let unchecked =
        take(old, &mut gone, |problem| sight.hides(problem) || !was_source_read(baseline, problem, findings));
    let mut comparison = Comparison {
        against: baseline.scan.clone(),
        inputs_changed: snapshots.map(|(old, new)| new.changed_since(old)),
        new: Vec::new(),
        changed: Vec::new(),
        unchanged: 0,
        fixed: Vec::new(),
        accepted,
        marked,
        unchecked,
    };
    for (((id, mut entry), new), partners) in current.into_iter().zip(new).zip(partners) {
        let is_shown = !id.is_empty();
        if !is_shown && new.is_empty() {
            continue;
        }
        // A finding all of whose problems were replaced has no partner: it is new, and the one before it is fixed.
        let fixed = partners.iter().flat_map(|&at| std::mem::take(&mut gone[at]));
        new.iter().take(1).for_each(|problem| entry.location.clone_from(&problem.location));
        let difference = Difference {
            fixed_keys: distinct(fixed.map(|problem| problem.key)),
            new_keys: distinct(new.iter().map(|problem| problem.key.clone())),
            new_locations: distinct(new.into_iter().map(|problem| problem.location)),
            previous_level: partners.iter().map(|&at| old[at].level).max().filter(|level| *level != entry.level),
            id,
            entry,
        };
        if !difference.new_keys.is_empty() {
            comparison.new.push(difference);
        } else if !difference.fixed_keys.is_empty() || difference.previous_level.is_some() {
            comparison.changed.push(difference);
        } else {
            comparison.unchanged += 1;
        }
    }
    comparison.fixed = take(old, &mut gone, |_| true);
    comparison
}

/// Takes the `wanted` problems out of `gone`, and gives their entries with those alone.
fn take(entries: &[Entry], gone: &mut [Vec<ProblemId>], wanted: impl Fn(&mut ProblemId) -> bool) -> Vec<Entry> {
    let taken = gone.iter_mut().map(|problems| problems.extract_if(.., |problem| wanted(problem)).collect::<Vec<_>>());
    entries
        .iter()
        .zip(taken)
        .filter(|(_, taken)| !taken.is_empty())
        .map(|(entry, taken)| entry.with_only(taken))
        .collect()
}

fn distinct(texts: impl Iterator<Item = String>) -> Vec<String> {
    Vec::from_iter(texts.collect::<BTreeSet<_>>())
}

/// Whether the analyzers that showed `problem` have read their sources again, in its folder.
fn was_source_read(baseline: &Baseline, problem: &ProblemId, findings: &Findings) -> bool {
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
    let is_in_scope = path::is_within(&baseline.scan.folder, folder) || path::is_within(&problem.location, folder);
    is_in_scope && problem.analyzers.iter().all(is_read)
}
