use apex_commands::{Gate, Purpose};
use apex_model::rule::prelude::*;
use tracing::debug;

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "ci-gate-unmentioned",
    subcategory: Subcategory::MissingCommands,
    summary: "CI fails changes on a check that no guide mentions, directly or through a task that runs it.",
    why: "An agent believes that its work is done, and learns otherwise only from a failed build.",
    example: "CI runs `cargo clippy`, and no guide mentions it",
};

pub fn check(facts: &Facts) -> Vec<Problem> {
    if !facts.context.is_complete() {
        return Vec::new();
    }
    let Some(guide) = facts.context.main_guide() else { return Vec::new() };

    let mut gates: Vec<&Gate> = Vec::new();
    for gate in facts.local_gates().filter(|gate| gate.purpose != Purpose::Test) {
        if facts.told.covers(gate) {
            debug!("{}:{}: a guide leads to `{}`", gate.file, gate.line, gate.command);
        } else if gates.iter().all(|known| known.command != gate.command && known.subject() != gate.subject()) {
            gates.push(gate);
        }
    }
    gates.into_iter().filter_map(|gate| problem(facts, gate, &guide.path)).collect()
}

fn problem(facts: &Facts, gate: &Gate, guide: &str) -> Option<Problem> {
    let command = code(&gate.local_command());
    let through = gate
        .tool
        .filter(|tool| !gate.command.contains(tool.name()))
        .map_or(String::new(), |tool| format!(", which runs {}", tool.name()));
    let job = code(&facts.commands.jobs[gate.job].name);
    let problem = INFO
        .problem("check", gate.subject().name(), format!("CI runs {command}, and no guide mentions it"))
.about(gate.subject())
        .gather("guide", "CI runs {count} checks that no guide mentions", "A change fails CI on {subjects}.", format!("List the {{count}} checks in {}", code(guide)))
        .describe(format!("The {job} job fails a change on this {}.", gate.purpose.noun()))
        .cite(Evidence::line_about(&gate.file, &facts.files.text(&gate.file)?, gate.line, &gate.command, format!("The {job} job's {}{through}", gate.purpose.noun())))
        .impact(5, "Any change can fail on it.")
        .effort(1, "One line for each check.")
        .action(ActionType::AddDocs, format!("Add {command} to {}", code(guide)), "List it among the checks to run before a change is done, or add it to a task that the guide already names.")
        .example_fix(format!("Before you finish, run {command}."));
    Some(problem)
}
