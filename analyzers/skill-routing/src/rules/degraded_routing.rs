use apex_model::rule::prelude::*;

use crate::audit::Resolve;
use crate::audit::report::most_common;
use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "degraded-routing",
    subcategory: Subcategory::BrokenConfiguration,
    summary: "The router's embedding or reranking service keeps failing.",
    why: "The router falls back to a weaker search, which misses skills that are described in other words.",
    example: "Skill routing fell back to a weaker search for 40 of 80 requests",
};

/// Any service fails now and then.
const FEWEST_REQUESTS: usize = 5;
const SMALLEST_SHARE: f64 = 0.2;
/// With this many sound requests since, it has been mended.
const SOUND_SINCE: usize = 20;

pub fn check(facts: &Facts) -> Vec<Problem> {
    let Some(all) = facts.log.map(|log| &log.resolves).filter(|_| facts.speaks_for_repository()) else {
        return Vec::new();
    };
    let degraded: Vec<&Resolve> = all.iter().filter(|resolve| resolve.degradation.is_some()).collect();
    let is_current = all.iter().rev().take(SOUND_SINCE).any(|resolve| resolve.degradation.is_some());
    if !is_current || degraded.len() < FEWEST_REQUESTS || (degraded.len() as f64) < SMALLEST_SHARE * all.len() as f64 {
        return Vec::new();
    }
    let reasons = most_common(degraded.iter().filter_map(|resolve| resolve.degradation.as_deref()));
    let cite = |(reason, times): &(&str, usize)| {
        let rows: Vec<&Resolve> =
            degraded.iter().copied().filter(|one| one.degradation.as_deref() == Some(reason)).collect();
        facts.cite_rows(&rows, &format!("{} {}", code(reason), count(*times, "time")), false)
    };
    let service = match reasons[0].0.split('_').next() {
        Some("embedding") => "embedding service",
        Some("reranker") => "reranker",
        _ => "embedding service or reranker",
    };
    let share = format!("{} of {}", degraded.len(), count(all.len(), "request"));
    let problem = INFO
        .problem("skill-routing", "degraded", format!("Skill routing fell back to a weaker search for {share}"))
        .describe(format!("The most common reason is {}. The figures are the whole machine's.", code(reasons[0].0)))
        .cite_all(Evidence::first_few(reasons.iter().map(cite), 6, "more reason"))
        .impact(5, format!("It affects {} of the requests.", percent(degraded.len(), all.len())))
        .effort(3, "One service, or one setting.")
        .action(
            ActionType::ConfigureTools,
            format!("Repair Skillmux's {service}"),
            "`skillmux doctor` checks the set-up. If the service is not wanted, take it out of Skillmux's settings.",
        );
    vec![problem]
}
