//! What agents' sessions cost, as text.

use apex_model::sessions::{Comparison, Overview, Share, Totals, Verdict};
use apex_model::words::{code_list, count, percent, rounded, thousands};

use super::one_line;
use super::style::{BOLD, DIM};
use super::terminal::sessions_read;

const SHOWN_WEEKS: usize = 12;
const SHOWN_CAUSES: usize = 8;
const SHOWN_FILES: usize = 5;
const SHORT_COMMIT: usize = 8;

pub fn text(overview: &Overview) -> String {
    let parts = [
        ("", totals(&overview.totals)),
        ("By week", weeks(overview)),
        ("Costliest causes, each at least", causes(overview)),
        ("Most read files", files(overview)),
        ("Before and after changes to guides, hooks, skills and tasks", changes(&overview.changes)),
    ];
    let part = |(title, lines): &(&str, Vec<String>)| match *title {
        "" => lines.join("\n") + "\n",
        title => format!("\n{BOLD}{title}{BOLD:#}\n{}\n", lines.join("\n")),
    };
    parts.iter().filter(|(_, lines)| !lines.is_empty()).map(part).collect()
}

fn totals(totals: &Totals) -> Vec<String> {
    let mut lines =
        vec![format!("{BOLD}{}{BOLD:#}, {} of work", sessions_read(totals), count(totals.minutes as usize, "minute"))];
    let [input, output, read, written] =
        [totals.tokens.input, totals.tokens.output, totals.tokens.cache_read, totals.tokens.cache_write].map(rounded);
    lines.push(match totals.models.is_empty() {
        true => "Tokens: these logs record none".to_owned(),
        false => format!("Tokens: {input} in, {output} out, {read} read from the cache and {written} written to it"),
    });
    lines.extend(totals.dollars.map(|dollars| format!("At your prices: ${dollars:.2}")));
    if !totals.unpriced_models.is_empty() {
        lines.push(one_line(&format!("No price for {}", code_list(&totals.unpriced_models, 4))));
    }
    if totals.sessions_without_usage > 0 {
        let older = count(totals.sessions_without_usage as usize, "session");
        lines.push(format!("Older reports record no calls or tokens for {older}"));
    }
    lines
}

fn weeks(overview: &Overview) -> Vec<String> {
    let earlier = overview.weeks.len().saturating_sub(SHOWN_WEEKS);
    let mut lines = Vec::from_iter(overview.weeks[earlier..].iter().map(|week| {
        let (sessions, calls) = (thousands(week.totals.sessions), thousands(week.totals.tool_calls));
        let (failed, tokens) = (week.failed_per_100_calls, thousands(week.tokens_per_session));
        format!("  {}  {sessions:>8}  {calls:>10}  {failed:>5.1}%  {tokens:>25}", week.week)
    }));
    if !lines.is_empty() {
        lines.insert(0, format!("  {DIM}Week of     Sessions  Tool calls  Failed  Uncached tokens a session{DIM:#}"));
    }
    lines.extend(more(earlier, "earlier week"));
    lines
}

fn causes(overview: &Overview) -> Vec<String> {
    let shown = overview.causes.iter().take(SHOWN_CAUSES).map(|cause| {
        format!("  {}\n    {DIM}{}{DIM:#}\n    → {}", one_line(&cause.title), cause.cost, one_line(&cause.action))
    });
    shown.chain(more(overview.causes.len().saturating_sub(SHOWN_CAUSES), "cheaper cause")).collect()
}

fn files(overview: &Overview) -> Vec<String> {
    let shown = overview.most_read.iter().take(SHOWN_FILES).map(|read| {
        let (reads, sessions) = (count(read.file.reads as usize, "read"), count(read.sessions as usize, "session"));
        let size = thousands(read.file.bytes.div_ceil(1024));
        format!("  {size:>6} KB  {}  {DIM}{reads} in {sessions}{DIM:#}", one_line(&read.file.path))
    });
    shown.collect()
}

/// Only the comparisons that show a difference or lead to advice get a line.
fn changes(all: &[Comparison]) -> Vec<String> {
    let is_shown = |seen: &&Comparison| matches!(seen.verdict, Verdict::Rose | Verdict::Fell) || seen.advice.is_some();
    let shown: Vec<&Comparison> = all.iter().filter(is_shown).collect();
    let mut lines = Vec::new();
    for of_commit in shown.chunk_by(|a, b| a.change.commit == b.change.commit) {
        let change = &of_commit[0].change;
        let commit: String = change.commit.chars().take(SHORT_COMMIT).collect();
        let date = apex_model::time::date(change.time.as_second());
        lines.push(format!("  {} {date} {}", one_line(&commit), one_line(&change.title)));
        for seen in of_commit {
            let verdict = apex_model::words::slug(seen.verdict).replace('_', " ");
            lines.push(format!(
                "    {verdict} from {} to {}: {}",
                share(seen.before),
                share(seen.after),
                one_line(&seen.measure)
            ));
            lines.extend(seen.advice.iter().map(|advice| format!("    → {}", one_line(advice))));
        }
    }
    if !all.is_empty() {
        let with = |verdict| all.iter().filter(|seen| seen.verdict == verdict).count();
        let (unclear, too_few) = (with(Verdict::NoClearChange), with(Verdict::TooFew));
        let all = count(all.len(), "comparison");
        lines.push(format!("  {DIM}{all}: {unclear} with no clear change, {too_few} with too few sessions.{DIM:#}"));
        lines.push(format!("  {DIM}This is what was seen around each commit. It does not prove the cause.{DIM:#}"));
    }
    lines
}

fn share(Share { count, sessions }: Share) -> String {
    format!("{} ({count}/{sessions})", percent(count as usize, sessions as usize))
}

fn more(number: usize, noun: &str) -> Option<String> {
    (number > 0).then(|| format!("  {DIM}and {}, in --format json{DIM:#}", count(number, noun)))
}
