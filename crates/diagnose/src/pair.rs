//! Pairs each problem of a scan with one of the baseline's. How the problems were gathered plays no part.
//!
//! One key can stand for several problems, such as a dead path in two guides. They are paired within their group
//! first, and then one to one. A third guide is thus new, and a guide that was renamed is not.

use std::collections::{BTreeSet, HashMap};

use apex_model::baseline::Baseline;
use apex_model::{Accepted, ProblemId, Subject, redact};

pub struct Pairing {
    /// For each list of the scan's, the problems that the baseline lacks.
    pub new: Vec<Vec<ProblemId>>,
    /// For each list of the scan's, the baseline's entries that had some of its problems.
    pub partners: Vec<BTreeSet<usize>>,
    /// For each entry of the baseline, the problems that the scan lacks.
    pub gone: Vec<Vec<ProblemId>>,
    /// The baseline's problems that are now accepted: the acceptance's place in its list, and the entry's.
    pub accepted: Vec<(usize, usize, ProblemId)>,
}

/// The problems of one scan, each with the place of its list.
struct Side<'a> {
    problems: Vec<(usize, &'a ProblemId)>,
    is_paired: Vec<bool>,
}

impl<'a> Side<'a> {
    fn new(lists: &'a [Vec<ProblemId>]) -> Self {
        let problems: Vec<_> =
            lists.iter().enumerate().flat_map(|(at, list)| list.iter().map(move |id| (at, id))).collect();
        Self { is_paired: vec![false; problems.len()], problems }
    }

    fn unpaired(&self, lists: usize) -> Vec<Vec<ProblemId>> {
        let mut left = vec![Vec::new(); lists];
        for ((at, id), _) in self.problems.iter().zip(&self.is_paired).filter(|(_, is_paired)| !**is_paired) {
            left[*at].push((*id).clone());
        }
        left
    }
}

/// Finds the baseline's problems by what they are about.
#[derive(Default)]
struct Index<'a> {
    by_key: HashMap<String, Vec<usize>>,
    by_subject: HashMap<&'a Subject, Vec<usize>>,
}

impl<'a> Index<'a> {
    fn new(old: &Side<'a>) -> Self {
        let mut index = Self::default();
        for (at, (_, id)) in old.problems.iter().enumerate() {
            // An earlier release may have stored a secret that is redacted now.
            for key in BTreeSet::from([id.key.clone(), redact::key(&id.key)]) {
                index.by_key.entry(key).or_default().push(at);
            }
            id.subject.iter().for_each(|subject| index.by_subject.entry(subject).or_default().push(at));
        }
        index
    }

    /// The first release stored some keys with a name mistaken for a secret.
    fn with_key(&self, key: &str) -> &[usize] {
        self.by_key.get(key).or_else(|| self.by_key.get(&*redact::prose(key))).map_or(&[], Vec::as_slice)
    }

    /// Those with its subject, and those with its key where either has no subject.
    fn like(&self, id: &ProblemId, old: &Side) -> Vec<usize> {
        let by_key =
            self.with_key(&id.key).iter().filter(|&&at| id.subject.is_none() || old.problems[at].1.subject.is_none());
        id.subject.iter().filter_map(|subject| self.by_subject.get(subject)).flatten().chain(by_key).copied().collect()
    }
}

impl Pairing {
    pub fn new(baseline: &Baseline, lists: &[Vec<ProblemId>], accepted: &[Accepted]) -> Self {
        let entries: Vec<Vec<ProblemId>> = baseline.findings.iter().map(|entry| entry.problem_ids()).collect();
        let (mut old, mut new) = (Side::new(&entries), Side::new(lists));
        let index = Index::new(&old);
        let alike: Vec<Vec<usize>> = new.problems.iter().map(|(_, id)| index.like(id, &old)).collect();
        let mut partners = vec![BTreeSet::new(); lists.len()];
        let mut pair = |old: &mut Side, new: &mut Side, (before, now): (usize, usize)| {
            (old.is_paired[before], new.is_paired[now]) = (true, true);
            partners[new.problems[now].0].insert(old.problems[before].0);
        };
        let candidates =
            || alike.iter().enumerate().flat_map(|(now, all)| all.iter().map(move |&before| (before, now)));

        for (before, now) in candidates() {
            if old.problems[before].1.group == new.problems[now].1.group {
                pair(&mut old, &mut new, (before, now));
            }
        }
        // The problems whose rule has reported their subject on the other side too.
        let (mut old_has_peer, mut new_has_peer) = (BTreeSet::new(), BTreeSet::new());
        for (before, now) in candidates() {
            if old.problems[before].1.rule == new.problems[now].1.rule {
                old_has_peer.insert(before);
                new_has_peer.insert(now);
                if !old.is_paired[before] && !new.is_paired[now] {
                    pair(&mut old, &mut new, (before, now));
                }
            }
        }
        let accepted = take_accepted(&mut old, &index, accepted);
        // Another source has begun or ceased to show a problem, which is still there.
        for (before, now) in candidates() {
            let ((entry, was), (list, is)) = (old.problems[before], new.problems[now]);
            if was.rule != is.rule && (was.key == is.key || is.subject.as_ref().is_some_and(Subject::is_set_up)) {
                if !new.is_paired[now] && !new_has_peer.contains(&now) {
                    new.is_paired[now] = true;
                    partners[list].insert(entry);
                }
                old.is_paired[before] |= !old_has_peer.contains(&before);
            }
        }
        // A baseline of the first release never heard of what its limits left out.
        for ((_, id), is_paired) in new.problems.iter().zip(&mut new.is_paired) {
            *is_paired |= id.is_past_limit && !baseline.has_left_out;
        }
        Self { new: new.unpaired(lists.len()), partners, gone: old.unpaired(entries.len()), accepted }
    }
}

/// An acceptance takes one problem of each rule that has its key: the cause, and the symptoms joined to it.
fn take_accepted(old: &mut Side, index: &Index, accepted: &[Accepted]) -> Vec<(usize, usize, ProblemId)> {
    let mut taken = Vec::new();
    for (place, acceptance) in accepted.iter().enumerate() {
        let mut rules = BTreeSet::new();
        for &before in index.with_key(&acceptance.key) {
            let (entry, id) = old.problems[before];
            if !old.is_paired[before] && rules.insert(&id.rule) {
                old.is_paired[before] = true;
                if rules.len() == 1 {
                    taken.push((place, entry, id.clone()));
                }
            }
        }
    }
    taken
}
