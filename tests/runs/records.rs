//! Task folders for the tests, made from the one in the fixtures.

use serde_json::{Value, json};

use crate::support::TestRepo;

pub struct Task {
    pub id: String,
    pub record: Value,
    pub approval: Value,
    pub delivery: Option<String>,
}

impl Task {
    /// Ready to merge after repairing the check `Style` and a `missing-test` finding.
    pub fn repaired(number: u32) -> Self {
        let id = format!("TASK-{number:04}");
        let load = |text: &str| serde_json::from_str::<Value>(&text.replace("TASK-0001", &id)).unwrap();
        let mut record = load(include_str!("../../fixtures/runs/TASK-0001/run-evidence.json"));
        record["completed_at"] = format!("2025-05-{number:02}T10:00:00Z").into();
        Self {
            record,
            approval: load(include_str!("../../fixtures/runs/TASK-0001/approvals/c3.json")),
            delivery: Some(include_str!("../../fixtures/runs/TASK-0001/delivery/record.jsonl").to_owned()),
            id,
        }
    }

    pub fn escalated(number: u32, reason: &str) -> Self {
        let state = json!({"kind": "state", "state": "HUMAN_ESCALATED", "head_sha": "3333333", "reasons": [reason]});
        Self { delivery: Some(format!("{state}\n")), ..Self::stopped(number, "HUMAN_ESCALATED", "delivery_state") }
    }

    pub fn blocked(number: u32) -> Self {
        let mut task = Self::stopped(number, "BLOCKED", "c3_prime_decision").with("/final_head_sha", "unavailable");
        task.approval["decision"] = "BLOCKED".into();
        task
    }

    fn stopped(number: u32, state: &str, intervention: &str) -> Self {
        let task = Self { delivery: None, ..Self::repaired(number) }.with("/terminal_state", state);
        let task = task.with("/human_interventions", json!([{"kind": intervention, "detail": state}]));
        let unknown = ["/ci_outcomes", "/review_findings", "/repair_rounds", "/quality_metrics"];
        unknown.iter().fold(task, |task, field| task.with(field, "unavailable"))
    }

    pub fn with(mut self, pointer: &str, value: impl Into<Value>) -> Self {
        *self.record.pointer_mut(pointer).unwrap() = value.into();
        self
    }

    /// Gives the record's path.
    pub fn write(&self, repo: &TestRepo) -> String {
        let folder = format!("docs/working/{}", self.id);
        repo.write(&format!("{folder}/approvals/c3.json"), self.approval.to_string());
        if let Some(delivery) = &self.delivery {
            repo.write(&format!("{folder}/delivery/record.jsonl"), delivery);
        }
        let file = format!("{folder}/run-evidence.json");
        repo.write(&file, self.record.to_string());
        file
    }
}

pub fn repo_with(tasks: impl IntoIterator<Item = Task>) -> TestRepo {
    let repo = TestRepo::with(&[("README.md", "# Shop\n")]);
    tasks.into_iter().for_each(|task| _ = task.write(&repo));
    repo
}
