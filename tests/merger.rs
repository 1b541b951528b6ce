//! What holds for the merger whatever the reports say.

use apex::store::to_json;
use apex_diagnose::merge;
use apex_model::{Evidence, Findings, ScanRecord, Source, StoredReport};
use proptest::prelude::*;
use serde_json::{Value, json};

const NOW: &str = "2025-06-01T00:00:00Z";

/// Few rules, keys and groups, so that most problems meet another.
fn problem() -> impl Strategy<Value = Value> {
    let scores = (1..=10u8, 1..=10u8, prop::sample::select(&["low", "medium", "high"][..]));
    let evidence = prop::collection::vec((0..4, 0..3), 1..4);
    (0..3, 0..5, 0..3, any::<bool>(), scores, evidence).prop_map(|(rule, key, group, is_cause, (impact, effort, confidence), evidence)| {
        let cite = |(line, detail)| json!({"type": "code_snippet", "location": format!("a.md:{line}"), "detail": format!("Seen {detail}")});
        json!({
            "rule": format!("rule-{rule}"), "subcategory": "CAS-1", "key": format!("path:{key}"), "group": format!("rule-{rule}:{group}"),
            "stance": if is_cause { "cause" } else { "symptom" }, "title": format!("Rule {rule} on {key}"), "description": "Why.",
            "confidence": confidence, "evidence": evidence.into_iter().map(cite).collect::<Vec<_>>(),
            "impact": {"score": impact, "reasoning": "So."}, "effort": {"score": effort, "reasoning": "So."},
            "action": {"title": "Act", "description": "How.", "type": "add_docs"},
        })
    })
}

fn reports() -> impl Strategy<Value = Vec<StoredReport>> {
    let report = (prop::sample::select(&Source::ALL[..]), prop::collection::vec(problem(), 0..6));
    prop::collection::vec(report, 1..6).prop_map(|reports| {
        let store = |(index, (source, problems))| {
            let metadata = json!({"scan_id": "s", "data_source": source, "analyzer": "a", "repository": "shop", "generated_at": NOW});
            let report = json!({"schema_version": 1, "metadata": metadata, "scope": {}, "insights": problems});
            StoredReport { file: format!("reports/{index}.json"), report: serde_json::from_value(report).unwrap() }
        };
        reports.into_iter().enumerate().map(store).collect()
    })
}

fn merged(reports: &[StoredReport]) -> Findings {
    let record = json!({"schema_version": 1, "scan_id": "s", "repository": "shop", "generated_at": NOW, "apex_version": "0", "unavailable": []});
    merge(&serde_json::from_value::<ScanRecord>(record).unwrap(), reports, &[])
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: prop::test_runner::RngSeed::Fixed(10), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_order_of_the_reports_never_matters((given, shuffled) in reports().prop_flat_map(|given| (Just(given.clone()), Just(given).prop_shuffle()))) {
        prop_assert_eq!(to_json(&merged(&given)).unwrap(), to_json(&merged(&shuffled)).unwrap());
    }

    #[test]
    fn no_evidence_is_lost(reports in reports()) {
        let findings = merged(&reports).findings;
        for report in reports.iter().map(|stored| &stored.report) {
            for problem in &report.analysis.problems {
                let kept = || findings.iter().filter(|finding| finding.keys.contains(&problem.key)).flat_map(|finding| &finding.evidence);
                for evidence in &problem.evidence {
                    let evidence = Evidence { source: report.metadata.data_source, ..evidence.clone() };
                    prop_assert!(kept().any(|own| *own == evidence), "{evidence:?} of {}", problem.key);
                }
            }
        }
    }

    #[test]
    fn findings_are_ranked_and_only_a_critical_problem_makes_a_critical_one(reports in reports()) {
        let findings = merged(&reports).findings;
        prop_assert!(findings.is_sorted_by(|a, b| a.priority_score >= b.priority_score));
        for finding in &findings {
            let members = reports.iter().flat_map(|stored| &stored.report.analysis.problems).filter(|problem| finding.keys.contains(&problem.key));
            let highest = members.map(|problem| problem.impact.score).max().unwrap();
            prop_assert!(finding.impact.score <= highest.raised());
            prop_assert_eq!(findings.iter().filter(|other| other.fingerprint == finding.fingerprint).count(), 1);
        }
    }
}
