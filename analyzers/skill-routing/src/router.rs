//! Ranks skills for a request: by words, fused with a ranking by meaning, and the first few reranked.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use apex_meaning::{Embedder, Failure, Rerank};
use apex_model::{redact, text, words};
use serde::Serialize;

use crate::index::{Candidate, Index, rounded};
use crate::options::{Limits, Options};
use crate::skill::Skill;
use crate::stage::{Method, Retrieval, Stage};

/// The usual constant of reciprocal rank fusion: it keeps one list's first places from outweighing agreement.
const FUSION: f64 = 60.0;
/// In characters. The skills' standard allows a description 1,024, and small models read no further.
const LONGEST_TEXT: usize = 1200;

pub struct Router<'a> {
    pub index: Index<'a>,
    pub limits: Limits,
    /// One for each id, in their order.
    documents: Vec<Document<'a>>,
    embedding: Option<Stage<'a, Embedder>>,
    vectors: OnceCell<Vec<Vec<f32>>>,
    reranker: Option<Stage<'a, Box<dyn Rerank>>>,
}

struct Document<'a> {
    id: &'a str,
    path: &'a str,
    text: String,
}

#[derive(Serialize)]
pub struct Routed<'a> {
    #[serde(flatten)]
    pub method: Method,
    pub candidates: Vec<Candidate<'a>>,
}

impl<'a> Router<'a> {
    /// `skills` is sorted by id.
    pub fn new(skills: &[Skill<'a>], options: &'a Options) -> Self {
        let document = |copies: &[Skill<'a>]| {
            let Skill { id, description, file } = &copies[0];
            Document { id, path: &file.path, text: for_model(&format!("{id}: {description}")) }
        };
        let reach = &options.reach;
        Self {
            index: Index::new(skills),
            limits: options.limits,
            documents: skills.chunk_by(|a, b| a.id == b.id).map(document).collect(),
            embedding: (options.embedding.as_ref())
                .map(|service| Stage::new("embedding", move || apex_meaning::embedder(service, reach))),
            vectors: OnceCell::new(),
            reranker: (options.reranker.as_ref())
                .map(|service| Stage::new("reranker", move || apex_meaning::reranker(service, reach))),
        }
    }

    /// What the settings ask for.
    pub fn wanted(&self) -> Retrieval {
        match (&self.embedding, &self.reranker) {
            (_, Some(_)) => Retrieval::Reranked,
            (Some(_), None) => Retrieval::Hybrid,
            (None, None) => Retrieval::Lexical,
        }
    }

    pub fn route(&self, query: &str) -> Routed<'a> {
        let mut candidates = self.index.route(query, self.limits.k_lexical);
        let method = self.refine(&for_model(query), &mut candidates).map_or_else(|degraded| degraded, Method::sound);
        Routed { method, candidates }
    }

    /// A stage that fails leaves `candidates` as the one before it made them.
    fn refine(&self, query: &str, candidates: &mut Vec<Candidate<'a>>) -> Result<Retrieval, Method> {
        let mut reached = Retrieval::Lexical;
        if let Some(stage) = self.embedding.as_ref().filter(|_| !self.documents.is_empty()) {
            let nearest = stage.run((self.wanted(), reached), |embedder| self.nearest(embedder, query))?;
            (*candidates, reached) = (fuse(std::mem::take(candidates), &nearest), Retrieval::Hybrid);
        }
        if let Some(stage) = self.reranker.as_ref().filter(|_| !candidates.is_empty()) {
            let sent = self.limits.k_rerank.min(candidates.len());
            let texts: Vec<&str> =
                candidates[..sent].iter().map(|candidate| self.text_of(candidate.skill_id)).collect();
            let scores = stage.run((self.wanted(), reached), |reranker| reranker.scores(query, &texts))?;
            rerank(&mut candidates[..sent], &scores);
            reached = Retrieval::Reranked;
        }
        Ok(reached)
    }

    fn nearest(&self, embedder: &Embedder, query: &str) -> Result<Vec<&Document<'a>>, Failure> {
        let query = embedder.query(query)?;
        if self.vectors.get().is_none() {
            let texts: Vec<&str> = self.documents.iter().map(|document| &*document.text).collect();
            _ = self.vectors.set(embedder.documents(&texts, query.len())?);
        }
        let similarity = |vector: &Vec<f32>| vector.iter().zip(&query).map(|(a, b)| a * b).sum::<f32>();
        let mut scored: Vec<_> =
            self.vectors.get().into_iter().flatten().map(similarity).zip(&self.documents).collect();
        scored.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        Ok(scored.into_iter().take(self.limits.k_vector).map(|(_, document)| document).collect())
    }

    fn text_of(&self, id: &str) -> &str {
        &self.documents[self.documents.partition_point(|document| document.id < id)].text
    }
}

/// It may leave the machine.
fn for_model(written: &str) -> String {
    words::clip(&redact::secrets(&text::squeeze(written)), LONGEST_TEXT)
}

/// Equals stand by id.
fn fuse<'a>(by_words: Vec<Candidate<'a>>, by_meaning: &[&Document<'a>]) -> Vec<Candidate<'a>> {
    let share = |rank: usize| 1.0 / (FUSION + rank as f64);
    let mut all: BTreeMap<&str, Candidate> =
        by_words.into_iter().map(|own| (own.skill_id, Candidate { score: share(own.rank), ..own })).collect();
    for (rank, Document { id, path, .. }) in (1..).zip(by_meaning) {
        all.entry(id).or_insert_with(|| Candidate { skill_id: id, path, ..Candidate::default() }).score += share(rank);
    }
    let mut fused: Vec<Candidate> = all.into_values().collect();
    fused.sort_by(|a, b| b.score.total_cmp(&a.score));
    for (rank, candidate) in (1..).zip(&mut fused) {
        (candidate.rank, candidate.fused_rank, candidate.score) = (rank, Some(rank), rounded(candidate.score));
    }
    fused
}

/// Equals keep their order.
fn rerank(candidates: &mut [Candidate], scores: &[f32]) {
    candidates.iter_mut().zip(scores).for_each(|(candidate, score)| candidate.score = f64::from(*score));
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
    for (rank, candidate) in (1..).zip(candidates) {
        (candidate.rank, candidate.reranked_rank, candidate.score) = (rank, Some(rank), rounded(candidate.score));
    }
}
