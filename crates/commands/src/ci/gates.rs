//! Finds the checks among the steps of CI that can fail a change.

use std::sync::Arc;

use apex_files::Files;
use apex_model::limits::Budget;
use apex_model::{Reason, Skipped, path, regex};

use super::gate::Gate;
use super::job::Step;
use crate::commands::Commands;
use crate::follow::is_plain;
use crate::reach::{Reach, Reached};
use crate::shell::{Call, calls};
use crate::tools::{Purpose, Tool};

/// The commands that all gates reach together.
const MOST_REACHED: usize = 100_000;

pub fn find(commands: &Commands, files: &Files, skipped: &mut Vec<Skipped>) -> Vec<Gate> {
    let (mut gates, budget) = (Vec::new(), Budget::new(MOST_REACHED));
    for (index, job) in commands.jobs.iter().enumerate().filter(|(_, job)| job.is_gate) {
        // What may have written files since the last comparison with the commit.
        let mut generators: Vec<Gate> = Vec::new();
        for (step_index, step) in job.steps.iter().enumerate().filter(|(_, step)| !step.may_fail) {
            let gate = |call: &Call, call_index| {
                let folder = call.folder.as_ref().and_then(|moved| path::join(&step.folder, moved));
                let folder = folder.unwrap_or(step.folder.clone());
                let reach = commands.reach(files, [(call.clone(), step.folder.clone())]);
                Gate {
                    purpose: Purpose::Other,
                    tool: None,
                    command: call.text.clone(),
                    area: area_of_tasks(&reach).unwrap_or(&folder).to_owned(),
                    folder,
                    file: step.file.clone(),
                    line: step.line + call.line,
                    job: index,
                    step: step_index,
                    call: call_index,
                    is_tied_to_ci: job.is_on_windows || step.has_computed_folder(),
                    reach: Arc::new(reach),
                }
            };
            let by_action = step
                .action
                .as_deref()
                .and_then(Tool::of_action)
                .map(|tool| calls(command_of_action(tool, step).as_str()));
            for (call_index, call) in
                by_action.iter().flatten().chain(&step.calls).enumerate().filter(|(_, call)| !call.may_fail)
            {
                let base = gate(call, call_index);
                if !budget.spend(base.reach.calls.len() + base.reach.through.len()) {
                    skipped.push(Skipped { path: step.file.clone(), reason: Reason::TooLarge });
                    return gates;
                }
                let with_tools = of_tools(&base);
                if !with_tools.is_empty() {
                    gates.extend(with_tools);
                } else if compares_with_commit(call) {
                    gates.append(&mut generators);
                } else if let Some(purpose) = purpose(step, call, &base.reach) {
                    gates.push(Gate { purpose, ..base });
                } else if is_generator(call) && !is_plain(call) {
                    // An earlier step that looks like one more likely sets things up.
                    generators.retain(|earlier| earlier.step == step_index);
                    generators.push(Gate { purpose: Purpose::Freshness, ..base });
                }
            }
        }
    }
    gates
}

fn command_of_action(tool: &Tool, step: &Step) -> String {
    let command = if tool.command == "golangci-lint" { "golangci-lint run" } else { tool.command };
    crate::shell::in_folder(step.inputs["working-directory"].as_str().unwrap_or(""), command)
}

/// One gate for each known tool that the command reaches.
fn of_tools(base: &Gate) -> Vec<Gate> {
    let mut tools: Vec<&Tool> = base.reach.tools().collect();
    tools.sort_by_key(|tool| (tool.purpose, tool.command));
    tools.dedup();
    let gate = |tool: &'static Tool| {
        let runs = base.reach.calls.iter().filter(|call| Tool::of(call) == Some(tool));
        let area = common(runs.filter_map(|call| call.folder.as_deref())).unwrap_or("").to_owned();
        Gate { purpose: tool.purpose, tool: Some(tool), area, ..base.clone() }
    };
    tools.into_iter().map(gate).collect()
}

fn area_of_tasks(reach: &Reach) -> Option<&str> {
    common(reach.through.iter().filter_map(|reached| match reached {
        Reached::Task(task) => Some(task.folder.as_str()),
        Reached::Script(_) => None,
    }))
}

fn common<'a>(folders: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    folders.reduce(|a, b| path::upwards(a).find(|above| path::is_within(b, above)).unwrap_or(""))
}

fn compares_with_commit(call: &Call) -> bool {
    regex!(r"^git (--no-pager )?(diff.*--(exit-code|quiet)|status.*(--porcelain|-s\b))").is_match(&call.text)
}

pub fn is_generator(call: &Call) -> bool {
    let generates = regex!(
        r"(?i-u)gen(erate|\b)|codegen|tidy|render|sqlc|swag\b|schema|i18n[:_-]extract|extract[:_-](i18n|messages)|\bsync[:_-]|[:_-]sync\b|\bdocs\b"
    );
    generates.is_match(&call.text) && !matches!(call.program(), "git" | "gh" | "curl" | "jq" | "diff")
}

/// For a command that runs no tool that apex knows.
fn purpose(step: &Step, call: &Call, reach: &Reach) -> Option<Purpose> {
    let is_own = !reach.through.is_empty() || matches!(call.program(), "gradlew" | "rake" | "rails");
    let is_routine = regex!(
        r"(?i-u)(\b|_)(install|set-?up|prepare|build|upload|report|deploy|publish|release|download|cache|clean|wait|start|audit|bench\w*|coverage|comment|label|docker|detect|changed)(\b|_)|:(assemble|bundle)"
    );
    let checks = regex!(r"(?i-u)(\b|_)(check|checker|lint|verify|validate)s?(\b|_)|[a-z]Check\b");
    let step_checks =
        regex!(r"(?i)^(check|verify|validate|lint|ensure|enforce|forbid|disallow|no )").is_match(&step.name);
    let is_dry_run = call.has_flag(&["--check", "-diff", "--verify", "--dry-run"]);
    let searches = matches!(call.program(), "grep" | "rg") || call.text.starts_with("git grep");
    if is_own && reach.calls.iter().any(compares_with_commit)
        || is_dry_run && regex!(r"gen|sync|tidy").is_match(&call.text)
    {
        Some(Purpose::Freshness)
    } else if searches {
        let is_through_files = call.program() != "grep" || regex!(r" -[a-zA-Z]*[rR]").is_match(&call.text);
        let then_fails = step.calls.iter().any(|later| later.text == "exit 1");
        // A second search may filter what the first finds.
        let is_alone = step.calls.iter().filter(|other| matches!(other.program(), "grep" | "rg")).count() <= 1;
        (is_through_files && then_fails && is_alone).then_some(Purpose::Other)
    } else if is_routine.is_match(&call.text) || is_plain(call) {
        None
    } else if is_own
        && regex!(r"(?i-u)(\b|_)tests?\b").is_match(&call.text)
        && !regex!(r" (check|verify)[:_-]").is_match(&call.text)
    {
        Some(Purpose::Test)
    } else if is_own && regex!(r"(?i-u)\b(fmt|format)\b").is_match(&call.text) {
        Some(Purpose::Format)
    } else if is_own && regex!(r"(?i-u)\blint\b").is_match(&call.text) {
        Some(Purpose::Lint)
    } else {
        let is_whole_step = step.calls.len() == 1 && !matches!(call.program(), "git" | "gh" | "curl" | "diff" | "jq");
        let is_check =
            is_own && (checks.is_match(&call.text) || is_dry_run) || step_checks && (is_own || is_whole_step);
        let is_for_ci = is_routine.is_match(&step.name) || call.has_flag(&["--version", "--help", "-v"]);
        (is_check && !is_for_ci && (is_dry_run || !is_generator(call) || checks.is_match(&call.text)))
            .then_some(Purpose::Other)
    }
}
