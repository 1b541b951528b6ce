//! Impact against effort. Findings with equal scores share one bubble.

use std::collections::BTreeMap;

use apex_model::{Finding, Severity};
use serde::Serialize;

#[derive(Serialize)]
pub struct Bubble<'a> {
    impact: u8,
    effort: u8,
    level: Severity,
    count: usize,
    first: &'a Finding,
    /// In percent of the plot.
    x: u8,
    y: u8,
}

pub fn bubbles(findings: &[Finding]) -> Vec<Bubble<'_>> {
    let mut by_scores: BTreeMap<(u8, u8), Bubble> = BTreeMap::new();
    for first in findings {
        let (impact, effort) = (first.impact.score.get(), first.effort.score.get());
        let (x, y) = (effort * 10 - 5, 105 - impact * 10);
        by_scores
            .entry((y, x))
            .or_insert(Bubble { impact, effort, level: first.impact.level, count: 0, first, x, y })
            .count += 1;
    }
    by_scores.into_values().collect()
}
