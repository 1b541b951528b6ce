//! Finds the checks among the steps of CI that can fail a change.

use std::sync::Arc;

use apex_files::Files;
use apex_model::limits::Budget;
use apex_model::{Reason, Skipped, path, regex};

use super::gate::Gate;
use crate::commands::Commands;
use crate::shell::calls;
use crate::tools::{Purpose, Tool};

/// The commands that all gates reach together.
const MOST_REACHED: usize = 100_000;

pub fn find(commands: &Commands, files: &Files, skipped: &mut Vec<Skipped>) -> Vec<Gate> {
    let (mut gates, budget) = (Vec::new(), Budget::new(MOST_REACHED));
    for (index, job) in commands.jobs.iter().enumerate().filter(|(_, job)| job.is_gate) {
        let mut generator: Option<Gate> = None;
        for (step_index, step) in job.steps.iter().enumerate().filter(|(_, step)| !step.may_fail) {
            let gate = |purpose, command: &str, line| Gate {
                purpose,
                tool: None,
                command: command.to_owned(),
                folder: step.folder.clone(),
                file: step.file.clone(),
                line: step.line + line,
                job: index,
                step: step_index,
                call: 0,
                is_narrow: false,
                is_on_windows: job.is_on_windows,
                reach: Arc::default(),
            };
            if let Some(tool) = step.action.as_deref().and_then(Tool::of_action) {
                let command = if tool.command == "golangci-lint" { "golangci-lint run" } else { tool.command };
                let reach =
                    Arc::new(commands.reach(files, calls(command).into_iter().map(|call| (call, String::new()))));
                gates.push(Gate { tool: Some(tool), reach, ..gate(tool.purpose, command, 0) });
            }
            for (call_index, call) in step.calls.iter().enumerate().filter(|(_, call)| !call.may_fail) {
                let reach = Arc::new(commands.reach(files, [(call.clone(), step.folder.clone())]));
                if !budget.spend(reach.calls.len() + reach.through.len()) {
                    skipped.push(Skipped { path: step.file.clone(), reason: Reason::TooLarge });
                    return gates;
                }
                let folder = call
                    .folder
                    .as_ref()
                    .and_then(|moved| path::join(&step.folder, moved))
                    .unwrap_or(step.folder.clone());
                let base = Gate {
                    reach: reach.clone(),
                    call: call_index,
                    folder,
                    ..gate(Purpose::Freshness, &call.text, call.line)
                };
                let mut tools: Vec<&Tool> = reach.tools().collect();
                tools.sort_by_key(|tool| (tool.purpose, tool.command));
                tools.dedup();
                let is_narrow = |tool| {
                    reach
                        .calls
                        .iter()
                        .filter(|call| Tool::of(call) == Some(tool))
                        .all(|call| call.folder.as_deref() != Some(""))
                };
                gates.extend(tools.iter().map(|&tool| Gate {
                    purpose: tool.purpose,
                    tool: Some(tool),
                    is_narrow: is_narrow(tool),
                    ..base.clone()
                }));
                if regex!(r"^git (diff.*--(exit-code|quiet)|status.*--porcelain)").is_match(&call.text) {
                    gates.extend(generator.take());
                } else if tools.is_empty()
                    && regex!(r"(?i-u)gen(erate|\b)|codegen|tidy|render|sqlc").is_match(&call.text)
                    && call.program() != "echo"
                {
                    generator = Some(base);
                } else if tools.is_empty() && !reach.through.is_empty() {
                    gates.extend(purpose_by_name(&call.text).map(|purpose| Gate {
                        purpose,
                        is_narrow: call.words[0].contains('/') || call.text.contains(".sh"),
                        ..base
                    }));
                }
            }
        }
    }
    gates
}

/// For a task or script that runs no tool that apex knows.
fn purpose_by_name(command: &str) -> Option<Purpose> {
    if regex!(r"(?i-u)\b(install|setup|prepare|build|upload|report)\b").is_match(command) {
        None
    } else if regex!(r"(?i-u)(\b|_)tests?\b").is_match(command) {
        Some(Purpose::Test)
    } else {
        regex!(r"(?i-u)\b(lint|check)\b").is_match(command).then_some(Purpose::Lint)
    }
}
