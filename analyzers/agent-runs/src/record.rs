//! The fields of a valid record that apex draws conclusions from.

use apex_files::encoding;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

/// What a record holds in place of a value that could not be had.
pub const UNAVAILABLE: &str = "unavailable";

/// A field that is `None` was unavailable, which is neither 0 nor empty.
#[derive(Debug, Deserialize)]
pub struct Record {
    pub run_id: String,
    pub task_id: String,
    pub completed_at: jiff::Timestamp,
    pub harness_version: Harness,
    pub terminal_state: State,
    #[serde(deserialize_with = "available")]
    pub repair_rounds: Option<u64>,
    #[serde(deserialize_with = "available")]
    pub ci_outcomes: Option<Vec<Value>>,
    #[serde(deserialize_with = "available")]
    pub review_findings: Option<Vec<Value>>,
    #[serde(deserialize_with = "available")]
    pub human_interventions: Option<Vec<Value>>,
    pub quality_metrics: Value,
    #[serde(default)]
    pub observation: String,
    pub cause_hypothesis: Option<String>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub struct Harness {
    pub plugin_version: String,
    pub cli_version: String,
    pub corpus_hash: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum State {
    MergeReady,
    HumanEscalated,
    Blocked,
}

/// An anomaly that the producer of a record noticed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Note {
    pub kind: String,
    pub detail: String,
}

fn available<'de, D: Deserializer<'de>, T: DeserializeOwned>(input: D) -> Result<Option<T>, D::Error> {
    match Value::deserialize(input)? {
        value if value == UNAVAILABLE => Ok(None),
        value => T::deserialize(value).map(Some).map_err(serde::de::Error::custom),
    }
}

/// The fault is the end of a sentence about the file.
pub fn object(bytes: &[u8]) -> Result<Value, String> {
    let text = encoding::decode(bytes);
    match serde_json::from_str(&text) {
        _ if text.trim().is_empty() => Err("is empty".to_owned()),
        Ok(value @ Value::Object(_)) => Ok(value),
        Ok(_) => Err("is not a JSON object".to_owned()),
        Err(error) => Err(format!("is not JSON: {error}")),
    }
}

/// The items of a list; none for anything else.
pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// A value as a reason quotes it.
pub fn shown(value: &Value) -> String {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    apex_model::words::code(&apex_model::words::clip(&apex_model::redact::snippet(&text), 120))
}
