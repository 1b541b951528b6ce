//! Derives a record's fields again from its task folder, since a record only says what its producer claims.

use std::collections::BTreeMap;

use apex_model::path;
use serde_json::{Value, json};

use crate::record::{UNAVAILABLE, items, shown};
use crate::task::{APPROVAL, DELIVERY, Task};

/// The fields that come from the delivery record.
pub const DELIVERED: [&str; 4] = ["final_head_sha", "ci_outcomes", "review_findings", "repair_rounds"];
/// Actions that change no code, and so are no round of repair.
const BOOKKEEPING: [&str; 3] = ["record_disposition", "feedback_loop_referral", "dod_reevaluate"];
const ORDINARY_ENTRIES: [&str; 4] = ["intent", "receipt", "state", "merge_ready"];

pub fn faults(record: &Value, task: &Task) -> Vec<String> {
    let mut faults = Vec::from_iter(differs(record, "task_id", &task.name.as_str().into(), "the folder's name"));
    let (cited, own) = (&record["c3_prime_decision_ref"]["path"], path::child(&task.name, APPROVAL));
    if cited.as_str().is_some_and(|cited| !path::ends_with(cited, &own)) {
        faults.push(format!("`c3_prime_decision_ref.path` is {}, which is not `{own}`", shown(cited)));
    }
    match &task.approval {
        Ok(approval) => faults.extend(against_approval(record, approval)),
        Err(fault) => faults.push(fault.clone()),
    }
    if let Some(Err(fault)) = &task.delivery {
        faults.push(fault.clone());
        return faults;
    }
    let source = if task.delivery.is_some() { format!("`{DELIVERY}`") } else { format!("the lack of `{DELIVERY}`") };
    for (field, derived) in DELIVERED.into_iter().zip(delivered(task)) {
        faults.extend(differs(record, field, &derived, &source));
    }
    if let Ok(approval) = &task.approval {
        faults.extend(match terminal_state(approval, task) {
            Some(state) => differs(record, "terminal_state", &state.into(), "the task folder"),
            None => Some(
                "`terminal_state` has no ground: the task folder has no `merge_ready` entry, escalation or block"
                    .to_owned(),
            ),
        });
        faults.extend(against_interventions(&record["human_interventions"], approval, task));
    }
    faults
}

fn against_approval(record: &Value, approval: &Value) -> impl Iterator<Item = String> {
    let fields = ["task_id", "plan_hash", "source_sha", "c3_prime_decision_ref.plan_package_hash"];
    fields.into_iter().filter_map(|field| {
        let name = field.rsplit('.').next()?;
        match &approval[name] {
            Value::Null => Some(format!("`{APPROVAL}` has no `{name}` to check the record against")),
            approved => differs(record, field, approved, &format!("`{APPROVAL}`")),
        }
    })
}

/// A field that is missing altogether is a fault of the record's shape.
fn differs(record: &Value, field: &str, derived: &Value, source: &str) -> Option<String> {
    let stored = field.split('.').try_fold(record, |value, name| value.get(name))?;
    (comparable(stored) != comparable(derived))
        .then(|| format!("`{field}` is {}, and {source} gives {}", shown(stored), shown(derived)))
}

/// The order of a list means nothing. PlanGate stores a structured disposition as Python prints it, so only the words
/// of one are compared.
fn comparable(value: &Value) -> Value {
    let Value::Array(list) = value else { return value.clone() };
    let item = |item: &Value| {
        let mut item = item.clone();
        item.sort_all_objects();
        if let Some(disposition) = item.get_mut("disposition") {
            let text = disposition.as_str().map_or_else(|| disposition.to_string(), str::to_owned).to_lowercase();
            let mut words: Vec<&str> = text.split(|c: char| !c.is_alphanumeric()).collect();
            words.retain(|word| !["", "none", "null"].contains(word));
            words.sort_unstable();
            *disposition = words.into();
        }
        item.to_string()
    };
    let mut list: Vec<String> = list.iter().map(item).collect();
    list.sort();
    list.into()
}

/// The values of [`DELIVERED`].
fn delivered(task: &Task) -> [Value; 4] {
    let ready = task.of_kind("merge_ready").next_back().map_or(&Value::Null, |entry| &entry.data["record"]);
    let last_state = task.of_kind("state").next_back().map(|entry| &entry.data["head_sha"]);
    let head = [Some(&ready["head_sha"]), last_state].into_iter().flatten().find(|head| !head.is_null());
    let has_pull_request = !ready["pr_number"].is_null();
    let listed = |field: &str| ready[field].as_object().filter(|_| has_pull_request);
    let receipts = || task.of_kind("receipt").map(|entry| &entry.data);

    let checks = listed("check_summary").map(|checks| {
        checks.iter().map(|(name, conclusion)| json!({"name": name, "conclusion": conclusion})).collect()
    });
    let findings = listed("review_disposition").map(|settled| {
        let reviews = receipts().filter(|receipt| receipt["action_kind"] == "repair_review");
        let repaired = reviews.filter_map(|receipt| receipt["finding_type"].as_str()).filter(|kind| !kind.is_empty());
        let mut all: BTreeMap<&str, Value> = repaired.map(|kind| (kind, "repaired".into())).collect();
        all.extend(settled.iter().map(|(id, disposition)| (id.as_str(), disposition.clone())));
        all.into_iter().map(|(id, disposition)| json!({"id": id, "disposition": disposition})).collect()
    });
    let repairs = receipts().filter(|receipt| {
        receipt["pr_number"] == ready["pr_number"] && !BOOKKEEPING.iter().any(|kind| receipt["action_kind"] == *kind)
    });
    let rounds = repairs.filter_map(|receipt| receipt["round"].as_u64()).max().unwrap_or(0);
    [head.cloned(), checks, findings, has_pull_request.then(|| rounds.into())]
        .map(|value| value.unwrap_or_else(|| UNAVAILABLE.into()))
}

fn terminal_state(approval: &Value, task: &Task) -> Option<&'static str> {
    let last = task.of_kind("state").next_back().and_then(|entry| entry.data["state"].as_str());
    match (approval["decision"].as_str(), last) {
        (Some("BLOCKED"), _) => Some("BLOCKED"),
        (Some("HUMAN_ESCALATED"), _) | (_, Some("HUMAN_ESCALATED")) => Some("HUMAN_ESCALATED"),
        _ => task.of_kind("merge_ready").next().map(|_| "MERGE_READY"),
    }
}

/// Other kinds come from outside the task folder, so a record may list more than the folder shows, and never fewer.
fn against_interventions(stored: &Value, approval: &Value, task: &Task) -> Vec<String> {
    let is_stopped = ["HUMAN_ESCALATED", "BLOCKED"].iter().any(|decision| approval["decision"] == *decision);
    let notices =
        task.entries().iter().filter(|entry| !ORDINARY_ENTRIES.iter().any(|kind| entry.data["kind"] == *kind));
    let derived = [
        ("c3_prime_decision", usize::from(is_stopped)),
        ("delivery_state", task.of_kind("state").filter(|entry| entry.data["state"] == "HUMAN_ESCALATED").count()),
        ("record_notice", notices.count()),
    ];
    let differs = |(kind, derived): (&str, usize)| {
        let listed = items(stored).iter().filter(|item| item["kind"] == kind).count();
        (stored.is_array() && listed != derived).then(|| {
            format!("`human_interventions` has {listed} of kind `{kind}`, and the task folder gives {derived}")
        })
    };
    derived.into_iter().filter_map(differs).collect()
}
