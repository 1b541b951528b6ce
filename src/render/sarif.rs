//! SARIF 2.1.0, with all that GitHub's code scanning requires of it.

use std::collections::BTreeMap;

use apex_model::rule::RuleInfo;
use apex_model::words::{clip, slug};
use apex_model::{Confidence, Finding, Findings, Severity, State};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::one_line;

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// GitHub's limits on a rule's descriptions and on the locations that it shows.
const LONGEST_DESCRIPTION: usize = 1000;
const MOST_LOCATIONS: usize = 100;
const NOT_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn log(findings: &Findings, known: &[&RuleInfo]) -> Value {
    // A finding adopted from another version of apex may have a rule that this one lacks.
    let mut rules: BTreeMap<&str, Value> = (findings.findings.iter())
        .map(|finding| {
            (
                &*finding.rule,
                rule(
                    &finding.rule,
                    finding.subcategory.label(),
                    finding.subcategory.label(),
                    &slug(finding.subcategory),
                ),
            )
        })
        .collect();
    rules.extend(known.iter().map(|info| (info.id, rule(info.id, info.summary, info.why, &slug(info.subcategory)))));
    let anchor = anchor(findings);
    let results: Vec<Value> = findings.findings.iter().map(|finding| result(finding, findings, anchor)).collect();
    let gaps = &findings.metadata.data_sources_unavailable;
    let notifications: Vec<Value> = (gaps.iter())
        .map(|gap| json!({"level": "note", "message": message(&format!("{}: {}", gap.label(), gap.detail))}))
        .collect();
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "apex",
                "version": findings.metadata.scan.apex_version,
                "rules": rules.into_values().collect::<Vec<_>>(),
            }},
            "invocations": [{
                "executionSuccessful": findings.failures().next().is_none(),
                "toolExecutionNotifications": notifications,
            }],
            "results": results,
        }],
    })
}

fn rule(id: &str, summary: &str, why: &str, subcategory: &str) -> Value {
    json!({
        "id": id,
        "shortDescription": {"text": clip(summary, LONGEST_DESCRIPTION)},
        "fullDescription": {"text": clip(why, LONGEST_DESCRIPTION)},
        "help": {"text": format!("{summary} {why}")},
        "properties": {"tags": ["coding-agents", subcategory]},
    })
}

fn result(finding: &Finding, findings: &Findings, anchor: &str) -> Value {
    let (file, line) = findings.place_of(finding).unwrap_or((anchor, None));
    let related = finding.evidence.iter().filter_map(|evidence| Some((evidence.place()?, &evidence.detail)));
    let related: Vec<Value> = (related.take(MOST_LOCATIONS).zip(1..))
        .map(|(((file, line), detail), id)| json!({"id": id, "physicalLocation": physical(file, line), "message": message(detail)}))
        .collect();
    let mut result = json!({
        "ruleId": finding.rule,
        "level": match finding.impact.level {
            _ if finding.confidence == Confidence::Low => "note",
            // Code scanning fails its check on an error.
            Severity::Critical | Severity::High if !finding.is_model_judgement || findings.metadata.review_gates => "error",
            Severity::Critical | Severity::High | Severity::Medium => "warning",
            Severity::Low => "note",
        },
        "message": message(&format!("{}. {} {}.", finding.title, finding.description, finding.action.action.title)),
        "locations": [{"physicalLocation": physical(file, line)}],
        "relatedLocations": related,
        // The only one that GitHub reads. Left to compute it, GitHub would open a new alert for each edit of the line.
        "partialFingerprints": {"primaryLocationLineHash": format!("{}:1", finding.fingerprint)},
        "properties": {"id": finding.id, "impact": finding.impact.score, "effort": finding.effort.score, "confidence": finding.confidence},
    });
    if finding.is_model_judgement {
        result["properties"]["isModelJudgement"] = json!(true);
    }
    if let Some(state) = finding.baseline_state {
        result["baselineState"] = json!(match state {
            State::New => "new",
            State::Changed => "updated",
            State::Unchanged => "unchanged",
        });
    }
    result
}

/// GitHub requires columns, and findings have none.
fn physical(file: &str, line: Option<usize>) -> Value {
    let (uri, line) = (utf8_percent_encode(file, NOT_IN_PATH).to_string(), line.unwrap_or(1).max(1));
    json!({
        "artifactLocation": {"uri": uri},
        "region": {"startLine": line, "startColumn": 1, "endLine": line, "endColumn": 2},
    })
}

/// In SARIF's plain text, brackets make links and braces make placeholders.
fn message(text: &str) -> Value {
    json!({"text": apex_model::regex!(r"[\\\[\]]").replace_all(&one_line(text), r"\$0").replace('{', "{{").replace('}', "}}")})
}

/// Every result needs a file. One about the whole repository is put on its guide, where most fixes go.
fn anchor(findings: &Findings) -> &str {
    let inventory = findings.context_inventory.iter().flat_map(|inventory| inventory["files"].as_array()).flatten();
    let guides = inventory.filter(|file| file["category"] == "entry_point").filter_map(|file| file["path"].as_str());
    guides.min_by_key(|path| path.matches('/').count()).unwrap_or("README.md")
}
