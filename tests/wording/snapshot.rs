//! Writes a rule's findings as plain text, and compares that with `snapshots/RULE.snap`.

use apex_model::{Evidence, Finding};
use serde::Deserialize;
use serde_json::Value;

use crate::shop::outline;
use crate::support::{self, TestRepo, of_rule};

/// The rule must fire in each scan. Every second scan is for its gathered wording, and must have several problems.
#[track_caller]
pub fn snapshot(rule: &str, scans: &[Value]) {
    let mut texts = Vec::new();
    for (scan, number) in scans.iter().zip(1..) {
        let findings = of_rule(scan, rule);
        assert!(!findings.is_empty(), "{rule} did not fire in scan {number}, which found {:?}", outline(scan));
        let is_gathered = findings.iter().any(|finding| finding["problems"][1].is_object());
        assert!(is_gathered || number % 2 == 1, "{rule} gathered nothing in scan {number}");
        texts.extend(findings.into_iter().map(|finding| text(&Finding::deserialize(finding).unwrap())));
    }
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(rule, texts.join("\n========\n\n"));
    });
}

/// Scans with one analyzer, whose quiet rules are turned on so that their whole wording shows.
pub fn scan_aloud(repo: &TestRepo, analyzer: &str) -> Value {
    let rules = apex::registry::rules().into_iter().filter(|(owner, _)| *owner == analyzer);
    repo.write("apex.toml", String::from_iter(rules.map(|(_, rule)| format!("rules.{}.enabled = true\n", rule.id))));
    let findings = support::scan(repo.path(), &["--only", analyzer]);
    std::fs::remove_file(repo.path().join("apex.toml")).unwrap();
    findings
}

fn text(Finding { title, description, impact, effort, keys, evidence, action, .. }: &Finding) -> String {
    let action = &action.action;
    [
        field("title", title),
        field("description", description),
        field("impact", &format!("{}: {}", impact.score.get(), impact.reasoning)),
        field("effort", &format!("{}: {}", effort.score.get(), effort.reasoning)),
        field("keys", &keys.join("\n")),
        evidence.iter().map(place).collect(),
        field("action", &action.title),
        field("  how", &action.description),
        field("  example", action.example_fix.as_deref().unwrap_or_default()),
    ]
    .concat()
}

fn place(Evidence { location, detail, snippet, .. }: &Evidence) -> String {
    field("evidence", location)
        + &field("  detail", detail)
        + &field("  snippet", snippet.as_deref().unwrap_or_default())
}

/// Nothing for an empty value. Later lines stand below the first.
fn field(label: &str, value: &str) -> String {
    let labels = [label].into_iter().chain(std::iter::repeat(""));
    labels.zip(value.lines()).map(|(label, line)| format!("{label:13}{line}").trim_end().to_owned() + "\n").collect()
}

#[test]
#[should_panic(expected = "stale-path did not fire")]
fn a_rule_that_does_not_fire_fails_its_test() {
    snapshot("stale-path", &[serde_json::json!({"findings": []})]);
}
