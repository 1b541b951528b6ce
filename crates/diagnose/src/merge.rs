//! Turns reports into findings. It never opens the repository, and the order of the reports never matters.

use std::cmp::Reverse;

use apex_model::baseline::Entry;
use apex_model::cost::Prices;
use apex_model::rule::RuleAcrossSources;
use apex_model::view::View;
use apex_model::{Accepted, Facts, Finding, Findings, Hotspot, Problem, SCHEMA_VERSION, ScanRecord, StoredReport};

use crate::causes::{self, Cause};
use crate::collect::{self, Origins};
use crate::compare::mark;
use crate::member::{Member, fingerprint};
use crate::trend::history_record;
use crate::{basis, finding, join, judgements, limit, marks, metadata, overview, summary, verdict, weigh};

pub fn merge(record: &ScanRecord, reports: &[StoredReport], rules: &[RuleAcrossSources]) -> Findings {
    let mut reports: Vec<&StoredReport> = reports.iter().collect();
    reports.sort_by_key(|stored| (stored.report.metadata.data_source, &stored.file));
    let analyses = || reports.iter().map(|stored| &stored.report.analysis);
    let hotspots =
        analyses().map(|analysis| &analysis.hotspots).rfind(|found| !found.is_empty()).cloned().unwrap_or_default();

    let mut view = metadata::view(record, &reports);
    let Problems { mut accepted, open, judged } = problems(record, &reports, rules, &hotspots, &mut view);
    let (open, marks) = marks::split(open);
    let (mut shown, left_out) = limit::split(open, record.baseline.as_ref());
    judgements::add(judged, &mut shown, &mut accepted);
    let causes = causes::gather(shown);
    let findings = ranked(causes.iter().filter_map(|cause| finding::of(cause, &record.prices)).collect());

    let metadata = metadata::of(record, &reports, &causes, view);
    let always_on = analyses().filter_map(|analysis| analysis.scope.metric("always_on_tokens")).max();
    let overall_score = verdict::overall(&findings, always_on.unwrap_or(0), &metadata);
    let mut findings = Findings {
        schema_version: SCHEMA_VERSION,
        context_inventory: analyses().find_map(|analysis| analysis.context_inventory.clone()),
        sections: (reports.iter().map(|stored| &stored.report))
            .filter_map(|report| Some((report.metadata.analyzer.clone(), report.analysis.section.clone()?)))
            .collect(),
        sessions: overview::of(&reports, &findings, &record.prices),
        code_map: analyses()
            .map(|analysis| &analysis.code_map)
            .rfind(|map| !map.is_empty())
            .cloned()
            .unwrap_or_default(),
        executive_summary: String::new(),
        guides: analyses().flat_map(|analysis| analysis.guides.clone()).collect(),
        summary: summary::summarise(&findings, accepted.len(), &reports),
        accepted: accepted.into_iter().map(|member| acceptance(member.problem)).collect(),
        left_out: Some(left_out.into_iter().filter_map(entry).collect()),
        metadata,
        overall_score,
        findings,
        hotspots,
        marks,
        baseline: None,
        trend: Vec::new(),
    };
    findings.executive_summary = verdict::executive_summary(&findings);
    findings.trend = [&record.past.points[..], &[history_record(&record.past, &findings).point]].concat();
    record.baseline.iter().for_each(|baseline| mark(baseline, &mut findings));
    findings.overall_score.reasoning += &verdict::unchecked(findings.baseline.as_ref());
    findings
}

struct Problems<'a> {
    accepted: Vec<Member<'a>>,
    open: Vec<Member<'a>>,
    /// Those of a model's review, which take no part in the joins.
    judged: Vec<Member<'a>>,
}

/// Each is joined with what other sources say of its subject.
fn problems<'a>(
    record: &ScanRecord,
    reports: &[&'a StoredReport],
    rules: &[RuleAcrossSources],
    hotspots: &[Hotspot],
    view: &mut View,
) -> Problems<'a> {
    let (facts, origins) = (Facts::of(reports.iter().map(|stored| &stored.report)), Origins::new(reports));
    let mut members = collect::reported(reports);
    members.extend(collect::across_sources(rules, &facts, record, &origins));
    // What an unread file could disprove is not said.
    let withheld = members.extract_if(.., |member| view.lacks_any(&member.problem.searched));
    view.rules_withheld = withheld.map(|member| member.problem.rule).collect();
    basis::note(&mut members, reports, view);
    let judged = members.extract_if(.., |member| member.ids[0].is_model_judgement()).collect();
    let (accepted, mut open) = join::by_subject(weigh::by_activity(members, reports, hotspots));
    join::add_failures(&mut open, &facts, &origins);
    open.iter_mut().for_each(join::confirm);
    Problems { accepted, open, judged }
}

fn ranked(mut findings: Vec<Finding>) -> Vec<Finding> {
    fn ties(finding: &Finding) -> impl Ord + '_ {
        (Reverse(finding.impact.score), Reverse(finding.confidence), &finding.fingerprint)
    }
    findings.sort_by(|a, b| b.priority_score.total_cmp(&a.priority_score).then_with(|| ties(a).cmp(&ties(b))));
    findings.iter_mut().zip(1..).for_each(|(finding, number)| finding.id = format!("F-{number:03}"));
    findings
}

fn entry(member: Member) -> Option<Entry> {
    let cause = Cause { fingerprint: fingerprint(&member.problem.group), members: vec![member] };
    finding::of(&cause, &Prices::default()).as_ref().map(Entry::from)
}

fn acceptance(problem: Problem) -> Accepted {
    let location = problem.evidence.first().map_or(String::new(), |evidence| evidence.location.clone());
    Accepted {
        rule: problem.rule,
        key: problem.key,
        title: problem.title,
        location,
        reason: problem.accepted.unwrap_or_default(),
    }
}
