//! One finding in full, for `apex show`.

use apex_model::words::slug;
use apex_model::{Evidence, EvidenceType, Finding};

use super::style::{BOLD, DIM, severity_style};
use super::{inert, logs, one_line};

const SHORT_COMMIT: usize = 10;

pub fn finding(finding: &Finding, width: usize) -> String {
    let wrap = |text: &str, indent: &str| inert(&fill(text, indent, width));
    let (impact, effort, action) = (&finding.impact, &finding.effort, &finding.action.action);
    let style = severity_style(impact.level);
    let mut lines = vec![
        format!("{BOLD}{} {}{BOLD:#}", one_line(&finding.id), one_line(&finding.title)),
        format!(
            "{style}{}{style:#} · {} · {} · {} confidence{}",
            slug(impact.level),
            one_line(&finding.rule),
            finding.subcategory.label(),
            slug(finding.confidence),
            finding.judgement_label().map_or(String::new(), |label| format!(" · {label}"))
        ),
        String::new(),
        wrap(&finding.description, ""),
        format!("\n{BOLD}Evidence{BOLD:#}"),
    ];
    for evidence in &finding.evidence {
        lines.push(format!("  {}", one_line(short_location(evidence))));
        lines.extend(
            evidence
                .snippet
                .iter()
                .flat_map(|snippet| snippet.lines())
                .map(|line| format!("    {DIM}│ {}{DIM:#}", one_line(line))),
        );
        lines.push(wrap(&evidence.detail, "    "));
    }
    lines.extend(logs::how_to_open(finding).iter().map(|way| format!("  {DIM}{}{DIM:#}", one_line(way))));
    lines.push(format!("\n{BOLD}Action: {}{BOLD:#}", one_line(&action.title)));
    lines.push(wrap(&action.description, "  "));
    lines.extend(action.example_fix.iter().map(|example| format!("\n{}", inert(&textwrap::indent(example, "    ")))));
    lines.push(String::new());
    lines.push(wrap(&format!("Impact {}/10: {}", impact.score.get(), impact.reasoning), ""));
    lines.push(wrap(&format!("Effort {}/10: {}", effort.score.get(), effort.reasoning), ""));
    if !finding.edits.is_empty() {
        lines.push(format!("\n`apex fix {}` shows the edits that are certain.", one_line(&finding.id)));
    }
    let accept = format!("`apex accept {} --reason TEXT` adds its keys to apex.toml, to live with it:", finding.id);
    lines.push(format!("\n{DIM}{}{DIM:#}", one_line(&accept)));
    let keys = finding.keys.iter().map(|key| one_line(&serde_json::Value::from(key.as_str()).to_string()));
    lines.extend(keys.map(|key| format!("{DIM}  key = {key}{DIM:#}")));
    lines.join("\n") + "\n"
}

/// Wraps at spaces only, so that a path can still be copied.
pub fn fill(text: &str, indent: &str, width: usize) -> String {
    let options =
        textwrap::Options::new(width.min(100)).initial_indent(indent).subsequent_indent(indent).break_words(false);
    textwrap::fill(
        text,
        options
            .word_separator(textwrap::WordSeparator::AsciiSpace)
            .word_splitter(textwrap::WordSplitter::NoHyphenation),
    )
}

pub fn short_location(evidence: &Evidence) -> &str {
    let is_commit = evidence.kind == EvidenceType::GitLog;
    evidence.location.get(..SHORT_COMMIT).filter(|_| is_commit).unwrap_or(&evidence.location)
}

/// A finding's location, with a commit's id cut short.
pub fn short_place(location: &str) -> &str {
    if apex_model::regex!(r"^[0-9a-f]{40,64}$").is_match(location) { &location[..SHORT_COMMIT] } else { location }
}

/// Where to look first, as a list of findings gives it. A log's path would say nothing there.
pub fn place(finding: &Finding) -> &str {
    match finding.evidence.iter().find(|evidence| evidence.location == finding.location()) {
        Some(first) if first.kind == EvidenceType::AgentConversation => "agent logs",
        _ => short_place(finding.location()),
    }
}
