//! The tool `submit_review`.

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::reply::{Repository, put, short};
use crate::review::{self, Kept, Refusal};

/// The others come up once these are mended.
const MOST_REFUSALS: usize = 20;
const MOST_KEPT: usize = 100;

/// The arguments are the answer itself, which the review's own reader checks.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Answer {
    /// The items, in the format that `apex review brief` gives.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Vec<Map<String, Value>>")]
    insights: Option<Value>,
    /// The keys of earlier items to delete.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    withdrawn: Vec<String>,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

pub fn submit(repository: &Repository, mut answer: Answer) -> Result<Value> {
    let (location, settings) = repository.open()?;
    answer.rest.entry("schema_version").or_insert(apex_model::SCHEMA_VERSION.into());
    let outcome = review::submit(location, &settings, &serde_json::to_vec(&answer)?)?;
    let kept = |Kept { item, key, .. }: &Kept| json!({"item": item, "key": short(key)});
    let refused = |Refusal { item, key, reasons }: &Refusal| {
        json!({"item": item, "key": short(key), "reasons": reasons.iter().map(|reason| short(reason)).collect::<Vec<_>>()})
    };
    let mut reply = json!({});
    put(&mut reply, "kept", outcome.kept.iter().map(kept), MOST_KEPT);
    put(&mut reply, "refused", outcome.refused.iter().map(refused), MOST_REFUSALS);
    put(&mut reply, "withdrawn", outcome.withdrawn.iter().map(|key| short(key)), MOST_KEPT);
    Ok(reply)
}
