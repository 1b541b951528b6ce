//! What `apex history` prints.

use apex_model::trend::{Headline, Point, Step};
use apex_model::words::{count, list, slug};

use super::style::{BOLD, DIM};
use super::{diff, one_line};

/// `--json` has them all.
const MOST_SCANS: usize = 30;
const MOST_HEADLINES: usize = 5;

pub fn text(points: &[Point]) -> String {
    let Some(newest) = points.last() else {
        return "There are no scans yet; `apex scan` leaves a record of each.\n".to_owned();
    };
    let left_out = points.len().saturating_sub(MOST_SCANS);
    let mut lines = vec![format!(
        "{BOLD}{:17}  {:10}  {:11}  {:>8}  {:>4}  {:>5}{BOLD:#}",
        "Scanned (UTC)", "Commit", "Verdict", "Findings", "New", "Fixed"
    )];
    lines.extend((left_out > 0).then(|| format!("{DIM}… after {}{DIM:#}", count(left_out, "earlier scan"))));
    lines.extend(points[left_out..].iter().flat_map(rows));
    let alike: Vec<Point> = points.iter().filter(|point| point.folder == newest.folder).cloned().collect();
    lines.extend(summary(&alike).map(|summary| format!("\n{summary}")));
    lines.join("\n") + "\n"
}

/// "From 9 findings to 4 since 2025-01-31: 7 fixed and 2 new."
pub fn summary(points: &[Point]) -> Option<String> {
    let points: Vec<&Point> = points.iter().filter(|point| point.level.is_some()).collect();
    let [first, .., last] = points[..] else { return None };
    let steps: Vec<&Step> = points[1..].iter().filter_map(|point| point.since_previous.as_ref()).collect();
    Some(format!(
        "From {} to {} since {}: {}.",
        count(first.total_findings, "finding"),
        last.total_findings,
        first.generated_at.strftime("%F"),
        tally(&steps)
    ))
}

/// "7 fixed and 2 new, with 1 accepted". What is not checked counts as of the last step.
pub fn tally(steps: &[&Step]) -> String {
    let sum = |number: fn(&Step) -> usize| steps.iter().map(|step| number(step)).sum::<usize>();
    let others =
        [(sum(|step| step.accepted), "accepted"), (steps.last().map_or(0, |step| step.unchecked), "not checked")];
    let others = others.iter().filter(|(number, _)| *number > 0).map(|(number, what)| format!("{number} {what}"));
    let others = list(others, usize::MAX);
    let with = if others.is_empty() { "" } else { ", with " };
    format!("{} fixed and {} new{with}{others}", sum(|step| step.fixed.len()), sum(|step| step.new.len()))
}

fn rows(point: &Point) -> Vec<String> {
    let step = point.since_previous.as_ref();
    let number =
        |headlines: Option<&Vec<Headline>>| headlines.map_or("-".to_owned(), |headlines| headlines.len().to_string());
    let mut notes: Vec<String> =
        (!point.folder.is_empty()).then(|| format!("only {}", point.folder)).into_iter().collect();
    notes.extend(step.filter(|step| step.unchecked > 0).map(|step| format!("{} not checked", step.unchecked)));
    notes.extend(
        step.and_then(|step| diff::causes(step.inputs_changed.as_deref()?)).map(|causes| format!("changed: {causes}")),
    );
    let mut rows = vec![format!(
        "{:17}  {:10.10}  {:11}  {:>8}  {:>4}  {:>5}  {DIM}{}{DIM:#}",
        point.generated_at.strftime("%F %R").to_string(),
        one_line(point.commit.as_deref().unwrap_or("-")),
        point.level.map_or("unavailable".to_owned(), slug),
        point.total_findings,
        number(step.map(|step| &step.new)),
        number(step.map(|step| &step.fixed)),
        one_line(&notes.join("; "))
    )];
    for (mark, headlines) in step.iter().flat_map(|step| [("new:  ", &step.new), ("fixed:", &step.fixed)]) {
        rows.extend(
            headlines.iter().take(MOST_HEADLINES).map(|headline| format!("  {mark} {}", one_line(&headline.title))),
        );
        rows.extend(
            (headlines.len() > MOST_HEADLINES).then(|| format!("  {mark} {} more", headlines.len() - MOST_HEADLINES)),
        );
    }
    rows
}
