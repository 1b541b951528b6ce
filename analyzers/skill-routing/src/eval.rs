//! Scores the routing against cases.

use std::time::Instant;

use apex_model::SCHEMA_VERSION;
use serde::Serialize;

use crate::cases::Case;
use crate::index::Candidate;
use crate::options::{Limits, Options};
use crate::router::{Routed, Router};
use crate::stage::{Method, Retrieval};

#[derive(Serialize)]
pub struct Evaluation {
    pub schema_version: u32,
    /// That of the case which fell back furthest, if any did.
    #[serde(flatten)]
    pub method: Method,
    #[serde(flatten)]
    pub limits: Limits,
    pub models: Vec<String>,
    pub judged: usize,
    /// `None` when no case is judged.
    pub mrr: Option<f64>,
    pub top1: Option<f64>,
    pub cases: Vec<Scored>,
}

#[derive(Serialize)]
pub struct Scored {
    #[serde(flatten)]
    pub case: Case,
    pub outcome: Outcome,
    /// That of the best relevant skill.
    pub rank: Option<usize>,
    /// The same after fusion, and among those that were reranked. Null where the stage did not run or have one.
    pub fused_rank: Option<usize>,
    pub reranked_rank: Option<usize>,
    #[serde(flatten)]
    pub method: Method,
    /// Only with a model: without one, equal inputs give equal bytes. The first case's includes loading.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latency_ms: Option<f64>,
    pub top_skill_id: Option<String>,
    /// The relevant skills that this repository does not have.
    pub unknown_skill_ids: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    First,
    Listed,
    Missed,
    Unjudged,
}

pub fn evaluate(router: &Router, cases: Vec<Case>, options: &Options) -> Evaluation {
    let score = |case: Case| {
        let (start, relevant) = (Instant::now(), &case.relevant_skill_ids);
        let Routed { method, candidates: shortlist } = router.route(&case.query);
        let took = start.elapsed().as_micros() as f64 / 1e3;
        let best = |rank: fn(&Candidate) -> Option<usize>| {
            shortlist.iter().filter(|one| relevant.iter().any(|id| id == one.skill_id)).filter_map(rank).min()
        };
        let rank = best(|one| Some(one.rank));
        Scored {
            outcome: match rank {
                Some(1) => Outcome::First,
                Some(_) => Outcome::Listed,
                None if relevant.is_empty() => Outcome::Unjudged,
                None => Outcome::Missed,
            },
            rank,
            fused_rank: best(|one| one.fused_rank),
            reranked_rank: best(|one| one.reranked_rank),
            method,
            latency_ms: (router.wanted() > Retrieval::Lexical).then_some(took),
            top_skill_id: shortlist.first().map(|one| one.skill_id.to_owned()),
            unknown_skill_ids: relevant.iter().filter(|id| !router.index.has(id)).cloned().collect(),
            case: Case { query: options.quote(&case.query), ..case },
        }
    };
    let cases: Vec<Scored> = cases.into_iter().map(score).collect();
    let judged = cases.iter().filter(|case| case.outcome != Outcome::Unjudged).count();
    let mean = |worth: fn(usize) -> f64| {
        (judged > 0)
            .then(|| cases.iter().filter_map(|case| case.rank).fold(0.0, |sum, rank| sum + worth(rank)) / judged as f64)
    };
    let (mrr, top1) = (mean(|rank| 1.0 / rank as f64), mean(|rank| f64::from(rank == 1)));
    let degraded = cases.iter().map(|case| &case.method).filter(|method| method.degraded_from.is_some());
    let method = degraded.min_by_key(|method| method.retrieval).cloned().unwrap_or(Method::sound(router.wanted()));
    let models = options.models().into_iter().map(str::to_owned).collect();
    Evaluation { schema_version: SCHEMA_VERSION, method, limits: router.limits, models, judged, mrr, top1, cases }
}
