//! Notes what each problem rests on, and says whether a later scan had all of that in view.

use std::collections::{BTreeSet, HashMap};

use apex_model::baseline::Baseline;
use apex_model::time::{self, DAY};
use apex_model::view::{Basis, Unread, View, session_hash};
use apex_model::{
    Evidence, FEWEST_SESSIONS, Metadata, Problem, ProblemId, Sighting, Source, StoredReport, Subject, path,
    split_location,
};

use crate::member::Member;

/// The window moves on between any two scans. A count is taken anew while no more than one part in this many is lost.
const PARTS_OF_WINDOW: i64 = 4;
/// Commits and sessions that have left the view seldom return, so their problem is not carried along for ever.
const LONGEST_CARRIED: i64 = 90 * DAY;

/// Each member is still one problem.
pub fn note(members: &mut [Member], reports: &[&StoredReport], view: &View) {
    let mut sightings: HashMap<(&str, &str), Vec<&Sighting>> = HashMap::new();
    for seen in reports.iter().flat_map(|stored| &stored.report.analysis.observations) {
        sightings.entry((&seen.rule, &seen.key)).or_default().extend(&seen.sightings);
    }
    for Member { problem, ids, .. } in members {
        let mut newest = sightings.get(&(&*problem.rule, &*problem.key)).cloned().unwrap_or_default();
        newest.sort_by_key(|seen| std::cmp::Reverse((seen.time, &seen.session)));
        let cited = problem.evidence.iter().filter_map(Evidence::place).map(|(file, _)| file);
        let basis = Basis {
            files: cited.chain(problem.weigh_by.as_deref()).map(str::to_owned).collect(),
            history_from: history_from(problem, view).map(time::instant),
            sessions: newest.iter().take(FEWEST_SESSIONS).map(|seen| session_hash(&seen.session)).collect(),
            ..Basis::default()
        };
        ids.iter_mut().for_each(|id| id.basis = basis.clone());
    }
}

fn history_from(problem: &Problem, view: &View) -> Option<i64> {
    // The commit that broke a reference is looked for in all of history.
    let oldest = problem.oldest_commit.filter(|_| problem.dead_reference.is_none()).map(|time| time.as_second());
    let is_counted = |evidence: &Evidence| matches!(evidence.source, Source::GitHistory | Source::GithubData);
    let is_in_window = oldest.is_some() || problem.weigh_by.is_some() || problem.evidence.iter().any(is_counted);
    let period = view.history.filter(|_| is_in_window)?;
    let (from, to) = (period.from.as_second(), period.to.as_second());
    Some((from + (to - from) / PARTS_OF_WINDOW).min(oldest.unwrap_or(i64::MAX)))
}

/// What a scan has lost sight of since its baseline.
pub struct Sight<'a> {
    baseline: &'a Baseline,
    now: &'a Metadata,
    /// Each with whether the baseline's scan did not read it either.
    unread: Vec<(&'a Unread, bool)>,
}

impl<'a> Sight<'a> {
    pub fn new(baseline: &'a Baseline, now: &'a Metadata) -> Self {
        let before: BTreeSet<&Unread> = baseline.unread.iter().collect();
        Self { baseline, now, unread: now.view.unread.iter().map(|unread| (unread, before.contains(unread))).collect() }
    }

    /// Whether something that `problem` rests on is out of view. It notes what, for the scans that follow.
    pub fn hides(&self, problem: &mut ProblemId) -> bool {
        problem.basis.hidden_by = self.hiding(problem);
        let (view, basis) = (&self.now.view, &mut problem.basis);
        let is_past = basis.history_from.is_some_and(|needed| view.history.is_none_or(|period| period.from > needed))
            || !basis.sessions.is_subset(&view.sessions);
        basis.last_seen = is_past.then(|| basis.last_seen.unwrap_or(self.baseline.scan.generated_at));
        is_past || !basis.hidden_by.is_empty() || view.rules_withheld.contains(&problem.rule)
    }

    /// Whether it has been out of the window for so long that it is let go, as neither fixed nor open.
    pub fn has_lapsed(&self, problem: &ProblemId) -> bool {
        let now = self.now.scan.generated_at.as_second();
        problem.basis.last_seen.is_some_and(|seen| now - seen.as_second() > LONGEST_CARRIED)
    }

    /// A problem that was seen while a file was unread does not rest on that file.
    fn hiding(&self, problem: &ProblemId) -> BTreeSet<String> {
        let subject = problem.subject.iter().filter(|subject| matches!(subject, Subject::Path(_))).map(Subject::name);
        let cited = problem.basis.files.iter().map(String::as_str).chain([split_location(&problem.location).0]);
        let files: Vec<&str> = cited.chain(subject).collect();
        let hid_it = |unread: &Unread| {
            problem.basis.hidden_by.iter().any(|hidden| unread.covers(hidden) || path::is_within(&unread.path, hidden))
        };
        let bears_on_it = |unread: &Unread| unread.input.is_some() || files.iter().any(|file| unread.covers(file));
        let hides = |(unread, is_old): &&(&Unread, bool)| hid_it(unread) || !is_old && bears_on_it(unread);
        self.unread.iter().filter(hides).map(|(unread, _)| unread.path.clone()).collect()
    }
}
