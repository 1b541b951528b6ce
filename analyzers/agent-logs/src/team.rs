//! Pools the observations of all contributors, with each session counted once, for the rules to judge.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use apex_model::{Evidence, EvidenceType, Insight, Observation, Sighting, Standing, time, words};

/// One event is an anecdote, and two may be a coincidence.
pub const FEWEST_SESSIONS: usize = 3;
/// A reader opens a few sessions; the finding says how many more there are.
const MOST_CITED: usize = 5;

/// One report's observations.
pub struct Witness<'a> {
    pub contributor: &'a str,
    pub observations: &'a [Observation],
}

/// An insight, with the positions of the witnesses that it draws on.
pub struct Conclusion {
    pub insight: Insight,
    pub witnesses: BTreeSet<usize>,
}

/// All that the team saw of one subject of one rule.
pub struct Case<'a> {
    pub key: &'a str,
    pub standing: &'a Standing,
    /// One for each session, newest first, with its contributor.
    pub sightings: Vec<(&'a Sighting, &'a str)>,
    pub witnesses: BTreeSet<usize>,
}

pub fn cases<'a>(rule: &str, witnesses: &[Witness<'a>]) -> Vec<Case<'a>> {
    let mut cases: BTreeMap<&str, Case> = BTreeMap::new();
    for (position, witness) in witnesses.iter().enumerate() {
        for Observation { key, standing, sightings, .. } in witness.observations.iter().filter(|seen| seen.rule == rule)
        {
            let case =
                cases.entry(key).or_insert(Case { key, standing, sightings: Vec::new(), witnesses: BTreeSet::new() });
            case.sightings.extend(sightings.iter().map(|sighting| (sighting, witness.contributor)));
            case.witnesses.insert(position);
        }
    }
    for case in cases.values_mut() {
        // Of two copies of a session, the one that goes on longer stays.
        case.sightings.sort_by_key(|&(seen, who)| (Reverse(seen.time), Reverse(seen.measures.len()), seen, who));
        let mut sessions = BTreeSet::new();
        case.sightings.retain(|&(seen, _)| sessions.insert(&seen.session));
    }
    cases.into_values().collect()
}

impl<'a> Case<'a> {
    pub fn subject(&self) -> &'a str {
        self.key.split_once(':').map_or(self.key, |(_, subject)| subject)
    }

    pub fn kind(&self) -> &'a str {
        self.key.split_once(':').map_or("", |(kind, _)| kind)
    }

    pub fn guide(&self) -> String {
        words::code(self.standing.guide.as_deref().unwrap_or("AGENTS.md"))
    }

    /// The case, if enough sessions met it, and one of them after the repository last acted on it.
    pub fn recurring(&self) -> Option<&Self> {
        let (latest, _) = self.sightings.first()?;
        let is_live = self.standing.addressed_at.is_none_or(|addressed| latest.time > addressed);
        (is_live && self.sightings.len() >= FEWEST_SESSIONS).then_some(self)
    }

    pub fn only(&self, wanted: impl Fn(&Sighting) -> bool) -> Self {
        let sightings = self.sightings.iter().copied().filter(|(seen, _)| wanted(seen)).collect();
        Self { sightings, witnesses: self.witnesses.clone(), ..*self }
    }

    pub fn measures(&self) -> impl Iterator<Item = u64> {
        self.sightings.iter().flat_map(|(seen, _)| seen.measures.iter().copied())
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
            Evidence { snippet: seen.snippet.clone(), ..evidence }.about(self.subject())
        };
        let left_out = self.sightings.len().checked_sub(MOST_CITED).filter(|more| *more > 0).map(|more| {
            let detail = format!("{} in all; {more} of them listed only in the log reports", self.sessions());
            Evidence::statistic("reports/agent-logs", detail).about(self.subject())
        });
        let cited = firsts.into_iter().chain(others).take(MOST_CITED).map(cite);
        self.standing.evidence.iter().cloned().chain(cited).chain(left_out).collect()
    }
}

/// The lower median; 0 of nothing.
pub fn median(measures: impl Iterator<Item = u64>) -> u64 {
    let mut sorted: Vec<u64> = measures.collect();
    sorted.sort_unstable();
    sorted.get(sorted.len().saturating_sub(1) / 2).copied().unwrap_or(0)
}
