//! What the `skills` commands print for people.

use apex_model::words::{self, count, percent, slug};
use apex_skill_routing::audit::report::Report;
use apex_skill_routing::eval::{Evaluation, Outcome};
use apex_skill_routing::index::Candidate;

use super::one_line;

fn text(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().map(|line| one_line(&line) + "\n").collect()
}

pub fn score(value: Option<f64>) -> String {
    value.map_or_else(|| "unavailable".to_owned(), |value| format!("{value:.3}"))
}

pub fn shortlist(candidates: &[Candidate]) -> String {
    let Some(width) = candidates.iter().map(|one| one.skill_id.chars().count().min(40)).max() else {
        return "No skill has any of these words.\n".to_owned();
    };
    text(candidates.iter().map(|Candidate { rank, skill_id, path, score, matched, fused_rank, reranked_rank }| {
        let why = if matched.is_empty() && fused_rank.is_some() { "by meaning".to_owned() } else { matched.join(", ") };
        // Fused scores lie close together.
        let digits = if fused_rank.is_some() && reranked_rank.is_none() { 3 } else { 2 };
        format!("{rank:>2}. {skill_id:width$}  {score:5.digits$}  {why}  ({path})")
    }))
}

pub fn report(report: &Report) -> String {
    let total = report.total_requests;
    let mut lines =
        vec![format!("{} on this machine from {} to {}", count(total, "request"), report.since, report.until)];
    if total == 0 {
        return text(lines);
    }
    let share = |part: usize| format!("{part} ({})", percent(part, total));
    let (by, acceptance) = (&report.retrieval_totals, &report.acceptance);
    let accepted =
        acceptance.rates.as_ref().map_or("unavailable: no fetch is linked to a request".to_owned(), |rates| {
            let (taken, offered) = (rates.accepted_count, rates.resolves_with_candidates);
            format!(
                "{taken} of {offered} shortlists; MRR {:.3}, top-1 {:.3}",
                rates.observed_mrr, rates.top1_acceptance_rate
            )
        });
    let figures = [
        ("Nothing offered", share(report.empty_shortlist_count)),
        ("Accepted", accepted),
        ("Unlinked fetches", acceptance.uncorrelated_fetch_count.to_string()),
        (
            "Retrieval",
            format!("{} exact, {} reranked, {} hybrid, {} lexical", by.exact, by.reranked, by.hybrid, by.lexical),
        ),
        ("Degraded", share(report.degraded_count)),
        ("Mean latency", format!("{:.1} ms", report.average_latency_ms)),
    ];
    lines.extend(figures.map(|(name, value)| format!("  {name:<18}{value}")));
    let mut list = |title: &str, rows: Vec<(usize, &String)>| {
        lines.extend([String::new(), title.to_owned()].into_iter().filter(|_| !rows.is_empty()));
        lines.extend(rows.iter().map(|(count, what)| format!("{count:>7}  {what}")));
    };
    list(
        "Skills, by how often they were offered",
        report.skills.iter().map(|one| (one.candidate_count, &one.skill_id)).collect(),
    );
    for (title, queries) in [
        ("Nothing was offered", &report.top_empty_shortlist_queries),
        ("Something was offered, and no fetch is linked to it", &report.top_unused_shortlist_queries),
    ] {
        list(title, queries.iter().map(|one| (one.count, &one.query)).collect());
    }
    text(lines)
}

pub fn evaluation(result: &Evaluation) -> String {
    let cases = result.cases.iter().map(|one| {
        let place = one.rank.map_or_else(|| slug(one.outcome), |rank| format!("rank {rank}"));
        let note = match (&one.top_skill_id, one.outcome) {
            _ if !one.unknown_skill_ids.is_empty() => {
                format!("  (no skill here is named {})", words::list(&one.unknown_skill_ids, 3))
            }
            (Some(top), Outcome::Listed | Outcome::Missed) => format!("  ({top} came first)"),
            _ => String::new(),
        };
        format!("{place:<9}{}{note}", one.case.query)
    });
    let total = format!(
        "MRR {}, top-1 {}, over {}",
        score(result.mrr),
        score(result.top1),
        count(result.judged, "judged case")
    );
    text(cases.chain([total]))
}
