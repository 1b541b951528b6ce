//! The summary that a scan prints. It fits a screen of 24 lines.

use anstyle::AnsiColor;
use apex_model::scan::SourceGap;
use apex_model::sessions::Totals;
use apex_model::trend::Step;
use apex_model::words::{self, count, slug, thousands};
use apex_model::{Finding, Findings, Level, Reason, SkippedFiles, Source, State};

use super::style::{BOLD, DIM, severity_style};
use super::{always_on, coverage, detail, history, one_line};

/// One line of the screen is for the next prompt.
const MOST_LINES: usize = 23;
const LINES_A_FINDING: usize = 3;
const MOST_FINDINGS: usize = 5;
const SHOWN_GAPS: usize = 3;

/// Where the results are, as the user would type it.
pub struct OutputPaths {
    pub page: String,
    /// The flag by which later commands find them, with a space before it; empty when none is needed.
    pub flag: String,
}

pub fn summary(findings: &Findings, at: &OutputPaths, width: usize) -> String {
    let fit = |text: &str, used: usize| words::clip(&one_line(text), width.saturating_sub(used + 1).max(20));
    let flag = one_line(&at.flag);
    let mut lines = vec![headline(findings)];
    lines.extend(basis(findings).iter().map(|line| fit(line, 0)));
    lines.push(String::new());
    lines.extend(tally(findings));

    let mut closing = Vec::from_iter(findings.left_out_note().map(|note| format!("{DIM}{}{DIM:#}", fit(&note, 0))));
    closing.extend([String::new(), format!("Report: {}", one_line(&at.page))]);
    // Two more lines give the number of the other findings, and the next command.
    let room = MOST_LINES.saturating_sub(lines.len() + closing.len() + 2) / LINES_A_FINDING;
    let top = findings.start_here(room.clamp(1, MOST_FINDINGS));
    for finding in &top {
        let (style, level) = (severity_style(finding.impact.level), slug(finding.impact.level));
        let mark = if finding.baseline_state == Some(State::New) { "New: " } else { "" };
        lines.push(format!(
            "{} {style}{level:8}{style:#} {BOLD}{}{BOLD:#}",
            one_line(&finding.id),
            fit(&format!("{mark}{}", finding.title), 15)
        ));
        let judged = finding.judgement_label().map_or(String::new(), |label| format!("{label} · "));
        lines.push(format!("{:15}{DIM}{}{DIM:#}", "", fit(&format!("{judged}{}", detail::place(finding)), 15)));
        lines.push(format!("{:15}→ {}", "", fit(&finding.action.action.title, 17)));
    }
    match findings.findings.len() - top.len() {
        0 => {}
        _ if top.is_empty() => lines.push(format!("All are of low confidence: {BOLD}apex show --all{flag}{BOLD:#}")),
        more => lines.push(format!("and {more} more: {BOLD}apex show --all{flag}{BOLD:#}")),
    }
    lines.extend(closing);
    lines.extend(next_step(findings, top.first().copied(), &flag).map(|step| format!("Next: {step}")));
    lines.join("\n") + "\n"
}

/// What the summary cuts short, for `-v`.
pub fn details(findings: &Findings) -> Vec<String> {
    let metadata = &findings.metadata;
    let commit = metadata.scan.commit.iter().map(|commit| format!("Scanned commit {commit}"));
    let gaps = (metadata.data_sources_unavailable.iter())
        .map(|gap| format!("{}: {} ({})", findings.state_of(gap), gap.label(), gap.detail));
    let skipped = metadata.files_skipped.iter().map(|files| format!("Skipped: {}", skipped(files, usize::MAX)));
    commit.chain(gaps).chain(skipped).collect()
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
    let name = one_line(&findings.metadata.scan.subject());
    let style = match findings.level() {
        None => return format!("{BOLD}{name}{BOLD:#}: none of the chosen sources could be read"),
        Some(Level::Blocked) => AnsiColor::Red.on_default().bold(),
        Some(Level::Constrained) => AnsiColor::Yellow.on_default().bold(),
        Some(Level::Productive) if findings.is_verdict_partial() => BOLD,
        Some(Level::Productive) => AnsiColor::Green.on_default().bold(),
    };
    format!("{BOLD}{name}{BOLD:#} is {style}{}{style:#}", findings.verdict())
}

/// What the verdict rests on, and what it does not.
fn basis(findings: &Findings) -> Vec<String> {
    let coverage = coverage::of(findings);
    let mut lines = Vec::from_iter(findings.level().map(|_| format!("Read: {}", coverage.read)));
    lines.extend(gaps(findings));
    lines.extend(skipped_files(findings));
    lines.extend(coverage.claims.zip(findings.summary.claims).map(|(claims, counts)| match counts.checked() {
        0 => format!("Checked: {claims}"),
        _ => format!("Checked: {claims}; {} false", thousands(counts.are_false as u64)),
    }));
    if findings.context_inventory.is_some() {
        lines.push(match always_on::in_use(findings).first() {
            Some(most) => {
                format!("Always on: {} tokens at the start of each {} session", thousands(most.tokens), most.name)
            }
            None => "Always on: no guide is loaded at the start of a session".to_owned(),
        });
    }
    let sessions = findings.sessions.iter().map(|overview| sessions_read(&overview.totals));
    lines.extend(sessions.map(|read| format!("Agent logs: {read}; see `apex sessions`")));
    lines.extend(findings.baseline.iter().map(|comparison| format!("Against the baseline: {}", comparison.tally())));
    let step = findings.trend.last().and_then(|point| point.since_previous.as_ref());
    let has_news = |step: &&Step| findings.baseline.is_none() && step.new.len() + step.fixed.len() + step.unchecked > 0;
    let news = step.filter(has_news).map(|step| history::tally(&[step]));
    lines.extend(news.map(|news| format!("Since the last scan: {news}; see `apex history`")));
    lines
}

/// "8 findings (2 high, 6 medium), highest impact first:"
fn tally(findings: &Findings) -> Option<String> {
    findings.level()?;
    let (summary, by) = (&findings.summary, &findings.summary.by_severity);
    let parts = [(by.critical, "critical"), (by.high, "high"), (by.medium, "medium"), (by.low, "low")];
    let parts: Vec<String> =
        parts.iter().filter(|(number, _)| *number > 0).map(|(number, label)| format!("{number} {label}")).collect();
    Some(match (summary.total_findings, summary.accepted_findings) {
        (0, 0) => "No findings in what was read.".to_owned(),
        (0, accepted) => format!("No findings in what was read, apart from {accepted} accepted."),
        (total, accepted) => {
            let besides =
                if accepted > 0 { format!(" besides {}", count(accepted, "accepted problem")) } else { String::new() };
            let order = if total > 1 { format!(", {}", findings.order()) } else { String::new() };
            format!("{} ({}){besides}{order}:", count(total, "finding"), parts.join(", "))
        }
    })
}

/// One line for each reason that sources were not read.
fn gaps(findings: &Findings) -> Vec<String> {
    let mut groups: Vec<(&str, &str, Vec<String>)> = Vec::new();
    let mut all: Vec<_> = findings.metadata.data_sources_unavailable.iter().collect();
    // What went wrong with single logs is a list of their paths, and the line above says "in part".
    all.retain(|gap| !(is_of_logs(gap) && findings.was_read(&gap.analyzer)));
    all.sort_by_key(|gap| gap.reason == Reason::NotRun);
    for gap in all {
        let state = findings.state_of(gap);
        // The places that were tried come after the first clause.
        let why = gap.detail.split_once("; ").filter(|_| is_of_logs(gap)).map_or(&*gap.detail, |(first, _)| first);
        match groups.iter_mut().find(|group| (group.0, group.1) == (state, why)) {
            Some((.., sources)) => sources.push(gap.label()),
            None => groups.push((state, why, vec![gap.label()])),
        }
    }
    let rest: Vec<String> = if groups.len() > SHOWN_GAPS {
        groups.drain(SHOWN_GAPS - 1..).flat_map(|group| group.2).collect()
    } else {
        Vec::new()
    };
    let mut lines: Vec<String> =
        groups.iter().map(|(state, why, sources)| format!("{state}: {} ({why})", words::list(sources, 6))).collect();
    if !rest.is_empty() {
        lines.push(format!("Also incomplete: {} (-v says why)", words::list(rest, 6)));
    }
    lines
}

fn is_of_logs(gap: &SourceGap) -> bool {
    gap.analyzer == Source::AgentLogs.analyzer()
}

/// Names a file for each reason, other than a log.
fn skipped_files(findings: &Findings) -> Option<String> {
    let metadata = &findings.metadata;
    let is_log = |file: &str| {
        metadata.data_sources_unavailable.iter().any(|gap| is_of_logs(gap) && gap.detail.contains(&words::code(file)))
    };
    let of_repository =
        metadata.files_skipped.iter().filter(|files| !files.examples.iter().take(1).any(|file| is_log(file)));
    let mut notes: Vec<String> = of_repository.map(|files| skipped(files, 1)).collect();
    let inputs = metadata.view.unread_inputs();
    if !inputs.is_empty() {
        notes.push(format!("rules could not draw on {}", words::code_list(inputs, SHOWN_GAPS)));
    }
    (!notes.is_empty()).then(|| format!("Skipped: {}", notes.join("; ")))
}

/// "`a.js` and 4 more (minified)"
fn skipped(files: &SkippedFiles, most: usize) -> String {
    let mut names: Vec<String> = files.examples.iter().take(most).map(|file| words::code(file)).collect();
    if files.count > names.len() {
        names.push(format!("{} more", thousands((files.count - names.len()) as u64)));
    }
    format!("{} ({})", words::list(names, usize::MAX), files.reason.label())
}

fn next_step(findings: &Findings, first: Option<&Finding>, flag: &str) -> Option<String> {
    let Some(first) = first else {
        let has_gaps = !findings.metadata.data_sources_unavailable.is_empty();
        return has_gaps.then(|| format!("{BOLD}apex doctor{BOLD:#} says how to read the rest"));
    };
    let can_fix = findings.findings.iter().any(|finding| !finding.edits.is_empty());
    let fix = if can_fix { format!(", or {BOLD}apex fix{flag}{BOLD:#} for the certain edits") } else { String::new() };
    Some(format!("{BOLD}apex show {}{flag}{BOLD:#}{fix}", one_line(&first.id)))
}
