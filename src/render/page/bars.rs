//! What each agent in use starts with: one bar, and the named parts that add up to it.

use std::cmp::Reverse;

use apex_model::Findings;
use serde::Serialize;

use super::chart::rounded;
use super::citations::Citations;
use crate::render::always_on::{self, AlwaysOn};

const NAMED_FILES: usize = 3;

#[derive(Serialize)]
pub struct Bar<'a> {
    total: AlwaysOn<'a>,
    /// In percent of the longest bar.
    width: f64,
    /// Each with its tokens, and the first finding that cites it.
    largest: Vec<(&'a str, u64, Option<&'a str>)>,
    /// How many more files there are, and their tokens.
    others: (usize, u64),
}

pub fn all<'a>(findings: &'a Findings, citations: &Citations<'a>) -> Vec<Bar<'a>> {
    let agents = always_on::in_use(findings);
    let longest = agents.first().map_or(1, |agent| agent.tokens) as f64;
    let first_finding = |path: &str| Some(citations.get(path)?.first()?.id.as_str());
    let bar = |total: AlwaysOn<'a>| {
        let mut files = total.files.clone();
        files.sort_by_key(|(_, tokens)| Reverse(*tokens));
        let others = files.split_off(files.len().min(NAMED_FILES));
        Bar {
            width: rounded(100.0 * total.tokens as f64 / longest),
            largest: files.into_iter().map(|(path, tokens)| (path, tokens, first_finding(path))).collect(),
            others: (others.len(), others.iter().map(|(_, tokens)| tokens).sum()),
            total,
        }
    };
    agents.into_iter().map(bar).collect()
}
