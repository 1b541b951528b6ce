//! Adds up the team's sessions: totals, weeks, the costliest causes and the most read files.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use apex_model::cost::Prices;
use apex_model::sessions::{CostlyCause, FileReads, MostRead, Overview, Totals, Usage, Week};
use apex_model::time::{self, DAY};
use apex_model::{Finding, StoredReport};

use crate::changes;

const MOST_READ: usize = 10;
const WEEK: i64 = 7 * DAY;
/// 1970 began on a Thursday.
const FIRST_MONDAY: i64 = 4 * DAY;

/// Each session is in only one of the reports.
pub fn of(reports: &[&StoredReport], findings: &[Finding], prices: &Prices) -> Option<Overview> {
    let analyses = || reports.iter().map(|stored| &stored.report.analysis);
    let records = || analyses().flat_map(|analysis| &analysis.sessions);
    let sessions = Some(records().count() as u64).filter(|sessions| *sessions > 0)?;
    let used: Vec<&Usage> = records().filter_map(|session| session.usage.as_ref()).collect();
    Some(Overview {
        totals: Totals { sessions, sessions_without_usage: sessions - used.len() as u64, ..totals(&used, prices) },
        weeks: weeks(&used, prices),
        causes: causes(findings),
        most_read: most_read(&used),
        changes: changes::compare(analyses().flat_map(|analysis| &analysis.interventions), &used),
    })
}

fn totals(sessions: &[&Usage], prices: &Prices) -> Totals {
    let sum = |part: fn(&Usage) -> u64| sessions.iter().map(|usage| part(usage)).fold(0, u64::saturating_add);
    let mut totals = Totals {
        sessions: sessions.len() as u64,
        tool_calls: sum(|usage| usage.tool_calls),
        failed_calls: sum(|usage| usage.failed_calls),
        stopped_calls: sum(|usage| usage.stopped_calls),
        minutes: sum(|usage| usage.seconds) / 60,
        ..Totals::default()
    };
    for (model, tokens) in sessions.iter().flat_map(|usage| &usage.tokens) {
        totals.tokens.add(*tokens);
        totals.models.entry(model.clone()).or_default().add(*tokens);
    }
    totals.dollars = prices.dollars(totals.models.iter().map(|(model, tokens)| (model.as_str(), *tokens)));
    if !prices.is_empty() {
        totals.unpriced_models = totals.models.keys().filter(|model| prices.of(model).is_none()).cloned().collect();
    }
    totals
}

fn weeks(sessions: &[&Usage], prices: &Prices) -> Vec<Week> {
    let mut by_monday: BTreeMap<i64, Vec<&Usage>> = BTreeMap::new();
    for &usage in sessions {
        let started = usage.started.as_second();
        by_monday.entry(started - (started - FIRST_MONDAY).rem_euclid(WEEK)).or_default().push(usage);
    }
    let week = |(monday, sessions): (i64, Vec<&Usage>)| {
        let totals = totals(&sessions, prices);
        let failed = totals.failed_calls as f64 / totals.tool_calls.max(1) as f64;
        Week {
            week: time::date(monday),
            failed_per_100_calls: (failed * 1000.0).round() / 10.0,
            tokens_per_session: totals.tokens.uncached() / totals.sessions,
            totals,
        }
    };
    by_monday.into_iter().map(week).collect()
}

fn causes(findings: &[Finding]) -> Vec<CostlyCause> {
    let cause = |finding: &Finding| {
        Some(CostlyCause {
            cost: finding.cost.clone()?,
            fingerprint: finding.fingerprint.clone(),
            rule: finding.rule.clone(),
            title: finding.title.clone(),
            action: finding.action.action.title.clone(),
        })
    };
    let mut causes: Vec<CostlyCause> = findings.iter().filter_map(cause).collect();
    causes.sort_by_key(|cause| Reverse((cause.cost.minutes, cause.cost.tool_calls)));
    causes
}

fn most_read(sessions: &[&Usage]) -> Vec<MostRead> {
    let mut files: BTreeMap<&str, MostRead> = BTreeMap::new();
    for FileReads { path, reads, bytes } in sessions.iter().flat_map(|usage| &usage.reads) {
        let unread = || MostRead { sessions: 0, file: FileReads { path: path.clone(), reads: 0, bytes: 0 } };
        let sum = files.entry(path).or_insert_with(unread);
        sum.sessions += 1;
        sum.file.reads = sum.file.reads.saturating_add(*reads);
        sum.file.bytes = sum.file.bytes.saturating_add(*bytes);
    }
    let mut files: Vec<MostRead> = files.into_values().collect();
    files.sort_by_key(|read| Reverse((read.file.bytes, read.file.reads)));
    files.truncate(MOST_READ);
    files
}
