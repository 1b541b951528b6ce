//! Reads a model's answer, which is an external analyzer's report. Each of its items stands or falls alone.

use std::collections::HashMap;

use anyhow::{Result, anyhow, ensure};
use apex_files::{Files, encoding};
use apex_model::scan::REVIEW;
use apex_model::words::{clip, count};
use apex_model::{Evidence, Problem, SCHEMA_VERSION, redact};
use serde::Deserialize;
use serde_json::Value;

use super::item::{self, FEWEST_QUOTES, MOST_QUOTES};
use super::problems::Tree;
use super::quotes::{self, Place};
use crate::external::reply::Reported;
use crate::store::reviews::{Item, Quote};

pub const LARGEST_ANSWER: usize = 1 << 20;
/// Nobody reads more findings than this at one sitting.
pub const MOST_ITEMS: usize = 100;
const LONGEST_CAUSE: usize = 400;
const LONGEST_SHOWN_KEY: usize = 100;

#[derive(Deserialize)]
struct Sent {
    schema_version: u32,
    insights: Vec<Value>,
    #[serde(default)]
    withdrawn: Vec<String>,
}

pub struct Answer {
    /// In the order in which they were sent.
    pub items: Vec<Result<Item, Faults>>,
    /// The keys of earlier items that are to go.
    pub withdrawn: Vec<String>,
}

#[derive(Debug)]
pub struct Faults {
    /// Empty if the item has none.
    pub key: String,
    pub reasons: Vec<String>,
}

/// An error means that the bytes are no answer at all.
pub fn read(bytes: &[u8], files: &Files) -> Result<Answer> {
    ensure!(bytes.len() <= LARGEST_ANSWER, "the answer is larger than {} MiB, the limit", LARGEST_ANSWER >> 20);
    let Sent { schema_version, insights, withdrawn } = serde_json::from_str(&encoding::decode(bytes))
        .map_err(|error| anyhow!("the answer is not a report, one JSON object and nothing else: {}", cause(&error)))?;
    ensure!(
        schema_version <= SCHEMA_VERSION,
        "the answer has format version {schema_version}, and this apex reads up to {SCHEMA_VERSION}"
    );
    ensure!(insights.len().max(withdrawn.len()) <= MOST_ITEMS, "the answer has over {MOST_ITEMS} items, the limit");

    let tree = Tree::of(files);
    let mut numbers: HashMap<String, usize> = HashMap::new();
    let checked = |(sent, number): (Value, usize)| {
        let key = clip(&redact::key(sent["key"].as_str().unwrap_or("")), LONGEST_SHOWN_KEY);
        let item = check(sent, &tree).and_then(|item| match *numbers.entry(item.key.clone()).or_insert(number) {
            first if first == number => Ok(item),
            first => Err(vec![format!("item {first} has the same `key`; join the two, or give this one its own")]),
        });
        item.map_err(|reasons| Faults { key, reasons })
    };
    let items = insights.into_iter().zip(1..).map(checked).collect();
    Ok(Answer { items, withdrawn: withdrawn.iter().map(|key| redact::key(key)).collect() })
}

/// A parser's message may quote the answer.
fn cause(error: &impl ToString) -> String {
    clip(&redact::prose(&error.to_string()), LONGEST_CAUSE)
}

/// Gives all the faults at once, so that one more try is enough.
fn check(sent: Value, tree: &Tree) -> Result<Item, Vec<String>> {
    let reported: Reported = serde_path_to_error::deserialize(sent).map_err(|error| vec![cause(&error)])?;
    let Problem { rule, subcategory, key, title, description, evidence, impact, effort, confidence, action, .. } =
        reported.into();
    let rule = rule.strip_prefix(&format!("{REVIEW}/")).unwrap_or(&rule).to_owned();
    let (quotes, mut faults) = check_evidence(&evidence, tree.files);
    match item::vet(Item { rule, subcategory, key, title, description, quotes, impact, effort, confidence, action }) {
        Ok(item) if tree.has_written_down(&item) => {
            faults.push("a guide already has the text of `action.example_fix`, so nothing is missing".to_owned());
        }
        Ok(item) if faults.is_empty() => return Ok(item),
        Ok(_) => {}
        Err(more) => faults.extend(more),
    }
    Err(faults)
}

fn check_evidence(evidence: &[Evidence], files: &Files) -> (Vec<Quote>, Vec<String>) {
    let (mut kept, mut places, mut faults) = (Vec::new(), Vec::<Place>::new(), Vec::new());
    if evidence.len() < FEWEST_QUOTES {
        faults.push(format!(
            "it has {}, and needs at least {FEWEST_QUOTES}: the claim and what contradicts it, or instances of the pattern",
            count(evidence.len(), "quote")
        ));
    } else if evidence.len() > MOST_QUOTES {
        faults.push(format!("it has over {MOST_QUOTES} quotes; keep those that prove it"));
    }
    for (cited, number) in evidence.iter().take(MOST_QUOTES).zip(1..) {
        let fault = match quotes::check(cited, files) {
            Ok((_, place)) if places.iter().any(|other| other.overlaps(&place)) => {
                "shares a line with an earlier quote; each needs a place of its own".to_owned()
            }
            Ok((quote, place)) => {
                kept.push(quote);
                places.push(place);
                continue;
            }
            Err(fault) => fault,
        };
        faults.push(format!("evidence {number}, {}, {fault}", quotes::shown(&cited.location)));
    }
    (kept, faults)
}
