//! What became of a review's answer.

use apex_model::words::count;

use super::one_line;
use crate::review::Outcome;

/// `scan` is the command that shows the kept items as findings.
pub fn outcome(outcome: &Outcome, scan: &str) -> String {
    let mut lines = Vec::from_iter(outcome.withdrawn.iter().map(|key| format!("withdrawn {key}")));
    lines.extend(outcome.kept.iter().map(|kept| format!("kept      item {}, {}: {}", kept.item, kept.key, kept.title)));
    for refusal in &outcome.refused {
        let key = if refusal.key.is_empty() { String::new() } else { format!(", {}", refusal.key) };
        lines.push(format!("refused   item {}{key}", refusal.item));
        lines.extend(refusal.reasons.iter().map(|reason| format!("          - {reason}")));
    }
    let next = match (outcome.refused.len(), outcome.kept.len() + outcome.withdrawn.len()) {
        (0, 0) => String::new(),
        (0, _) => format!(" Run `{scan}` to bring the findings up to date."),
        _ => " Mend or drop each refused item, and submit again; what was kept stays.".to_owned(),
    };
    lines.push(format!("{} kept, {} refused.{next}", count(outcome.kept.len(), "item"), outcome.refused.len()));
    lines.iter().map(|line| one_line(line) + "\n").collect()
}
