//! The totals across runs, as the findings carry them. The doc comments become a JSON Schema.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use crate::facts::Facts;
use crate::find::Run;
use crate::record::{Note, Record, State};
use crate::verdict::{Status, TASK_FOLDER};

const LISTED_RUNS: usize = 50;

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "AgentRuns")]
pub struct Section {
    pub complete: usize,
    pub partial: usize,
    /// These count towards no total but `escalation`.
    pub invalid: usize,
    /// Valid by themselves, with no task folder to check them against.
    pub without_task_folder: usize,
    pub merge_ready: usize,
    pub human_escalated: usize,
    pub blocked: usize,
    /// The runs that were ready to merge with no repair. Null when no run says.
    pub first_pass: Option<Total>,
    pub repair_rounds: Option<Total>,
    pub human_interventions: Option<Total>,
    /// Every anomaly that a record notes.
    pub escalation: Vec<Escalation>,
    /// The 50 newest valid runs.
    pub runs: Vec<Row>,
}

/// A sum over the runs in which the value is available.
#[derive(Serialize, JsonSchema)]
pub struct Total {
    pub sum: u64,
    pub runs: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct Escalation {
    #[serde(flatten)]
    pub note: Note,
    pub count: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct Row {
    /// From the git root, or from the folder given as the logs.
    pub record: String,
    pub task_id: String,
    pub run_id: String,
    pub completed_at: String,
    pub terminal_state: State,
    /// Null when unavailable.
    pub repair_rounds: Option<u64>,
    /// What happened.
    pub observation: String,
    /// Somebody's inference about why.
    pub cause_hypothesis: Option<String>,
}

pub(crate) fn build(facts: &Facts) -> Section {
    let with_status = |status| facts.runs.iter().filter(|run| run.verdict.status == status).count();
    let ending = |state| facts.valid().filter(|(_, record)| record.terminal_state == state).count();
    let total = |value: fn(&Record) -> Option<u64>| {
        let values: Vec<u64> = facts.valid().filter_map(|(_, record)| value(record)).collect();
        (!values.is_empty()).then(|| Total { runs: values.len(), sum: values.into_iter().fold(0, u64::saturating_add) })
    };
    let mut notes: BTreeMap<&Note, usize> = BTreeMap::new();
    facts.runs.iter().flat_map(|run| &run.verdict.escalation).for_each(|note| *notes.entry(note).or_default() += 1);
    Section {
        complete: with_status(Status::Complete),
        partial: with_status(Status::Partial),
        invalid: with_status(Status::Invalid),
        without_task_folder: facts.valid().filter(|(run, _)| run.verdict.unverified.contains(&TASK_FOLDER)).count(),
        merge_ready: ending(State::MergeReady),
        human_escalated: ending(State::HumanEscalated),
        blocked: ending(State::Blocked),
        first_pass: total(|record| record.quality_metrics["first_pass"].as_bool().map(u64::from)),
        repair_rounds: total(|record| record.repair_rounds),
        human_interventions: total(|record| record.human_interventions.as_ref().map(|list| list.len() as u64)),
        escalation: notes.into_iter().map(|(note, count)| Escalation { note: note.clone(), count }).collect(),
        runs: facts.valid().take(LISTED_RUNS).map(row).collect(),
    }
}

fn row((run, record): (&Run, &Record)) -> Row {
    let short = |text: &str| apex_model::words::clip(&apex_model::redact::snippet(text), 300);
    Row {
        record: run.place.name.clone(),
        task_id: record.task_id.clone(),
        run_id: short(&record.run_id),
        completed_at: record.completed_at.to_string(),
        terminal_state: record.terminal_state,
        repair_rounds: record.repair_rounds,
        observation: short(&record.observation),
        cause_hypothesis: record.cause_hypothesis.as_deref().map(short),
    }
}
