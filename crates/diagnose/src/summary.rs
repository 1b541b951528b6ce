//! The counts at the top of the findings.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use apex_model::{
    ByEffortSize, BySeverity, Category, EffortSize, Finding, Ratio, Severity, Source, StoredReport, Summary,
};

pub fn summarise(findings: &[Finding], accepted: usize, reports: &[&StoredReport]) -> Summary {
    let severity = |level| findings.iter().filter(|finding| finding.impact.level == level).count();
    let size = |size| findings.iter().filter(|finding| finding.action.effort_size == size).count();
    let total = |source: Source, metric: &str| {
        let of_source = reports.iter().filter(|stored| stored.report.metadata.data_source == source);
        of_source.filter_map(|stored| stored.report.analysis.scope.metric(metric)).fold(0, u64::saturating_add)
    };
    let ratio = |source, part, whole| Ratio { value: total(source, part), total: total(source, whole) };
    Summary {
        total_findings: findings.len(),
        accepted_findings: accepted,
        by_severity: BySeverity {
            critical: severity(Severity::Critical),
            high: severity(Severity::High),
            medium: severity(Severity::Medium),
            low: severity(Severity::Low),
        },
        by_effort_size: ByEffortSize {
            pebble: size(EffortSize::Pebble),
            stone: size(EffortSize::Stone),
            rock: size(EffortSize::Rock),
            boulder: size(EffortSize::Boulder),
        },
        top_categories: top_categories(findings),
        claims: reports.iter().find_map(|stored| stored.report.analysis.claims),
        commit_authors_impacted: ratio(Source::GitHistory, "commit_authors_impacted", "authors_seen"),
        sessions_with_frustration_signals: ratio(
            Source::AgentLogs,
            "sessions_with_frustration_signals",
            "sessions_parsed",
        ),
    }
}

fn top_categories(findings: &[Finding]) -> Vec<Category> {
    let mut counts: BTreeMap<Category, usize> = BTreeMap::new();
    findings.iter().for_each(|finding| *counts.entry(finding.category).or_default() += 1);
    let mut categories: Vec<Category> = counts.keys().copied().collect();
    categories.sort_by_key(|category| Reverse(counts[category]));
    categories.truncate(3);
    categories
}
