use apex_model::rule::prelude::*;

use crate::facts::Facts;
use crate::find::Run;

pub const INFO: RuleInfo = RuleInfo {
    id: "invalid-run-evidence",
    subcategory: Subcategory::BrokenConfiguration,
    summary: "A run's record is malformed, or contradicts its task folder.",
    why: "What an invalid record says about its run cannot be believed, so it is left out of every total.",
    example: "The run record `docs/working/TASK-0042/run-evidence.json` is invalid",
};

const CITED_REASONS: usize = 5;

pub fn check(facts: &Facts) -> Vec<Problem> {
    facts.runs.iter().filter(|run| run.verdict.record.is_none()).map(|run| problem(run)).collect()
}

fn problem(run: &Run) -> Problem {
    let (name, reasons) = (code(&run.place.name), &run.verdict.reasons);
    let mut detail = reasons[..reasons.len().min(CITED_REASONS)].join("; ");
    if reasons.len() > CITED_REASONS {
        detail += &format!("; and {} more", reasons.len() - CITED_REASONS);
    }
    INFO.problem("run-record", &run.place.name, format!("The run record {name} is invalid"))
        .gather("records", "{count} run records are invalid", "They are {subjects}.", "Produce the {count} records again")
        .describe(format!("It has {}.", count(reasons.len(), "fault")))
        .cite(run.place.cite(None, format!("Invalid: {detail}")))
        .impact(4, "The evidence of a run is lost.")
        .effort(2, "One command for each record.")
        .action(
            ActionType::ConfigureTools,
            format!("Produce {name} again from its task folder"),
            "Run PlanGate's producer rather than editing a record, or remove a record that a later run has replaced. `apex runs verify` lists every fault.",
        )
}
