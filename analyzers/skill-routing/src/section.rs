//! What the audit log says about this repository's skills, as the findings carry it. The doc comments become a JSON
//! Schema.

use std::cmp::Reverse;
use std::collections::HashMap;

use schemars::JsonSchema;
use serde::Serialize;

use crate::audit::Resolve;
use crate::audit::report::{QueryCount, Rates, most_common};
use crate::facts::Facts;

const LISTED_SKILLS: usize = 50;
const LISTED_QUERIES: usize = 10;

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "SkillRouting")]
pub struct Section {
    pub since: String,
    pub until: String,
    /// This and the next two are the whole machine's.
    pub requests: usize,
    pub empty_shortlists: usize,
    pub degraded: usize,
    /// The requests that were offered one of this repository's skills.
    pub own_requests: usize,
    /// Over those requests. Null when there are none, or the log links no fetch to a request.
    pub acceptance: Option<Rates>,
    pub skill_count: usize,
    /// The 50 that were offered most.
    pub skills: Vec<SkillUse>,
    /// Requests that found nothing. Null with quotes off, or for a log that is mostly about other skills.
    pub unanswered: Option<Vec<QueryCount>>,
    /// Requests that were offered these skills and took none. Null with quotes off, or without `acceptance`.
    pub unused: Option<Vec<QueryCount>>,
}

#[derive(Serialize, JsonSchema)]
pub struct SkillUse {
    pub skill_id: String,
    pub offered: usize,
    /// How often it was the first that an agent fetched. Null when the log links no fetch to a request.
    pub taken: Option<usize>,
}

pub(crate) fn build(facts: &Facts) -> Option<Section> {
    let log = facts.log.filter(|log| !log.resolves.is_empty())?;
    let own: Vec<&Resolve> = log.resolves.iter().filter(|resolve| resolve.offers_any(&facts.ids)).collect();
    let is_correlated = log.is_correlated();
    let offered: HashMap<_, _> =
        most_common(own.iter().flat_map(|one| &one.candidates).map(String::as_str)).into_iter().collect();
    let taken: HashMap<_, _> =
        most_common(own.iter().filter_map(|one| Some(one.accepted()?.skill_id.as_str()))).into_iter().collect();
    let usage = |id: &&str| SkillUse {
        skill_id: (*id).to_owned(),
        offered: offered.get(id).copied().unwrap_or(0),
        taken: is_correlated.then(|| taken.get(id).copied().unwrap_or(0)),
    };
    let mut skills: Vec<SkillUse> = facts.ids.iter().map(usage).collect();
    skills.sort_by_key(|skill| Reverse(skill.offered));
    skills.truncate(LISTED_SKILLS);
    let acceptance = (is_correlated && !own.is_empty()).then(|| Rates::of(own.iter().copied()));
    let quotes = facts.options.quotes;
    Some(Section {
        since: log.since.to_string(),
        until: log.until.to_string(),
        requests: log.resolves.len(),
        empty_shortlists: log.resolves.iter().filter(|one| one.candidates.is_empty()).count(),
        degraded: log.resolves.iter().filter(|one| one.degradation.is_some()).count(),
        own_requests: own.len(),
        skill_count: facts.ids.len(),
        skills,
        unanswered: (quotes && facts.speaks_for_repository()).then(|| top(facts, |one| one.candidates.is_empty())),
        unused: (quotes && acceptance.is_some())
            .then(|| top(facts, |one| one.offers_any(&facts.ids) && one.first_fetch.is_none())),
        acceptance,
    })
}

fn top(facts: &Facts, counts: impl Fn(&Resolve) -> bool) -> Vec<QueryCount> {
    let counted =
        facts.queries.iter().map(|(_, all)| (all[all.len() - 1], all.iter().filter(|one| counts(one)).count()));
    let mut counted: Vec<_> = counted.filter(|(_, count)| *count > 0).collect();
    counted.sort_by_key(|(_, count)| Reverse(*count));
    counted.truncate(LISTED_QUERIES);
    counted.into_iter().map(|(last, count)| QueryCount { query: facts.options.quote(&last.query), count }).collect()
}
