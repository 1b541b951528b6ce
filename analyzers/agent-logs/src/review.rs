//! Checks observations against the repository as it is now.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use apex_model::{Agent, Analysis, Availability, Review};
use apex_workspace::Scan;
use tracing::debug;

use crate::facts::Facts;
use crate::interventions;
use crate::options::Options;
use crate::rules::RULES;

/// An agent's guides count if it had more than one in this many sessions.
const FAIR_PART: usize = 10;

/// Checks reports that were made elsewhere or earlier against the repository as it is now.
pub fn review<'a>(
    scan: &Scan,
    options: &Options,
    analyses: impl IntoIterator<Item = &'a mut Analysis>,
) -> Availability<()> {
    let (mut facts, period) = (Facts::collect(scan)?, period(scan, options));
    for analysis in analyses {
        analysis.sessions.retain(|session| period.contains(&session.time.as_second()));
        for observation in &mut analysis.observations {
            observation.sightings.retain(|sighting| period.contains(&sighting.time.as_second()));
        }
        if !options.quotes {
            strip_quotes(analysis);
        }
        review_with(&mut facts, analysis);
    }
    Ok(())
}

/// Takes out of an adopted report what the settings would have kept out of one made here.
fn strip_quotes(analysis: &mut Analysis) {
    let needs_quotes = |id: &str| RULES.iter().any(|rule| rule.info.id == id && rule.needs_quotes);
    analysis.observations.retain(|observation| !needs_quotes(&observation.rule));
    for sighting in analysis.observations.iter_mut().flat_map(|observation| &mut observation.sightings) {
        (sighting.snippet, sighting.remedy) = (None, None);
    }
}

pub fn review_with(facts: &mut Facts, analysis: &mut Analysis) {
    let agents = || analysis.sessions.iter().filter_map(|session| session.usage.as_ref()?.agent);
    let is_usual = |agent: &Agent| agents().filter(|own| own == agent).count() * FAIR_PART > agents().count();
    facts.agents = Agent::ALL.iter().copied().filter(is_usual).collect();
    let facts = &*facts;
    let agent_of: HashMap<&str, Agent> =
        analysis.sessions.iter().filter_map(|session| Some((&*session.id, session.usage.as_ref()?.agent?))).collect();
    analysis.observations.retain_mut(|observation| {
        let rule = RULES.iter().find(|rule| rule.info.id == observation.rule && !observation.sightings.is_empty());
        let Some(review) = rule.and_then(|rule| (rule.review)(facts, observation)) else {
            debug!("{}: `{}` does not apply to the repository as it is now", observation.rule, observation.key);
            return false;
        };
        let met_by: Vec<Agent> =
            observation.sightings.iter().filter_map(|seen| agent_of.get(&*seen.session).copied()).collect();
        observation.review = Review { guide: Some(facts.guide_of(&met_by).to_owned()), ..review };
        true
    });
    analysis.interventions = interventions::around(facts, &analysis.sessions);
}

/// The times of the events that count, in seconds since 1970.
pub fn period(scan: &Scan, options: &Options) -> RangeInclusive<i64> {
    let history = scan.workspace.history();
    let start = history.map_or_else(|_| options.window.start(scan.now).as_second(), |history| history.start);
    start..=options.until.unwrap_or(i64::MAX).min(scan.now.as_second())
}
