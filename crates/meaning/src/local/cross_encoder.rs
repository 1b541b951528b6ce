//! A reranker: BERT reads the query and a document together, and a head of two layers scores the pair.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use candle_nn::{Linear, Module, linear};
use rayon::prelude::*;

use super::bert::{Bert, unusable};
use super::hub;
use crate::backend::Rerank;
use crate::failure::Outcome;
use crate::service::{DEFAULT_RERANKER, Reach, Service};

pub struct CrossEncoder {
    bert: Bert,
    folder: PathBuf,
    pooler: Linear,
    classifier: Linear,
}

impl CrossEncoder {
    pub fn open(service: &Service, reach: &Reach) -> Outcome<Self> {
        let folder = hub::folder(service, DEFAULT_RERANKER, &[], reach)?;
        Self::load(&folder).map_err(|error| unusable(&folder, &error))
    }

    fn load(folder: &Path) -> Result<Self> {
        let (bert, weights) = Bert::load(folder, usize::MAX)?;
        let layer = |name: &str, outputs| linear(bert.width, outputs, weights.pp(name)).context("it is no reranker");
        let (pooler, classifier) = (layer("bert.pooler.dense", bert.width)?, layer("classifier", 1)?);
        Ok(Self { bert, folder: folder.to_owned(), pooler, classifier })
    }

    fn score(&self, query: &str, document: &str) -> Result<f32> {
        let first = self.bert.states((query, document))?.narrow(0, 0, 1)?;
        Ok(self.classifier.forward(&self.pooler.forward(&first)?.tanh()?)?.sum_all()?.to_scalar()?)
    }
}

impl Rerank for CrossEncoder {
    fn scores(&self, query: &str, documents: &[&str]) -> Outcome<Vec<f32>> {
        let score = |document: &&str| self.score(query, document).map_err(|error| unusable(&self.folder, &error));
        documents.par_iter().map(score).collect()
    }
}
