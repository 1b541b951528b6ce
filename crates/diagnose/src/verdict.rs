//! The overall level and the executive summary, worded from the findings themselves.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use apex_model::baseline::Comparison;
use apex_model::view::View;
use apex_model::words::{self, count};
use apex_model::{Confidence, EffortSize, Finding, Findings, Level, Metadata, OverallScore, Severity, State, regex};
use indexmap::IndexSet;

const MOST_WORDS: usize = 60;
const MOST_TITLE_WORDS: usize = 22;
const NAMED_PATHS: usize = 3;

/// What a low, a medium and a high finding weigh. A critical one decides alone.
const WEIGHTS: [usize; 3] = [1, 3, 8];
/// Two high findings weigh this much, and so do one and three medium ones, or six medium ones.
const BURDEN: usize = 16;
/// An eighth of the context that most models have.
const HEAVY_TOKENS: u64 = 25_000;

/// `always_on` is the most tokens with which any agent in use starts a session.
pub fn overall(findings: &[Finding], always_on: u64, metadata: &Metadata) -> OverallScore {
    let ranked = by_impact(findings);
    let critical: Vec<&Finding> =
        ranked.iter().copied().filter(|finding| finding.impact.level == Severity::Critical).collect();
    let proven: Vec<&Finding> =
        critical.iter().copied().filter(|finding| finding.confidence == Confidence::High).collect();
    let are = |findings: &[&Finding]| {
        format!(
            "{} {}",
            words::list(findings.iter().map(|finding| &finding.id), 4),
            if findings.len() == 1 { "is" } else { "are" }
        )
    };
    let sure = findings.iter().filter(|finding| finding.confidence != Confidence::Low);
    let weight: usize = sure.filter_map(|finding| WEIGHTS.get(finding.impact.level as usize)).sum();
    let (level, why) = match (&proven[..], &critical[..]) {
        ([_, ..], _) => (Level::Blocked, format!("{} critical and proven", are(&proven))),
        (_, [_, ..]) => (Level::Constrained, format!("{} critical, though not proven", are(&critical))),
        _ if always_on >= HEAVY_TOKENS => (
            Level::Constrained,
            format!(
                "An agent starts every session with about {} tokens of instructions",
                words::thousands(always_on / 100 * 100)
            ),
        ),
        _ if weight >= BURDEN => {
            (Level::Constrained, format!("The {} add up to a real burden", count(findings.len(), "finding")))
        }
        // The format has no level for "unknown", and this one promises nothing.
        _ if metadata.data_sources_used.is_empty() => {
            (Level::Constrained, "Nothing could be read, so this is no verdict".to_owned())
        }
        _ if findings.is_empty() => (Level::Productive, "The sources that were read gave no findings".to_owned()),
        _ => (Level::Productive, "Nothing is critical, and what was found weighs little".to_owned()),
    };
    let worst =
        ranked.first().map_or(String::new(), |worst| format!(" The most serious is {}: {}.", worst.id, named(worst)));
    OverallScore { level, reasoning: format!("{why}.{worst}{}", unread(metadata)) }
}

/// What the verdict does not rest on, as sentences.
fn unread(metadata: &Metadata) -> String {
    let sentence = |lead: &str, is_partly: bool| {
        let was_read = |analyzer: &str| metadata.data_sources_used.iter().any(|used| used.analyzer == analyzer);
        let gaps = metadata.data_sources_unavailable.iter().filter(|gap| was_read(&gap.analyzer) == is_partly);
        let labels: IndexSet<String> = gaps.map(|gap| gap.label()).collect();
        if labels.is_empty() { String::new() } else { format!(" {lead}: {}.", words::list(labels, usize::MAX)) }
    };
    sentence("Not read", false) + &sentence("Read in part", true) + &unread_files(&metadata.view)
}

/// The findings of the baseline that the verdict leaves out, as a sentence.
pub fn unchecked(comparison: Option<&Comparison>) -> String {
    match comparison.map_or(0, |comparison| comparison.unchecked.len()) {
        0 => String::new(),
        number => format!(" It leaves out {} of the baseline, not checked.", count(number, "finding")),
    }
}

fn unread_files(view: &View) -> String {
    let inputs = view.unread_inputs();
    let others: BTreeSet<&str> =
        view.unread.iter().map(|unread| unread.path.as_str()).filter(|path| !inputs.contains(path)).collect();
    // A name must not read as the id of a finding.
    let names = inputs.iter().chain(&others).take(NAMED_PATHS).map(|path| phrase(&words::code(path)));
    let rest = (inputs.len() + others.len()).checked_sub(NAMED_PATHS).filter(|rest| *rest > 0);
    let listed = words::list(names.chain(rest.map(|rest| format!("{rest} more"))), usize::MAX);
    let files = if listed.is_empty() { listed } else { format!(" Skipped or excluded: {listed}.") };
    match words::list(&view.rules_withheld, usize::MAX) {
        rules if rules.is_empty() => files,
        rules => format!("{files} Held back for lack of them: {rules}."),
    }
}

/// It names the first findings in the order that every format shows.
pub fn executive_summary(all: &Findings) -> String {
    let (metadata, level, findings) = (&all.metadata, all.overall_score.level, all.in_order());
    let name = phrase(&metadata.scan.repository);
    let name = if all.is_verdict_partial() && !metadata.data_sources_used.is_empty() {
        format!("what could be read of {name}")
    } else {
        name
    };
    let Some(first) = findings.first() else {
        let mut read: Vec<String> =
            metadata.data_sources_used.iter().map(|used| apex_model::scan::label(&used.analyzer)).collect();
        read.dedup();
        return match read.is_empty() {
            false if level == Level::Constrained => {
                format!("No rule found a problem in {name}. Its guides fill much of every session, though.")
            }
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
    let lead = if first.baseline_state == Some(State::New) { "Start with what is new" } else { "What matters most" };
    let opening = format!("{state}, with {found}. {lead}: {}.", named(first));
    let next = findings.get(1).map(|next| format!("{opening} After that: {}.", named(next)));
    next.filter(|longer| longer.split_whitespace().count() <= MOST_WORDS).unwrap_or(opening)
}

fn by_impact(findings: &[Finding]) -> Vec<&Finding> {
    let mut ranked: Vec<&Finding> = findings.iter().collect();
    ranked.sort_by_key(|finding| (finding.confidence == Confidence::Low, Reverse(finding.impact.score)));
    ranked
}

/// Its title, which must not read as proven if it is a model's.
fn named(finding: &Finding) -> String {
    phrase(&finding.title) + if finding.is_model_judgement { " (a model's judgement)" } else { "" }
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
