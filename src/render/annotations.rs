//! GitHub Actions' workflow commands, which put each finding on its line.

use apex_model::words::count;
use apex_model::{Finding, Findings, Severity, State};

use super::one_line;

/// With a baseline only new findings are annotated. GitHub shows only the first few, so the worst come first.
pub fn commands(findings: &Findings) -> String {
    let is_shown = |finding: &&Finding| finding.baseline_state.is_none_or(|state| state == State::New);
    let shown = findings.start_here(usize::MAX).into_iter().filter(is_shown);
    let mut lines: Vec<String> = shown.map(|finding| command(finding, findings)).collect();
    let tally = findings.baseline.as_ref().map_or(String::new(), |comparison| format!(" ({})", comparison.tally()));
    let (name, level) = (&findings.metadata.scan.repository, findings.verdict());
    lines.push(one_line(&format!("apex: {name} is {level}: {}{tally}", count(findings.findings.len(), "finding"))));
    for gap in &findings.metadata.data_sources_unavailable {
        lines.push(one_line(&format!("{}: {} ({})", findings.state_of(gap), gap.label(), gap.detail)));
    }
    lines.join("\n") + "\n"
}

pub(super) fn command(finding: &Finding, findings: &Findings) -> String {
    let kind = match finding.impact.level {
        Severity::Critical | Severity::High => "error",
        Severity::Medium => "warning",
        Severity::Low => "notice",
    };
    let place = findings.place_of(finding).map_or(String::new(), |(file, line)| {
        format!("file={},{}", property(file), line.map_or(String::new(), |line| format!("line={line},")))
    });
    let title = property(&format!("{} ({})", finding.title, finding.rule));
    format!("::{kind} {place}title={title}::{}%0A{}", data(&finding.description), data(&finding.action.action.title))
}

fn data(text: &str) -> String {
    one_line(text).replace('%', "%25")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
