//! The weekly rates of agents' sessions, with the commits that changed what agents are told.

use std::collections::{BTreeMap, BTreeSet};

use apex_model::sessions::{Intervention, Overview, Week};
use apex_model::time::{self, DAY};
use serde::Serialize;

use super::chart::{self, Column, Stack};

const WEEK: i64 = 7 * DAY;
/// The table has the earlier ones too.
const MOST_WEEKS: i64 = 52;

#[derive(Serialize)]
pub struct Charts<'a> {
    failed: Vec<Column>,
    /// Empty where the logs record no tokens.
    tokens: Vec<Column>,
    /// Oldest first.
    changes: Vec<Change<'a>>,
}

/// One commit.
#[derive(Serialize)]
struct Change<'a> {
    commit: &'a Intervention,
    paths: BTreeSet<&'a str>,
    /// In percent of the chart.
    x: f64,
}

/// A week without sessions is a gap, so that the axis stays one of time.
pub fn charts(overview: &Overview) -> Option<Charts<'_>> {
    let monday = |week: &Week| Some(time::parse_instant(&week.week).ok()?.as_second());
    let mut weeks: Vec<(i64, &Week)> = overview.weeks.iter().filter_map(|week| Some((monday(week)?, week))).collect();
    let end = weeks.last()?.0 + WEEK;
    weeks.retain(|(monday, _)| end - monday <= MOST_WEEKS * WEEK);
    let start = weeks.first()?.0;
    let slots = ((end - start) / WEEK) as usize;
    let columns = |measure: fn(&Week) -> Option<(f64, String)>| {
        let stack = |(monday, week): &(i64, &Week)| {
            let ((amount, value), slot) = (measure(week)?, ((monday - start) / WEEK) as usize);
            Some(Stack { slot, date: week.week.clone(), value, parts: vec![("amount", amount)] })
        };
        chart::columns(weeks.iter().filter_map(stack).collect(), slots)
    };
    let mut changes: BTreeMap<(i64, &str), Change> = BTreeMap::new();
    for commit in overview.changes.iter().map(|comparison| &comparison.change) {
        let time = commit.time.as_second();
        if (start..end).contains(&time) {
            let x = chart::rounded((time - start) as f64 / WEEK as f64 * chart::slot_width(slots));
            let change = changes.entry((time, &commit.commit)).or_insert(Change { commit, paths: BTreeSet::new(), x });
            change.paths.insert(&commit.path);
        }
    }
    Some(Charts { failed: columns(failed), tokens: columns(tokens), changes: changes.into_values().collect() })
}

fn failed(week: &Week) -> Option<(f64, String)> {
    (week.totals.tool_calls > 0).then(|| (week.failed_per_100_calls, format!("{:.1}%", week.failed_per_100_calls)))
}

fn tokens(week: &Week) -> Option<(f64, String)> {
    let short = match week.tokens_per_session {
        0 => return None,
        tokens @ ..1000 => tokens.to_string(),
        tokens @ ..1_000_000 => format!("{}k", tokens / 1000),
        tokens => format!("{:.1}M", tokens as f64 / 1e6),
    };
    Some((week.tokens_per_session as f64, short))
}
