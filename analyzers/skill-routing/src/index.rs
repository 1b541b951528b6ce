//! Ranks skills for a query, by BM25 over their names and descriptions.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Serialize;

use crate::skill::Skill;
use crate::terms::terms;

/// BM25's usual constants: how soon repeats stop counting, and how much length counts.
const K1: f64 = 1.2;
const B: f64 = 0.75;

pub struct Index<'a> {
    /// Each id once, with its length in terms.
    skills: Vec<(&'a str, &'a str, usize)>,
    /// For each stem, the skills that have it and how often.
    postings: HashMap<String, BTreeMap<usize, usize>>,
    mean_length: f64,
}

#[derive(Clone, Default, Serialize)]
pub struct Candidate<'a> {
    pub rank: usize,
    pub skill_id: &'a str,
    pub path: &'a str,
    pub score: f64,
    /// The query's words that the skill has.
    pub matched: Vec<String>,
    /// Its rank after each stage that ran and had it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fused_rank: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reranked_rank: Option<usize>,
}

impl<'a> Index<'a> {
    /// `skills` is sorted by id.
    pub fn new(skills: &[Skill<'a>]) -> Self {
        let mut index = Self { skills: Vec::new(), postings: HashMap::new(), mean_length: 0.0 };
        for (at, copies) in skills.chunk_by(|a, b| a.id == b.id).enumerate() {
            let skill = &copies[0];
            let other_name = Some(skill.name()).filter(|name| *name != skill.id).unwrap_or("");
            let mut length = 0;
            for term in [skill.id, other_name, &skill.description].into_iter().flat_map(terms) {
                *index.postings.entry(term.stem).or_default().entry(at).or_default() += 1;
                length += 1;
            }
            index.skills.push((skill.id, &skill.file.path, length));
        }
        index.mean_length =
            index.skills.iter().map(|(.., length)| *length as f64).sum::<f64>() / index.skills.len() as f64;
        index
    }

    pub fn has(&self, id: &str) -> bool {
        self.skills.binary_search_by_key(&id, |(id, ..)| id).is_ok()
    }

    /// The `most` best, and equals by id.
    pub fn route(&self, query: &str, most: usize) -> Vec<Candidate<'a>> {
        let (mut seen, mut found) = (HashSet::new(), BTreeMap::<usize, (f64, Vec<String>)>::new());
        for term in terms(query).filter(|term| seen.insert(term.stem.clone())) {
            let Some(holders) = self.postings.get(&term.stem) else { continue };
            let rarity = ((self.skills.len() as f64 + 1.0) / (holders.len() as f64 + 0.5)).ln();
            for (&at, &count) in holders {
                let damping = K1 * (1.0 - B + B * self.skills[at].2 as f64 / self.mean_length);
                let (score, matched) = found.entry(at).or_default();
                *score += rarity * count as f64 * (K1 + 1.0) / (count as f64 + damping);
                matched.push(term.word.clone());
            }
        }
        let mut found: Vec<_> = found.into_iter().collect();
        found.sort_by(|(_, (a, _)), (_, (b, _))| b.total_cmp(a));
        let candidate = |(rank, (at, (score, matched))): (usize, (usize, (f64, _)))| {
            let (skill_id, path, _) = self.skills[at];
            Candidate { rank, skill_id, path, score: rounded(score), matched, ..Candidate::default() }
        };
        (1..=most).zip(found).map(candidate).collect()
    }
}

pub fn rounded(score: f64) -> f64 {
    (score * 1e4).round() / 1e4
}
