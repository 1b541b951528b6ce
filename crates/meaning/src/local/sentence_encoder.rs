//! An embedding model in the layout of Sentence Transformers.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde_json::Value;

use super::bert::{Bert, unusable};
use super::hub;
use crate::backend::{Embed, Role};
use crate::failure::Outcome;
use crate::service::{DEFAULT_EMBEDDING, Reach, Service};

const POOLING: &str = "1_Pooling/config.json";
const LENGTH: &str = "sentence_bert_config.json";
const PROMPTS: &str = "config_sentence_transformers.json";

pub struct SentenceEncoder {
    bert: Bert,
    folder: PathBuf,
    /// Whether the first token stands for the text, and not the mean of all.
    pools_first: bool,
    /// What the model expects in front of a text, by its role.
    prompts: Value,
}

impl SentenceEncoder {
    pub fn open(service: &Service, reach: &Reach) -> Outcome<Self> {
        let folder = hub::folder(service, DEFAULT_EMBEDDING, &[POOLING, LENGTH, PROMPTS], reach)?;
        Self::load(&folder).map_err(|error| unusable(&folder, &error))
    }

    fn load(folder: &Path) -> Result<Self> {
        let read = |file: &'static str| {
            fs::read(folder.join(file)).map_or(Ok(Value::Null), |bytes| serde_json::from_slice(&bytes).context(file))
        };
        let most_tokens = read(LENGTH)?["max_seq_length"].as_u64().map_or(usize::MAX, |most| most as usize);
        let pooling = read(POOLING)?;
        Ok(Self {
            bert: Bert::load(folder, most_tokens)?.0,
            folder: folder.to_owned(),
            pools_first: pooling["pooling_mode_cls_token"] == true || pooling["pooling_mode"] == "cls",
            prompts: read(PROMPTS)?["prompts"].clone(),
        })
    }

    fn vector(&self, text: &str, role: Role) -> Result<Vec<f32>> {
        let prompt = match role {
            Role::Query => self.prompts["query"].as_str(),
            Role::Document => self.prompts["document"].as_str().or(self.prompts["passage"].as_str()),
        };
        let states = self.bert.states(format!("{}{text}", prompt.unwrap_or("")))?;
        Ok(if self.pools_first { states.get(0) } else { states.mean(0) }?.to_vec1()?)
    }
}

impl Embed for SentenceEncoder {
    /// Hashing the weights would take longer than a request.
    fn identity(&self) -> String {
        let stamp = |file: &str| fs::metadata(self.folder.join(file)).ok().map(|own| (own.len(), own.modified().ok()));
        let files = [hub::CONFIG, hub::TOKENIZER, hub::WEIGHTS, POOLING, LENGTH, PROMPTS];
        format!("{:?} {:?}", self.folder, files.map(stamp))
    }

    fn embed(&self, texts: &[&str], role: Role) -> Outcome<Vec<Vec<f32>>> {
        texts.par_iter().map(|text| self.vector(text, role).map_err(|error| unusable(&self.folder, &error))).collect()
    }
}
