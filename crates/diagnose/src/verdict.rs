//! The overall level and the executive summary, worded from the findings themselves.

use std::cmp::Reverse;

use apex_model::words::{self, count};
use apex_model::{Confidence, EffortSize, Finding, Level, Metadata, OverallScore, Severity, regex};

const MOST_WORDS: usize = 60;
const MOST_TITLE_WORDS: usize = 22;

pub fn overall(findings: &[Finding]) -> OverallScore {
    let of = |level| findings.iter().filter(|finding| finding.impact.level == level).collect::<Vec<_>>();
    let (critical, high) = (of(Severity::Critical), of(Severity::High));
    let proven: Vec<&Finding> =
        critical.iter().copied().filter(|finding| finding.confidence == Confidence::High).collect();
    let ids = |findings: &[&Finding]| words::list(findings.iter().map(|finding| &finding.id), 4);
    let are = |findings: &[&Finding]| format!("{} {}", ids(findings), if findings.len() == 1 { "is" } else { "are" });
    let Some(worst) = by_impact(findings).first().copied() else {
        return OverallScore {
            level: Level::Productive,
            reasoning: "The sources that were read gave no findings.".to_owned(),
        };
    };
    let (level, why) = match (&proven[..], &critical[..], &high[..]) {
        ([_, ..], _, _) => (Level::Blocked, format!("{} critical and proven", are(&proven))),
        (_, [_, ..], _) => (Level::Constrained, format!("{} critical, though not proven", are(&critical))),
        (_, _, [_, _, ..]) => (Level::Constrained, format!("{} of high impact", are(&high))),
        (_, _, [_]) => (Level::Productive, format!("Nothing is critical, and only {} of high impact", are(&high))),
        _ => (Level::Productive, "Nothing is critical or of high impact".to_owned()),
    };
    OverallScore { level, reasoning: format!("{why}. The most serious is {}: {}.", worst.id, phrase(&worst.title)) }
}

pub fn executive_summary(metadata: &Metadata, level: Level, findings: &[Finding]) -> String {
    let name = phrase(&metadata.scan.repository);
    let ranked = by_impact(findings);
    let Some(worst) = ranked.first() else {
        let mut read: Vec<String> =
            metadata.data_sources_used.iter().map(|used| apex_model::scan::label(&used.analyzer)).collect();
        read.dedup();
        return match read.is_empty() {
            true => format!("None of the chosen sources of {name} could be read. Nothing is known about it yet."),
            false => format!(
                "Nothing was found that holds coding agents back in {name}. That covers its {}.",
                words::list(read, 6)
            ),
        };
    };
    let state = match level {
        Level::Blocked => format!("Something in {name} must be fixed before coding agents can be relied on"),
        Level::Constrained => format!("Coding agents are held back in {name}"),
        Level::Productive => format!("Coding agents can work well in {name}"),
    };
    let quick = findings.iter().filter(|finding| finding.action.effort_size == EffortSize::Pebble).count();
    let found = match (findings.len(), quick) {
        (total, 0) | (total @ 1, _) => count(total, "finding"),
        (total, quick) if total == quick => format!("{}, all quick to fix", count(total, "finding")),
        (total, quick) => format!("{}, {quick} of them quick to fix", count(total, "finding")),
    };
    let opening = format!("{state}, with {found}. What matters most: {}.", phrase(&worst.title));
    let next = ranked
        .iter()
        .find(|finding| finding.rule != worst.rule)
        .map(|next| format!("{opening} After that: {}.", phrase(&next.title)));
    next.filter(|longer| longer.split_whitespace().count() <= MOST_WORDS).unwrap_or(opening)
}

fn by_impact(findings: &[Finding]) -> Vec<&Finding> {
    let mut ranked: Vec<&Finding> = findings.iter().collect();
    ranked.sort_by_key(|finding| (finding.confidence == Confidence::Low, Reverse(finding.impact.score)));
    ranked
}

/// Repository text as part of one sentence: nothing in it may read as a full stop, a table, a code or an id.
fn phrase(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    let cut = if words.len() > MOST_TITLE_WORDS { "…" } else { "" };
    let text = words[..words.len().min(MOST_TITLE_WORDS)].join(" ").replace('|', "/").replace("...", "…");
    let text = regex!(r"[.!?]+([*_`)]*(?:\s|$))").replace_all(&text, "$1");
    let text = regex!(r"\b(KCG|CAS|SCX|RAF|TCG|F-\d{3,})\b")
        .replace_all(&text, |found: &regex::Captures| found[0].to_lowercase());
    format!("{text}{cut}{}", if text.matches('`').count() % 2 == 1 { "`" } else { "" })
}
