//! Turns reports into findings. It never opens the repository, and the order of the reports never matters.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use apex_model::scan::SourceGap;
use apex_model::{
    Accepted, Finding, Findings, Insight, Metadata, Reason, Report, SCHEMA_VERSION, ScanRecord, SkippedFiles, Source,
    SourceUsed, StoredReport,
};

use crate::compare::mark;
use crate::member::Member;
use crate::trend::history_record;
use crate::{gather, join, logs, summary, verdict, weigh};

const SKIPPED_EXAMPLES: usize = 5;

pub fn merge(record: &ScanRecord, reports: &[StoredReport]) -> Findings {
    let mut reports: Vec<&StoredReport> = reports.iter().collect();
    reports.sort_by_key(|stored| (stored.report.metadata.data_source, &stored.file));
    let analyses = || reports.iter().map(|stored| &stored.report.analysis);
    let hotspots =
        analyses().map(|analysis| &analysis.hotspots).rfind(|found| !found.is_empty()).cloned().unwrap_or_default();

    let members = reports.iter().flat_map(|stored| members(stored)).chain(logs::members(&reports)).collect();
    let (accepted, open): (Vec<Member>, Vec<Member>) = join::by_key(weigh::by_activity(members, &reports, &hotspots))
        .into_iter()
        .partition(|member| member.insight.accepted.is_some());
    let mut gathered = gather::by_group(open);
    gathered.sort_by(|(a, _), (b, _)| {
        let ties = |finding: &Finding| {
            (Reverse(finding.impact.score), Reverse(finding.confidence), finding.fingerprint.clone())
        };
        b.priority_score.total_cmp(&a.priority_score).then_with(|| ties(a).cmp(&ties(b)))
    });
    let used = reports.iter().map(|stored| SourceUsed {
        source: stored.report.metadata.data_source,
        analyzer: stored.report.metadata.owner().to_owned(),
        report_file: stored.file.clone(),
        contributor: stored.report.metadata.contributor.clone(),
        tools: stored.report.metadata.tools.clone(),
        findings_contributed: gathered.iter().filter(|(_, from)| from.contains(stored.file.as_str())).count(),
        covered: stored.report.analysis.scope.covered.clone(),
    });
    let metadata = Metadata {
        scan: record.scan.clone(),
        data_sources_used: used.collect(),
        data_sources_unavailable: gaps(record, &reports),
        analyzers_silent: record.silent.clone(),
        rules_disabled: record.rules_disabled.clone(),
        files_skipped: skipped(&reports),
    };
    let analyzers = |files: &BTreeSet<&str>| {
        let used = metadata.data_sources_used.iter().filter(|used| files.contains(used.report_file.as_str()));
        Vec::from_iter(used.map(|used| used.analyzer.clone()).collect::<BTreeSet<_>>())
    };
    let findings: Vec<Finding> = gathered
        .into_iter()
        .zip(1..)
        .map(|((finding, files), number)| Finding {
            id: format!("F-{number:03}"),
            analyzers: analyzers(&files),
            ..finding
        })
        .collect();

    let overall_score = verdict::overall(&findings);
    let mut findings = Findings {
        schema_version: SCHEMA_VERSION,
        context_inventory: analyses().find_map(|analysis| analysis.context_inventory.clone()),
        sections: (reports.iter().map(|stored| &stored.report))
            .filter_map(|report| Some((report.metadata.analyzer.clone(), report.analysis.section.clone()?)))
            .collect(),
        code_map: analyses()
            .map(|analysis| &analysis.code_map)
            .rfind(|map| !map.is_empty())
            .cloned()
            .unwrap_or_default(),
        executive_summary: verdict::executive_summary(&metadata, overall_score.level, &findings),
        summary: summary::summarise(&findings, accepted.len(), &reports),
        accepted: accepted.into_iter().map(|member| acceptance(member.insight)).collect(),
        metadata,
        overall_score,
        findings,
        hotspots,
        baseline: None,
        trend: Vec::new(),
    };
    findings.trend = [&record.past.points[..], &[history_record(&record.past, &findings).point]].concat();
    record.baseline.iter().for_each(|baseline| mark(baseline, &mut findings));
    findings
}

fn members(stored: &StoredReport) -> impl Iterator<Item = Member<'_>> {
    stored.report.analysis.insights.iter().filter(|insight| !insight.evidence.is_empty()).map(|insight| {
        let mut insight = insight.clone();
        insight.evidence.iter_mut().for_each(|evidence| evidence.source = stored.report.metadata.data_source);
        Member { insight, reports: BTreeSet::from([stored.file.as_str()]), echoes: Vec::new(), is_observed: false }
    })
}

fn acceptance(insight: Insight) -> Accepted {
    let location = insight.evidence.first().map_or(String::new(), |evidence| evidence.location.clone());
    Accepted {
        rule: insight.rule,
        key: insight.key,
        title: insight.title,
        location,
        reason: insight.accepted.unwrap_or_default(),
    }
}

fn gaps(record: &ScanRecord, reports: &[&StoredReport]) -> Vec<SourceGap> {
    let has_report = |analyzer: &str| reports.iter().any(|stored| stored.report.metadata.owner() == analyzer);
    let still_true = |gap: &&SourceGap| !has_report(&gap.analyzer) || gap.reason != Reason::NotRun;
    let mut gaps: BTreeSet<SourceGap> = record.unavailable.iter().filter(still_true).cloned().collect();
    for Report { metadata, analysis, .. } in reports.iter().map(|stored| &stored.report) {
        gaps.extend(analysis.scope.gaps.iter().map(|gap| SourceGap {
            source: metadata.data_source,
            analyzer: metadata.owner().to_owned(),
            reason: gap.reason,
            detail: gap.detail.clone(),
        }));
    }
    for source in Source::ALL {
        if !has_report(source.analyzer()) && gaps.iter().all(|gap| gap.analyzer != source.analyzer()) {
            gaps.insert(SourceGap::of(source, Reason::NotRun, "there is no report from it".to_owned()));
        }
    }
    gaps.into_iter().collect()
}

fn skipped(reports: &[&StoredReport]) -> Vec<SkippedFiles> {
    let mut by_reason: BTreeMap<Reason, BTreeSet<&String>> = BTreeMap::new();
    for file in reports.iter().flat_map(|stored| &stored.report.analysis.scope.skipped) {
        by_reason.entry(file.reason).or_default().insert(&file.path);
    }
    let summarise = |(reason, paths): (Reason, BTreeSet<&String>)| SkippedFiles {
        reason,
        count: paths.len(),
        examples: paths.into_iter().take(SKIPPED_EXAMPLES).cloned().collect(),
    };
    by_reason.into_iter().map(summarise).collect()
}
