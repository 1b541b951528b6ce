//! Pools the team's observations of one thing, with each session counted once.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::cost::Costs;
use crate::evidence::{Evidence, EvidenceType};
use crate::observation::{Observation, Review, Sighting};
use crate::subject::Subject;
use crate::taxonomy::Source;
use crate::{redact, time, words};

/// One event is an anecdote, and two may be a coincidence.
pub const FEWEST_SESSIONS: usize = 3;
/// A reader opens a few sessions; the finding says how many more there are.
const MOST_CITED: usize = 5;

/// All that the team saw of one subject of one rule.
#[derive(Clone)]
pub struct Case<'a> {
    pub rule: &'a str,
    pub key: &'a str,
    pub subject: Option<&'a Subject>,
    pub review: &'a Review,
    /// One for each session, newest first, with its contributor.
    pub sightings: Vec<(&'a Sighting, &'a str)>,
    /// How many sessions were read, whether or not they met it.
    pub sessions_read: usize,
}

/// Takes each observation with its contributor. If two disagree about the repository's state, the first wins.
pub fn pool<'a>(observations: impl Iterator<Item = (&'a Observation, &'a str)>, sessions_read: usize) -> Vec<Case<'a>> {
    let mut by_key: BTreeMap<(&str, &str), Vec<Case>> = BTreeMap::new();
    for (Observation { rule, key, subject, review, sightings }, contributor) in observations {
        let (cases, subject) = (by_key.entry((rule, key)).or_default(), subject.as_ref());
        // A report of version 1 has no subjects, and is pooled by its key alone.
        let known = cases.iter().position(|case| case.subject.zip(subject).is_none_or(|(a, b)| a == b));
        let at = known.unwrap_or_else(|| {
            cases.push(Case { rule, key, subject, review, sightings: Vec::new(), sessions_read });
            cases.len() - 1
        });
        cases[at].subject = cases[at].subject.or(subject);
        cases[at].sightings.extend(sightings.iter().map(|sighting| (sighting, contributor)));
    }
    by_key.into_values().flatten().map(Case::with_each_session_once).collect()
}

impl<'a> Case<'a> {
    pub fn name(&self) -> &'a str {
        self.key.split_once(':').map_or(self.key, |(_, subject)| subject)
    }

    pub fn kind(&self) -> &'a str {
        self.key.split_once(':').map_or("", |(kind, _)| kind)
    }

    pub fn guide(&self) -> String {
        words::code(self.review.guide.as_deref().unwrap_or("AGENTS.md"))
    }

    /// Whether a session met it after the repository last acted on it.
    pub fn is_live(&self) -> bool {
        let latest = self.sightings.first().map(|(seen, _)| seen.time);
        latest.is_some() && latest > self.review.addressed_at
    }

    /// The case, if it is live and enough sessions met it.
    pub fn recurring(&self) -> Option<&Self> {
        (self.is_live() && self.sightings.len() >= FEWEST_SESSIONS).then_some(self)
    }

    pub(crate) fn with_each_session_once(mut self) -> Self {
        // Of two copies of a session, the one that goes on longer stays.
        self.sightings.sort_by_key(|&(seen, who)| (Reverse(seen.time), Reverse(seen.measures.len()), seen, who));
        let mut sessions = BTreeSet::new();
        self.sightings.retain(|&(seen, _)| sessions.insert(&seen.session));
        self
    }

    pub fn only(&self, wanted: impl Fn(&Sighting) -> bool) -> Self {
        let sightings = self.sightings.iter().copied().filter(|(seen, _)| wanted(seen)).collect();
        Self { sightings, ..*self }
    }

    pub fn measures(&self) -> impl Iterator<Item = u64> {
        self.sightings.iter().flat_map(|(seen, _)| seen.measures.iter().copied())
    }

    pub fn costs(&self) -> Costs {
        let known = self.sightings.iter().filter_map(|(seen, _)| Some((seen.session.clone(), *seen.cost.clone()?)));
        Costs(known.collect())
    }

    /// The part of all sessions that met it, from 0 to 1.
    pub fn share(&self) -> f64 {
        self.sightings.len() as f64 / self.sessions_read.max(1) as f64
    }

    /// What worked in most sessions, and of equals the shortest. One that was cut or redacted comes last.
    pub fn best_remedy(&self) -> Option<&'a str> {
        let mut uses: BTreeMap<&str, usize> = BTreeMap::new();
        let remedies = self.sightings.iter().filter_map(|(seen, _)| seen.remedy.as_deref());
        remedies.for_each(|remedy| *uses.entry(remedy).or_default() += 1);
        let is_whole = |remedy: &str| !remedy.ends_with('…') && !remedy.contains(redact::MARK);
        let best = uses.into_iter().max_by_key(|(remedy, uses)| (is_whole(remedy), *uses, Reverse(remedy.len())));
        best.map(|(remedy, _)| remedy)
    }

    /// The quote of the latest session that has one.
    pub fn snippet(&self) -> Option<&'a str> {
        self.sightings.iter().find_map(|(seen, _)| seen.snippet.as_deref())
    }

    /// "13 sessions"
    pub fn sessions(&self) -> String {
        words::count(self.sightings.len(), "session")
    }

    /// "13 sessions of 3 contributors, the last on 2025-01-31"
    pub fn spread(&self) -> String {
        let people: BTreeSet<&str> = self.sightings.iter().map(|(_, who)| *who).collect();
        let of = if people.len() > 1 { format!(" of {} contributors", people.len()) } else { String::new() };
        let last = self.sightings.first().map_or(0, |(seen, _)| seen.time.as_second());
        format!("{}{of}, the last on {}", self.sessions(), time::date(last))
    }

    /// The repository's side first, then the latest sessions, with each contributor's before anyone's second.
    pub fn evidence(&self, detail: impl Fn(&Sighting) -> String) -> Vec<Evidence> {
        let mut heard = BTreeSet::new();
        let (firsts, others): (Vec<_>, Vec<_>) = self.sightings.iter().partition(|(_, who)| heard.insert(*who));
        let cite = |&(seen, who): &(&Sighting, &str)| {
            let detail = format!("{} ({}, {who})", detail(seen), time::date(seen.time.as_second()));
            let evidence = Evidence::new(EvidenceType::AgentConversation, &seen.location, detail);
            Evidence { snippet: seen.snippet.clone(), ..evidence }.about(self.name())
        };
        let left_out = self.sightings.len().checked_sub(MOST_CITED).filter(|more| *more > 0).map(|more| {
            let detail = format!("{} in all; {more} of them listed only in the log reports", self.sessions());
            Evidence::statistic("reports/agent-logs", detail).about(self.name())
        });
        let cited = firsts.into_iter().chain(others).take(MOST_CITED).map(cite);
        let all = self.review.evidence.iter().cloned().chain(cited).chain(left_out);
        all.map(|evidence| Evidence { source: Source::AgentLogs, ..evidence }).collect()
    }
}
