use apex_commands::{Gate, Purpose, Runner, Tool};
use apex_model::rule::prelude::*;
use apex_model::text;

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "ci-gate-unmentioned",
    subcategory: Subcategory::MissingCommands,
    summary: "CI fails changes on a check that no guide mentions, directly or through a task that runs it.",
    why: "An agent believes that its work is done, and learns otherwise only from a failed build.",
    example: "CI runs `cargo clippy`, and no guide mentions it",
};

/// Programs that run checks from a file of their own, which apex searches but does not interpret.
const HOOK_MANAGERS: [(&str, &str); 6] = [
    ("pre-commit", ".pre-commit-config.yaml"),
    ("prek", ".pre-commit-config.yaml"),
    ("lefthook", "lefthook.yml"),
    ("lefthook", ".lefthook.yml"),
    ("hk", "hk.pkl"),
    ("husky", ".husky/pre-commit"),
];

/// The gates that every change meets, and that can be run outside CI.
pub fn local_gates<'a>(facts: &Facts<'a>) -> impl Iterator<Item = &'a Gate> {
    let commands = facts.commands;
    commands.gates.iter().filter(|gate| {
        gate.is_portable() && !gate.is_narrow && gate.folder.is_empty() && !commands.jobs[gate.job].is_conditional
    })
}

pub fn check(facts: &Facts) -> Vec<Insight> {
    if !facts.context.is_complete() {
        return Vec::new();
    }
    let Some(guide) = facts.context.main_guide() else { return Vec::new() };
    let told = facts.context.reachable().map(|file| file.text().to_lowercase()).collect::<Vec<_>>().join("\n");
    let mut gates: Vec<&Gate> = Vec::new();
    for gate in local_gates(facts).filter(|gate| gate.purpose != Purpose::Test && !is_mentioned(facts, gate, &told)) {
        if gates.iter().all(|known| known.command != gate.command && known.subject() != gate.subject()) {
            gates.push(gate);
        }
    }
    gates.into_iter().filter_map(|gate| insight(facts, gate, &guide.path)).collect()
}

fn is_mentioned(facts: &Facts, gate: &Gate, told: &str) -> bool {
    let reach = &facts.told_to_run;
    let task_names = || gate.steps.iter().map(|step| step.rsplit(['#', '/']).next().unwrap_or(step).to_lowercase());
    if told.contains(&gate.command.to_lowercase()) || !gate.steps.is_empty() && gate.steps.is_subset(&reach.steps) {
        return true;
    }
    let Some(tool) = gate.tool else {
        let is_named = |name: String| name.contains([':', '-', '.', '_']) && told.contains(&name);
        return !gate.steps.is_disjoint(&reach.steps)
            || task_names().any(is_named)
            || gate.steps.is_empty() && gate.command.split(' ').take(2).all(|word| told.contains(word));
    };
    let name = tool.name().to_lowercase();
    // Formatters of one language stand in for each other, and golangci-lint runs Go's other checkers.
    let does_its_job = |other: &Tool| {
        other.name() == tool.name()
            || other.purpose == Purpose::Format && tool.purpose == Purpose::Format && (other.job == tool.job)
            || other.command == "golangci-lint" && matches!(tool.command, "go vet" | "staticcheck" | "gofmt")
    };
    let by_hook_manager = HOOK_MANAGERS.iter().any(|(manager, file)| {
        text::has_word(told, manager)
            && facts.files.text(file).is_some_and(|hooks| {
                hooks.contains(&name) || *manager == name || matches!(&*name, "pre-commit" | "prek")
            })
    });
    // A task that runs something unknown may well run this.
    let by_opaque_task = facts.commands.own().filter(|manifest| manifest.runner != Runner::PreCommit).any(|manifest| {
        let is_told = |task: &&apex_commands::Task| reach.steps.contains(&format!("{}#{}", manifest.file, task.name));
        manifest.tasks.iter().filter(is_told).any(|task| task.scripts.concat().contains(&name))
    });
    text::has_word(told, &name)
        || reach.calls.iter().filter_map(Tool::of).any(does_its_job)
        || by_hook_manager
        || by_opaque_task
}

fn insight(facts: &Facts, gate: &Gate, guide: &str) -> Option<Insight> {
    let command = code(&gate.local_command());
    let through = gate
        .tool
        .filter(|tool| !gate.command.contains(tool.name()))
        .map_or(String::new(), |tool| format!(", which runs {}", tool.name()));
    let job = code(&facts.commands.jobs[gate.job].name);
    let insight = INFO
        .insight("check", &gate.subject(), format!("CI runs {command}, and no guide mentions it"))
        .gather("guide", "CI runs {count} checks that no guide mentions", "A change fails CI on {subjects}.", format!("List the {{count}} checks in {}", code(guide)))
        .describe(format!("The {job} job fails a change on this {}.", gate.purpose.noun()))
        .cite(Evidence::line_about(&gate.file, &facts.files.text(&gate.file)?, gate.line, &gate.command, format!("The {job} job's {}{through}", gate.purpose.noun())))
        .impact(5, "Any change can fail on it.")
        .effort(1, "One line for each check.")
        .action(ActionType::AddDocs, format!("Add {command} to {}", code(guide)), "List it among the checks to run before a change is done, or add it to a task that the guide already names.")
        .example_fix(format!("Before you finish, run {command}."));
    Some(insight)
}
