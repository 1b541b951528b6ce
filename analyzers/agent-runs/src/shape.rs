//! What can be checked of a record without its task folder.

use Shape::{Fields, ListOf, OrUnavailable, Plain};
use apex_model::regex;
use apex_model::words::{code, code_list};
use serde_json::Value;

use crate::binding::DELIVERED;
use crate::record::{UNAVAILABLE, items, shown};

enum Shape {
    /// What it must be, in words, and the test of that.
    Plain(&'static str, fn(&Value) -> bool),
    OrUnavailable(&'static Shape),
    ListOf(&'static Shape),
    Fields(&'static [(&'static str, Shape)]),
}

macro_rules! text {
    ($words:literal, $pattern:literal) => {
        Plain($words, |value| value.as_str().is_some_and(|text| regex!($pattern).is_match(text)))
    };
}

const TEXT: Shape = Plain("a string", Value::is_string);
const NAME: Shape = text!("a string that is not empty", r"(?s).");
const COMMIT: Shape = text!("a commit id", r"^[0-9a-f]{7,40}$");
const HASH: Shape = text!("`sha256:` and 64 hex digits", r"^sha256:[0-9a-f]{64}$");
const COUNT: Shape = OrUnavailable(&Plain("a whole number from 0", Value::is_u64));
const LIST: Shape = OrUnavailable(&Plain("a list", Value::is_array));
const PATH: Shape = Plain("a relative path", |value| {
    value.as_str().is_some_and(|path| !regex!(r"^($|[/\\]|~/|[A-Za-z]:[/\\])").is_match(path))
});
const TIME: Shape = Plain("a time such as 2025-01-31T09:00:00Z", |value| {
    let is_spelled = |text: &&str| regex!(r"^[0-9-]{10}T[0-9:]{8}Z$").is_match(text);
    value.as_str().filter(is_spelled).is_some_and(|text| text.parse::<jiff::Timestamp>().is_ok())
});

const RECORD: &[(&str, Shape)] = &[
    ("schema_version", text!("a version 1.x, which is what apex reads", r"^1\.[0-9]+$")),
    ("run_id", NAME),
    ("task_id", text!("`TASK-` and four digits", r"^TASK-[0-9]{4}$")),
    ("repository", text!("a name without its owner", r"^[^/]+$")),
    ("started_at", TIME),
    ("completed_at", TIME),
    ("source_sha", COMMIT),
    ("final_head_sha", OrUnavailable(&COMMIT)),
    ("plan_hash", HASH),
    ("c3_prime_decision_ref", Fields(&[("path", PATH), ("plan_package_hash", HASH)])),
    ("harness_version", Fields(&[("plugin_version", NAME), ("cli_version", NAME), ("corpus_hash", HASH)])),
    ("terminal_state", text!("MERGE_READY, HUMAN_ESCALATED or BLOCKED", r"^(MERGE_READY|HUMAN_ESCALATED|BLOCKED)$")),
    ("routing_decisions", LIST),
    ("ci_outcomes", LIST),
    ("review_findings", LIST),
    ("human_interventions", LIST),
    ("repair_rounds", COUNT),
    ("replan_count", COUNT),
    (
        "quality_metrics",
        OrUnavailable(&Fields(&[
            ("first_pass", OrUnavailable(&Plain("true or false", Value::is_boolean))),
            ("rounds", COUNT),
        ])),
    ),
    ("cost_metrics", OrUnavailable(&Plain("an object", Value::is_object))),
    ("evidence_refs", ListOf(&PATH)),
    ("observation", TEXT),
    ("cause_hypothesis", Plain("a string or null", |value| value.is_string() || value.is_null())),
    ("escalation", ListOf(&Fields(&[("kind", NAME), ("detail", TEXT)]))),
];
const OPTIONAL: [&str; 3] = ["observation", "cause_hypothesis", "escalation"];

pub fn faults(record: &Value) -> Vec<String> {
    let mut faults = Vec::new();
    check(record, &Fields(RECORD), "", &mut faults);
    faults.extend(contradictions(record));
    faults
}

fn check(value: &Value, shape: &Shape, place: &str, faults: &mut Vec<String>) {
    let wrong = |wanted: &str| format!("{} is {}, and must be {wanted}", code(place), shown(value));
    match (shape, value) {
        (Plain(wanted, fits), _) => faults.extend((!fits(value)).then(|| wrong(wanted))),
        (OrUnavailable(_), _) if value == UNAVAILABLE => {}
        (OrUnavailable(shape), _) => check(value, shape, place, faults),
        (ListOf(shape), Value::Array(items)) => {
            items.iter().enumerate().for_each(|(at, item)| check(item, shape, &format!("{place}[{at}]"), faults));
        }
        (ListOf(_), _) => faults.push(wrong("a list")),
        (Fields(known), Value::Object(fields)) => {
            let inner = |name: &str| if place.is_empty() { name.to_owned() } else { format!("{place}.{name}") };
            let missing = known.iter().filter(|(name, _)| !fields.contains_key(*name) && !OPTIONAL.contains(name));
            let missing = code_list(missing.map(|(name, _)| inner(name)), usize::MAX);
            faults.extend((!missing.is_empty()).then(|| format!("it lacks {missing}")));
            for (name, field) in fields {
                match known.iter().find(|(known, _)| known == name) {
                    Some((_, shape)) => check(field, shape, &inner(name), faults),
                    None if place.is_empty() && name.starts_with('_') => check(field, &TEXT, name, faults),
                    None => faults.push(format!("{} is not a field of a record", shown(&inner(name).into()))),
                }
            }
        }
        (Fields(_), _) => faults.push(wrong("an object")),
    }
}

/// Fields that cannot both be true.
fn contradictions(record: &Value) -> Vec<String> {
    let mut faults = Vec::new();
    let has = |field: &str| !record[field].is_null() && record[field] != UNAVAILABLE;
    let state = &record["terminal_state"];
    for field in DELIVERED.into_iter().filter(|field| state == "BLOCKED" && has(field)) {
        faults.push(format!("`{field}` has a value, and a BLOCKED run has no delivery record to take it from"));
    }
    if state == "MERGE_READY" && record["final_head_sha"] == UNAVAILABLE {
        faults.push("`final_head_sha` is unavailable, and a MERGE_READY run must have one".to_owned());
    }
    let quality = &record["quality_metrics"];
    match record["repair_rounds"].as_u64() {
        Some(_) if quality == UNAVAILABLE => {
            faults.push("`quality_metrics` is unavailable, though it follows from `repair_rounds`".to_owned());
        }
        Some(repairs) => {
            let first_pass = Value::from(repairs == 0 && state == "MERGE_READY");
            for (name, derived) in [("first_pass", first_pass), ("rounds", repairs.saturating_add(1).into())] {
                let stored = &quality[name];
                if (stored.is_boolean() || stored.is_u64()) && *stored != derived {
                    let (stored, derived) = (shown(stored), shown(&derived));
                    faults.push(format!(
                        "`quality_metrics.{name}` is {stored}, and the run's state and repairs give {derived}"
                    ));
                }
            }
        }
        None if record["repair_rounds"] == UNAVAILABLE
            && (quality["first_pass"].is_boolean() || quality["rounds"].is_u64()) =>
        {
            faults.push("`quality_metrics` has values, though `repair_rounds` is unavailable".to_owned());
        }
        None => {}
    }
    faults
}

/// Every field that is unavailable, with dots for nested ones.
pub fn unavailable(record: &Value) -> Vec<String> {
    let mut found = Vec::new();
    for (name, _) in RECORD.iter().filter(|(name, _)| !OPTIONAL.contains(name)) {
        found.extend((record[name] == UNAVAILABLE).then(|| (*name).to_owned()));
        let nested = record[name].as_object().into_iter().flatten().filter(|(_, value)| *value == UNAVAILABLE);
        found.extend(nested.map(|(inner, _)| format!("{name}.{inner}")));
    }
    found.sort();
    found
}

/// Whether its producer admits that it did not compare the harness at the start and the end of the run.
pub fn admits_unchecked_drift(record: &Value) -> bool {
    items(&record["escalation"]).iter().any(|note| note["kind"] == "harness_drift_unchecked")
}
