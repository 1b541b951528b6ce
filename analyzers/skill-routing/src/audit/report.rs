//! The figures of a log, in the shape of Skillmux's own report.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Log, Resolve};
use crate::options::Options;

const LISTED_QUERIES: usize = 20;

#[derive(Serialize)]
pub struct Report {
    pub since: String,
    pub until: String,
    pub total_requests: usize,
    pub empty_shortlist_count: usize,
    /// The shape has 0 for this and the latency when there are no requests.
    pub empty_shortlist_rate: f64,
    pub retrieval_totals: RetrievalTotals,
    pub degraded_count: usize,
    pub average_latency_ms: f64,
    pub skills: Vec<SkillCount>,
    pub top_empty_shortlist_queries: Vec<QueryCount>,
    pub acceptance: Acceptance,
    pub top_unused_shortlist_queries: Vec<QueryCount>,
}

#[derive(Serialize)]
pub struct RetrievalTotals {
    pub exact: usize,
    pub reranked: usize,
    pub hybrid: usize,
    pub lexical: usize,
}

#[derive(Serialize)]
pub struct SkillCount {
    pub skill_id: String,
    pub candidate_count: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct QueryCount {
    /// Redacted.
    pub query: String,
    pub count: usize,
}

#[derive(Serialize)]
pub struct Acceptance {
    pub available: bool,
    #[serde(flatten)]
    pub rates: Option<Rates>,
    pub uncorrelated_fetch_count: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct Rates {
    pub resolves_with_candidates: usize,
    pub accepted_count: usize,
    pub acceptance_rate: f64,
    /// Over the accepted requests, by the rank of the first fetch.
    pub observed_mrr: f64,
    pub top1_acceptance_rate: f64,
}

impl Report {
    pub fn of(log: &Log, options: &Options) -> Self {
        let all = &log.resolves;
        let (empty, offered): (Vec<&Resolve>, Vec<&Resolve>) = all.iter().partition(|one| one.candidates.is_empty());
        let by = |retrieval: &str| all.iter().filter(|one| one.retrieval == retrieval).count();
        let top = |resolves: &mut dyn Iterator<Item = &&Resolve>| {
            let counted = most_common(resolves.map(|one| one.query.as_str())).into_iter().take(LISTED_QUERIES);
            counted.map(|(query, count)| QueryCount { query: options.quote(query), count }).collect()
        };
        let skills = most_common(all.iter().flat_map(|one| &one.candidates).map(String::as_str));
        let rates = log.is_correlated().then(|| Rates::of(offered.iter().copied()));
        Self {
            since: format!("{:.3}", log.since),
            until: format!("{:.3}", log.until),
            total_requests: all.len(),
            empty_shortlist_count: empty.len(),
            empty_shortlist_rate: ratio(empty.len() as f64, all.len()),
            retrieval_totals: RetrievalTotals {
                exact: by("exact"),
                reranked: by("reranked"),
                hybrid: by("hybrid"),
                lexical: by("lexical"),
            },
            degraded_count: all.iter().filter(|one| one.degradation.is_some()).count(),
            average_latency_ms: ratio(all.iter().map(|one| one.latency_ms).sum(), all.len()),
            skills: skills
                .into_iter()
                .map(|(id, candidate_count)| SkillCount { skill_id: id.to_owned(), candidate_count })
                .collect(),
            top_empty_shortlist_queries: top(&mut empty.iter()),
            acceptance: Acceptance {
                available: rates.is_some(),
                rates,
                uncorrelated_fetch_count: log.uncorrelated.len(),
            },
            top_unused_shortlist_queries: top(&mut offered.iter().filter(|one| one.first_fetch.is_none())),
        }
    }
}

impl Rates {
    pub(crate) fn of<'a>(offered: impl Iterator<Item = &'a Resolve> + Clone) -> Self {
        let ranks: Vec<Option<u32>> = offered.clone().filter_map(|one| Some(one.accepted()?.rank)).collect();
        let resolves_with_candidates = offered.count();
        Self {
            resolves_with_candidates,
            accepted_count: ranks.len(),
            acceptance_rate: ratio(ranks.len() as f64, resolves_with_candidates),
            observed_mrr: ratio(
                ranks.iter().flatten().fold(0.0, |sum, rank| sum + 1.0 / f64::from(*rank)),
                ranks.len(),
            ),
            top1_acceptance_rate: ratio(ranks.iter().filter(|rank| **rank == Some(1)).count() as f64, ranks.len()),
        }
    }
}

fn ratio(sum: f64, count: usize) -> f64 {
    if count == 0 { 0.0 } else { sum / count as f64 }
}

/// Equals are in JavaScript's order of strings, as Skillmux has them.
pub(crate) fn most_common<'a>(items: impl Iterator<Item = &'a str>) -> Vec<(&'a str, usize)> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.encode_utf16().cmp(b.0.encode_utf16())));
    counts
}
