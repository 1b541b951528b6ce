//! The summary that a scan prints. It fits a screen of 24 lines.

use anstyle::{AnsiColor, Style};
use apex_model::claim::ClaimCounts;
use apex_model::sessions::Totals;
use apex_model::words::{self, count, slug};
use apex_model::{Finding, Findings, Level, Reason, Severity, State};

use super::one_line;

const SHOWN_FINDINGS: usize = 5;
const SHOWN_GAPS: usize = 3;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

pub fn severity_style(level: Severity) -> Style {
    match level {
        Severity::Critical | Severity::High => AnsiColor::Red.on_default().bold(),
        Severity::Medium => AnsiColor::Yellow.on_default(),
        Severity::Low => DIM,
    }
}

/// Where the results are, as the user would type it.
pub struct OutputPaths {
    pub page: String,
    /// The flag by which later commands find them, with a space before it; empty when none is needed.
    pub flag: String,
}

pub fn summary(findings: &Findings, at: &OutputPaths, width: usize) -> String {
    let fit = |text: &str, used: usize| words::clip(&one_line(text), width.saturating_sub(used + 1).max(20));
    let mut lines = vec![headline(findings)];
    lines.extend(findings.baseline.iter().map(|comparison| format!("Against the baseline: {}", comparison.tally())));
    let claims = findings.summary.claims.filter(|claims| *claims != ClaimCounts::default());
    lines.extend(claims.map(|claims| format!("Claims in the guides: {claims}")));
    let sessions = findings.sessions.iter().map(|overview| sessions_read(&overview.totals));
    lines.extend(sessions.map(|read| format!("Agent logs: read {read}; see {BOLD}apex sessions{BOLD:#}")));
    lines.push(String::new());
    let top = findings.start_here(SHOWN_FINDINGS);
    for finding in &top {
        let (style, level) = (severity_style(finding.impact.level), slug(finding.impact.level));
        let mark = if finding.baseline_state == Some(State::New) { "New: " } else { "" };
        lines.push(format!(
            "{} {style}{level:8}{style:#} {BOLD}{}{BOLD:#}",
            one_line(&finding.id),
            fit(&format!("{mark}{}", finding.title), 15)
        ));
        let judged = finding.judgement_label().map_or(String::new(), |label| format!("{label} · "));
        lines.push(format!("{:15}{DIM}{}{DIM:#}", "", fit(&format!("{judged}{}", finding.location()), 15)));
        lines.push(format!("{:15}→ {}", "", fit(&finding.action.action.title, 17)));
    }
    if top.is_empty() && findings.level().is_some() {
        lines.push(
            if findings.findings.is_empty() {
                "Nothing to fix in what was read."
            } else {
                "Every finding is of low confidence."
            }
            .to_owned(),
        );
    }
    lines.push(String::new());
    lines.extend(gaps(findings).iter().map(|gap| format!("{DIM}{}{DIM:#}", fit(gap, 0))));
    lines.extend(findings.left_out_note().map(|note| format!("{DIM}{}{DIM:#}", fit(&note, 0))));
    lines.push(format!("Report: {}", one_line(&at.page)));
    lines.extend(top.first().map(|first| next_steps(findings, first, &one_line(&at.flag))));
    lines.join("\n") + "\n"
}

/// "288 sessions, 18,838 tool calls (4% failed)"
pub fn sessions_read(totals: &Totals) -> String {
    let (sessions, calls) = (count(totals.sessions as usize, "session"), totals.tool_calls as usize);
    match calls {
        0 => sessions,
        _ => format!(
            "{sessions}, {} ({} failed)",
            count(calls, "tool call"),
            words::percent(totals.failed_calls as usize, calls)
        ),
    }
}

fn headline(findings: &Findings) -> String {
    let (summary, level) = (&findings.summary, findings.overall_score.level);
    if findings.level().is_none() {
        return format!(
            "{BOLD}{}{BOLD:#}: none of the chosen sources could be read",
            one_line(&findings.metadata.scan.repository)
        );
    }
    let colour = match level {
        Level::Blocked => AnsiColor::Red,
        Level::Constrained => AnsiColor::Yellow,
        Level::Productive => AnsiColor::Green,
    };
    let by = &summary.by_severity;
    let parts = [
        (by.critical, "critical"),
        (by.high, "high"),
        (by.medium, "medium"),
        (by.low, "low"),
        (summary.accepted_findings, "accepted"),
    ];
    let parts: Vec<String> =
        parts.iter().filter(|(number, _)| *number > 0).map(|(number, label)| format!("{number} {label}")).collect();
    let breakdown = if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) };
    let (name, style) = (one_line(&findings.metadata.scan.repository), colour.on_default().bold());
    format!(
        "{BOLD}{name}{BOLD:#} is {style}{}{style:#}: {}{breakdown}",
        findings.verdict(),
        count(summary.total_findings, "finding")
    )
}

/// One line for each reason that sources were not read, and one for skipped files.
fn gaps(findings: &Findings) -> Vec<String> {
    let mut groups: Vec<(&str, &str, Vec<String>)> = Vec::new();
    let mut all: Vec<_> = findings.metadata.data_sources_unavailable.iter().collect();
    all.sort_by_key(|gap| gap.reason == Reason::NotRun);
    for gap in all {
        let state = findings.state_of(gap);
        match groups.iter_mut().find(|(own, detail, _)| *own == state && *detail == gap.detail) {
            Some((.., sources)) => sources.push(gap.label()),
            None => groups.push((state, &gap.detail, vec![gap.label()])),
        }
    }
    let rest: Vec<String> = if groups.len() > SHOWN_GAPS {
        groups.drain(SHOWN_GAPS - 1..).flat_map(|group| group.2).collect()
    } else {
        Vec::new()
    };
    let mut lines: Vec<String> = groups
        .iter()
        .map(|(state, detail, sources)| format!("{state}: {} ({detail})", words::list(sources, 6)))
        .collect();
    if !rest.is_empty() {
        lines.push(format!("Also incomplete: {} (the report says why)", words::list(rest, 6)));
    }
    let skipped = findings.metadata.files_skipped.iter().map(|files| match files.reason {
        // The grammars do not know every valid file, so this blames none.
        Reason::SyntaxError => format!("{} not parsed", files.count),
        reason => format!("{} {}", files.count, slug(reason).replace('_', " ")),
    });
    let mut notes = Vec::from_iter(skipped);
    let inputs = findings.metadata.view.unread_inputs();
    if !inputs.is_empty() {
        notes.push(format!("rules could not draw on {}", words::code_list(inputs, SHOWN_GAPS)));
    }
    if !notes.is_empty() {
        lines.push(format!("Files skipped: {}", notes.join(", ")));
    }
    lines
}

fn next_steps(findings: &Findings, first: &Finding, flag: &str) -> String {
    let can_fix = findings.findings.iter().any(|finding| !finding.edits.is_empty());
    let fix = if can_fix { format!(", or {BOLD}apex fix{flag}{BOLD:#} for the certain edits") } else { String::new() };
    format!("Next: {BOLD}apex show {}{flag}{BOLD:#}{fix}", one_line(&first.id))
}
