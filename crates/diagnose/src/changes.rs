//! Compares the sessions before and after each change to a guide, hook, skill or task.

use std::collections::BTreeMap;
use std::ops::Range;

use apex_model::sessions::{Comparison, Intervention, Measure, Share, Usage, Verdict};
use apex_model::time::DAY;
use apex_model::words::code;
use statrs::distribution::{DiscreteCDF, Hypergeometric};

/// On each side. Over longer spans, people, models and tasks change more than any guide does.
const SPAN: i64 = 28 * DAY;
/// On each side. With fewer, only a change from never to always could show.
const FEWEST_SESSIONS: u64 = 8;
/// The chance of any false `rose` or `fell` in one list, if sessions are independent.
const SIGNIFICANCE: f64 = 0.05;
/// A rule counts as followed when this part of the sessions runs its command.
const FOLLOWED: f64 = 0.5;
/// A failure has stayed when this many sessions still meet it.
const STILL_FAILING: u64 = 3;

pub fn compare<'a>(changes: impl Iterator<Item = &'a Intervention>, sessions: &[&Usage]) -> Vec<Comparison> {
    let mut by_measure: BTreeMap<&Measure, BTreeMap<(i64, &str), &Intervention>> = BTreeMap::new();
    for change in changes {
        let of_measure = by_measure.entry(&change.about).or_default();
        of_measure.entry((change.time.as_second(), &change.commit)).or_insert(change);
    }
    let mut comparisons = Vec::new();
    for (measure, changes) in &by_measure {
        let times = || changes.keys().map(|(time, _)| *time);
        for (&(time, _), &change) in changes {
            // A neighbouring change about the same thing ends the span, so that neither gets the other's credit.
            let start = times().filter(|other| *other < time).fold(time - SPAN, i64::max);
            let end = times().filter(|other| *other > time).fold(time + SPAN, i64::min);
            let (before, after) = (share(measure, sessions, start..time), share(measure, sessions, time..end));
            comparisons.push(Comparison {
                change: change.clone(),
                measure: describe(measure),
                before,
                after,
                verdict: Verdict::TooFew,
                p_value: fisher(before, after),
                advice: None,
            });
        }
    }
    judge(&mut comparisons);
    comparisons.sort_by(|a, b| (b.change.time, &b.change.commit).cmp(&(a.change.time, &a.change.commit)));
    comparisons.chunk_by_mut(|a, b| a.change.commit == b.change.commit).for_each(advise);
    comparisons
}

/// A session reads its guides when it starts, so that is the time that counts.
fn share(measure: &Measure, sessions: &[&Usage], span: Range<i64>) -> Share {
    let did = |usage: &&Usage| match measure {
        Measure::Ran { command } => usage.edited_code.then(|| usage.ran.contains(command)),
        Measure::Failed { command, .. } => usage.ran.contains(command).then(|| usage.failed.contains(command)),
        Measure::Reported { check } => Some(usage.met.contains(&format!("reported:{check}"))),
        Measure::Met { key } => Some(usage.met.contains(key)),
        Measure::Read { path } => Some(usage.reads.iter().any(|file| file.path == *path)),
    };
    let mut share = Share::default();
    for did in sessions.iter().filter(|usage| span.contains(&usage.started.as_second())).filter_map(did) {
        share.sessions += 1;
        share.count += u64::from(did);
    }
    share
}

fn describe(measure: &Measure) -> String {
    match measure {
        Measure::Ran { command } => format!("ran {}, of the sessions that edited code", code(command)),
        Measure::Failed { command, .. } => format!("{} failed, of the sessions that ran it", code(command)),
        Measure::Reported { check } => format!("a person reported a {} failure", code(check)),
        Measure::Met { key } => format!("met the error {}", code(key)),
        Measure::Read { path } => format!("read {}", code(path)),
    }
}

/// Fisher's exact test, made two-sided by doubling the smaller tail. `None` with too few sessions.
fn fisher(before: Share, after: Share) -> Option<f64> {
    if before.sessions.min(after.sessions) < FEWEST_SESSIONS {
        return None;
    }
    let chance =
        Hypergeometric::new(before.sessions + after.sessions, before.count + after.count, after.sessions).ok()?;
    let at_least = after.count.checked_sub(1).map_or(1.0, |fewer| chance.sf(fewer));
    Some((2.0 * chance.cdf(after.count).min(at_least)).min(1.0))
}

/// Holm's correction: the smallest p-value is multiplied by the number of tests, the next by one less, and so on.
fn judge(comparisons: &mut [Comparison]) {
    let mut tested: Vec<(f64, &mut Comparison)> =
        comparisons.iter_mut().filter_map(|comparison| Some((comparison.p_value?, comparison))).collect();
    tested.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (tests, mut corrected) = (tested.len(), 0.0_f64);
    for (rank, (p_value, comparison)) in tested.into_iter().enumerate() {
        corrected = corrected.max(p_value * (tests - rank) as f64).min(1.0);
        // Two digits say all that it has to say.
        comparison.p_value = format!("{corrected:.1e}").parse().ok();
        comparison.verdict = match comparison.after.rate() > comparison.before.rate() {
            _ if corrected >= SIGNIFICANCE => Verdict::NoClearChange,
            true => Verdict::Rose,
            false => Verdict::Fell,
        };
    }
}

/// Where agents do as one commit asks and the failure stays, more words will not help.
fn advise(of_commit: &mut [Comparison]) {
    let followed = |comparison: &Comparison| match &comparison.change.about {
        Measure::Ran { command } if comparison.after.rate() >= FOLLOWED => Some(command.clone()),
        _ => None,
    };
    let followed: Vec<String> = of_commit.iter().filter_map(followed).collect();
    for comparison in of_commit {
        let has_stayed = matches!(comparison.verdict, Verdict::NoClearChange | Verdict::Rose)
            && comparison.after.count >= STILL_FAILING;
        if let Measure::Failed { command, is_static: true } = &comparison.change.about
            && has_stayed
            && followed.contains(command)
        {
            let command = code(command);
            comparison.advice =
                Some(format!("Most sessions run {command} as asked, and it fails no less often. Run it from a hook."));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn p_value(before: (u64, u64), after: (u64, u64)) -> Option<f64> {
        let share = |(count, sessions)| Share { count, sessions };
        fisher(share(before), share(after))
    }

    #[test]
    fn the_test_gives_the_textbook_value_either_way_round() {
        // 1 of 12 against 9 of 12 has a one-sided p of 0.001380.
        for found in [p_value((1, 12), (9, 12)), p_value((9, 12), (1, 12))] {
            assert!((found.unwrap() - 0.002_759).abs() < 1e-5, "{found:?}");
        }
        assert_eq!(p_value((0, 20), (0, 20)), Some(1.0));
        assert_eq!(p_value((0, 7), (20, 20)), None);
    }

    #[test]
    fn thousands_of_sessions_do_not_overflow_the_test() {
        assert!(p_value((1000, 3000), (1010, 3000)).unwrap() > 0.5);
        assert!(p_value((1000, 3000), (1300, 3000)).unwrap() < 1e-9);
    }
}
