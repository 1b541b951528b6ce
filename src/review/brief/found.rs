//! What is known already, and so need not be found again.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use apex_model::scan::REVIEW;
use apex_model::words::{clip, list};
use apex_model::{Finding, Findings, Problem, StoredReport};

use super::lists::{List, name};

const NAMED_KEYS: usize = 6;
const LONGEST_TITLE: usize = 160;

pub fn by_apex(findings: &Findings) -> List {
    let mut own: Vec<&Finding> = findings.findings.iter().filter(|finding| !finding.is_model_judgement).collect();
    own.sort_by_key(|finding| Reverse(finding.impact.score));
    let entry = |finding: &&Finding| {
        let proven = finding.problems.iter().filter(|problem| !problem.is_model_judgement());
        let keys: BTreeSet<String> = proven.map(|problem| name(&problem.key)).collect();
        format!("{} ({}; {})", clip(&finding.title, LONGEST_TITLE), name(finding.location()), list(keys, NAMED_KEYS))
    };
    let accepted = findings.accepted.iter().filter(|accepted| !accepted.rule.starts_with(&format!("{REVIEW}/")));
    let accepted =
        accepted.map(|accepted| format!("Accepted by the team: {} ({})", accepted.title, name(&accepted.key)));
    let lead = "Each with its place and keys; `apex scan` has them all. Do not report these again. Do report a dead name or \
                a wrong command that is not among them.";
    List::new("What apex has found", 4, [lead, "Nothing."], own.iter().map(entry).chain(accepted).collect())
}

pub fn by_reviews(findings: &Findings, reports: &[StoredReport]) -> List {
    let of_review = reports.iter().filter(|stored| stored.report.metadata.owner() == REVIEW);
    let entry = |problem: &Problem| {
        let is_accepted = findings.accepted.iter().any(|accepted| accepted.key == problem.key);
        let place = problem.evidence.first().map_or("", |quote| &quote.location);
        let state = if is_accepted { "Accepted by the team: " } else { "" };
        format!("{state}{} at {}: {}", name(&problem.key), name(place), name(&problem.title))
    };
    let entries = of_review.flat_map(|stored| &stored.report.analysis.problems).map(entry).collect();
    let lead = "These stay without being sent again. Withdraw any that is false or has been dealt with.";
    List::new("What earlier reviews found", 3, [lead, "Nothing."], entries)
}
