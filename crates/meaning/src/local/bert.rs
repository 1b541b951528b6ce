//! A BERT model with its tokenizer.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use candle_core::{DType, Device, Tensor};
use candle_nn::VarBuilder;
use candle_transformers::models::bert::{BertModel, Config};
use serde_json::Value;
use tokenizers::{EncodeInput, Tokenizer, TruncationParams};

use super::hub::{CONFIG, TOKENIZER, WEIGHTS};
use crate::failure::{Failure, Fault};

pub struct Bert {
    model: BertModel,
    tokenizer: Tokenizer,
    pub width: usize,
}

impl Bert {
    /// Also gives the weights, for a head on top. A text is cut after `most_tokens`.
    pub fn load(folder: &Path, most_tokens: usize) -> Result<(Self, VarBuilder<'static>)> {
        let read = |file: &str| fs::read(folder.join(file)).with_context(|| format!("cannot read {file}"));
        let config: Value = serde_json::from_slice(&read(CONFIG)?).context(CONFIG)?;
        ensure!(config["model_type"] == "bert", "apex runs only BERT models itself; serve this one, and set `url`");
        let config: Config = serde_json::from_value(config).context(CONFIG)?;
        let of_tokenizer = |error| anyhow!("{TOKENIZER}: {error}");
        let mut tokenizer = Tokenizer::from_bytes(read(TOKENIZER)?).map_err(of_tokenizer)?;
        let cut =
            TruncationParams { max_length: most_tokens.min(config.max_position_embeddings), ..Default::default() };
        tokenizer.with_padding(None).with_truncation(Some(cut)).map_err(of_tokenizer)?;
        let weights =
            VarBuilder::from_buffered_safetensors(read(WEIGHTS)?, DType::F32, &Device::Cpu).context(WEIGHTS)?;
        let model = BertModel::load(weights.clone(), &config).context(WEIGHTS)?;
        Ok((Self { model, tokenizer, width: config.hidden_size }, weights))
    }

    /// One row for each token. Texts go through singly, so that no result depends on its neighbours in a batch.
    pub fn states<'a>(&self, input: impl Into<EncodeInput<'a>>) -> Result<Tensor> {
        let encoded = self.tokenizer.encode(input, true).map_err(|error| anyhow!(error))?;
        let row = |numbers: &[u32]| Tensor::new(numbers, &Device::Cpu)?.unsqueeze(0);
        Ok(self.model.forward(&row(encoded.get_ids())?, &row(encoded.get_type_ids())?, None)?.squeeze(0)?)
    }
}

pub fn unusable(folder: &Path, error: &anyhow::Error) -> Failure {
    Fault::Unavailable.because(format!("the model in {} cannot be used: {error:#}", folder.display()))
}
