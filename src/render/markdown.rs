//! The findings as Markdown, for a job summary, an issue or a comment.

use apex_model::baseline::Comparison;
use apex_model::words::{clip, count, slug};
use apex_model::{Evidence, Finding, Findings, State};

use super::detail::short_location;
use super::markup::{block, code, prose};

/// An issue's body holds 65,536 characters. What is left is for the notes after the findings.
const ROOM_FOR_FINDINGS: usize = 45_000;
const MOST_EVIDENCE: usize = 8;
const MOST_LISTED: usize = 15;
const LONGEST_LINE: usize = 200;
const LONGEST_EXAMPLE: usize = 1500;

pub fn summary(findings: &Findings) -> String {
    let (scan, by) = (&findings.metadata.scan, &findings.summary.by_severity);
    let mut parts = vec![
        format!("## apex: {} is {}", prose(&scan.subject()), findings.verdict()),
        prose(&findings.executive_summary),
        format!(
            "| Critical | High | Medium | Low | Accepted |\n|--:|--:|--:|--:|--:|\n| {} | {} | {} | {} | {} |",
            by.critical, by.high, by.medium, by.low, findings.summary.accepted_findings
        ),
    ];
    parts.extend(findings.baseline.iter().flat_map(comparison));
    parts.extend(super::history::summary(&findings.trend).map(|summary| format!("**Trend:** {summary}")));
    let ranked = findings.in_order();
    let mut used = 0;
    let fitting = ranked.iter().map(|finding| section(finding, findings)).take_while(|section| {
        used += section.len();
        used <= ROOM_FOR_FINDINGS
    });
    let sections: Vec<String> = fitting.collect();
    let left_out = ranked.len() - sections.len();
    parts.extend(sections);
    parts.extend((left_out > 0).then(|| format!("`report.html` has {}.", count(left_out, "more finding"))));
    parts.extend(findings.left_out_note().map(|note| prose(&format!("{note}."))));
    parts.push("### What was read".to_owned());
    parts.push(sources(findings));
    parts.join("\n\n") + "\n"
}

fn comparison(comparison: &Comparison) -> Vec<String> {
    let mut parts = vec![format!("**Against the baseline:** {}.", comparison.tally())];
    parts.extend(super::diff::explanation(comparison).map(|sentence| prose(&sentence)));
    let gone = [
        ("Fixed", &comparison.fixed),
        ("Accepted", &comparison.accepted),
        ("Not checked", &comparison.unchecked),
        ("Moved to the code map", &comparison.marked),
    ];
    let lines = gone
        .iter()
        .flat_map(|(label, entries)| entries.iter().map(move |entry| format!("{label}: {}", entry.labelled_title())));
    parts.extend(Some(list(lines.collect())).filter(|list| !list.is_empty()));
    parts
}

pub(super) fn section(finding: &Finding, findings: &Findings) -> String {
    let action = &finding.action.action;
    let state = finding.baseline_state.filter(|state| *state != State::Unchanged);
    let mut parts = vec![
        format!("### {}", prose(&format!("{} {}", finding.id, finding.title))),
        format!(
            "{}**{}** · {} · {} confidence{}",
            state.map_or(String::new(), |state| format!("**{}** · ", slug(state))),
            slug(finding.impact.level),
            code(&finding.rule),
            slug(finding.confidence),
            finding.judgement_label().map_or(String::new(), |label| format!(" · {label}"))
        ),
        prose(&finding.description),
        format!("**Action:** {}", prose(&format!("{}. {}", action.title, action.description))),
    ];
    parts.extend(action.example_fix.iter().map(|example| block(&clip(example, LONGEST_EXAMPLE), "")));
    parts.push("<details><summary>Evidence</summary>".to_owned());
    for evidence in finding.evidence.iter().take(MOST_EVIDENCE) {
        parts.push(format!("- {}: {}", place(evidence, findings), prose(&evidence.detail)));
        parts.extend(evidence.snippet.iter().map(|snippet| block(snippet, "  ")));
    }
    let left_out = finding.evidence.len().saturating_sub(MOST_EVIDENCE);
    parts.extend((left_out > 0).then(|| format!("- and {left_out} more")));
    parts.push("</details>".to_owned());
    parts.join("\n\n")
}

/// Only a run is linked. A link to a pull request would announce this text in that pull request's timeline.
fn place(evidence: &Evidence, findings: &Findings) -> String {
    let remote = findings.metadata.scan.remote.as_deref().unwrap_or("\0");
    let run = apex_model::regex!(r"^https://[\w.-]+/[\w.-]+/[\w.-]+/actions/runs/([0-9]+)(/job/[0-9]+)?$")
        .captures(&evidence.location);
    match run.filter(|_| evidence.location.starts_with(&format!("{remote}/"))) {
        Some(run) => format!("[run {}]({})", &run[1], evidence.location),
        None => code(short_location(evidence)),
    }
}

fn sources(findings: &Findings) -> String {
    let mut lines = Vec::new();
    for used in &findings.metadata.data_sources_used {
        let whose = used.contributor.as_ref().map_or(String::new(), |name| format!(" of {name}"));
        lines.push(format!("Read: {}{whose}", apex_model::scan::label(&used.analyzer)));
    }
    lines.dedup();
    let read = list(lines);
    let spans = findings
        .metadata
        .data_sources_used
        .iter()
        .flat_map(|used| &used.covered)
        .map(|span| format!("Covered: {span}"));
    let gaps = (findings.metadata.data_sources_unavailable.iter())
        .map(|gap| format!("{}: {} ({})", findings.state_of(gap), gap.label(), gap.detail));
    [read, list(spans.collect()), list(gaps.collect())]
        .into_iter()
        .filter(|list| !list.is_empty())
        .collect::<Vec<_>>()
        .join("\n")
}

fn list(lines: Vec<String>) -> String {
    let shown = lines.iter().take(MOST_LISTED).map(|line| format!("- {}", prose(&clip(line, LONGEST_LINE))));
    let rest = (lines.len() > MOST_LISTED).then(|| format!("- and {} more", lines.len() - MOST_LISTED));
    shown.chain(rest).collect::<Vec<_>>().join("\n")
}
