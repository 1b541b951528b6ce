//! Scores the routing against cases.

use apex_model::SCHEMA_VERSION;
use serde::Serialize;

use crate::cases::Case;
use crate::index::{Index, SHORTLIST};
use crate::options::Options;

#[derive(Serialize)]
pub struct Evaluation {
    pub schema_version: u32,
    pub retrieval: &'static str,
    pub k_lexical: usize,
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

pub fn evaluate(index: &Index, cases: Vec<Case>, options: &Options) -> Evaluation {
    let score = |case: Case| {
        let (shortlist, relevant) = (index.route(&case.query), &case.relevant_skill_ids);
        let rank = shortlist.iter().find(|one| relevant.iter().any(|id| id == one.skill_id)).map(|one| one.rank);
        Scored {
            outcome: match rank {
                Some(1) => Outcome::First,
                Some(_) => Outcome::Listed,
                None if relevant.is_empty() => Outcome::Unjudged,
                None => Outcome::Missed,
            },
            rank,
            top_skill_id: shortlist.first().map(|one| one.skill_id.to_owned()),
            unknown_skill_ids: relevant.iter().filter(|id| !index.has(id)).cloned().collect(),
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
    Evaluation { schema_version: SCHEMA_VERSION, retrieval: "lexical", k_lexical: SHORTLIST, judged, mrr, top1, cases }
}
