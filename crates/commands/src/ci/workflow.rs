//! One parsed CI file.

use apex_files::formats::{self, Located};
use apex_files::{Files, Target};
use apex_model::limits::Budget;
use apex_model::{Reason, Skipped, path, text};
use serde_json::Value;

use super::job::{Job, Step};
use crate::ci::job::{Service, Variable};
use crate::shell::{Call, calls_in};

/// Steps, jobs and their variables in one CI file, with its local actions and templates written out.
pub const MOST_STEPS: usize = 5000;

/// A workflow, a local action, or a file of GitLab CI.
pub struct Workflow {
    pub file: String,
    pub content: String,
    pub data: Located,
}

impl Workflow {
    pub fn read(files: &Files, file: &str, skipped: &mut Vec<Skipped>) -> Option<Self> {
        let Target::File(real) = files.resolve(file) else { return None };
        let content =
            files.read(&real).map_err(|reason| skipped.push(Skipped { path: file.to_owned(), reason })).ok()?;
        let data = formats::yaml(&content)
            .map_err(|error| skipped.push(Skipped { path: file.to_owned(), reason: error.reason() }))
            .ok()?;
        Some(Self { file: file.to_owned(), content, data })
    }

    /// The jobs that `read` finds within a budget; none, and the file is named, if that does not suffice.
    pub(super) fn within_budget(
        &self,
        skipped: &mut Vec<Skipped>,
        read: impl FnOnce(&Budget, &mut Vec<Skipped>) -> Vec<Job>,
    ) -> Vec<Job> {
        let budget = Budget::new(MOST_STEPS);
        let jobs = read(&budget, skipped);
        skipped.extend(budget.is_spent().then(|| Skipped { path: self.file.clone(), reason: Reason::TooLarge }));
        if budget.is_spent() { Vec::new() } else { jobs }
    }

    /// The step that runs `script`, which is a string of this file.
    pub(super) fn script_step(&self, files: &Files, script: &Value, folder: &str) -> Step {
        let written_folder = folder.to_owned();
        let folder = path::join("", folder).filter(|folder| !folder.contains('$')).unwrap_or_default();
        let lines = self.data.lines(script);
        // The parser puts a block's start at its first line that is not blank.
        let mut calls = calls_in(files, script.as_str().unwrap_or("").trim_start_matches('\n'));
        calls = calls.into_iter().flat_map(|call| side_by_side(files, call, script.as_str().unwrap_or(""))).collect();
        if !lines.is_line_for_line {
            calls.iter_mut().for_each(|call| call.line = 0);
        }
        Step { file: self.file.clone(), line: lines.value, folder, written_folder, calls, ..Step::default() }
    }

    pub(super) fn variables(&self, table: &Value) -> Vec<Variable> {
        let variable = |(name, value): (&str, &Value)| Variable {
            name: name.to_owned(),
            is_computed: value.as_str().is_some_and(|text| text.contains("${{")),
            file: self.file.clone(),
            line: self.data.line(value),
        };
        formats::entries(table).map(variable).collect()
    }

    /// `service` is an image, or a table that has one under `image_key`.
    pub(super) fn service(&self, service: &Value, image_key: &str) -> Option<Service> {
        let image = service.get(image_key).unwrap_or(service);
        // Docker writes `[address:]outer:inner`.
        let outer = |ports: &str| ports.rsplit(':').nth(1).unwrap_or(ports).parse().ok();
        Some(Service {
            image: image.as_str()?.to_owned(),
            ports: formats::strings(&service["ports"]).filter_map(outer).collect(),
            file: self.file.clone(),
            line: self.data.lines(image).value,
        })
    }
}

/// What a job or step costs of the budget, with the variables that are copied into it.
pub fn weight(variables: &[Variable]) -> usize {
    1 + variables.len() / 100
}

/// Each command that `concurrently` starts is a check of its own.
fn side_by_side(files: &Files, call: Call, script: &str) -> Vec<Call> {
    if call.program() != "concurrently" {
        return vec![call];
    }
    let script = script.trim_start_matches('\n');
    let inner = call.arguments().iter().filter(|command| command.contains(' ')).flat_map(|command| {
        let start = command.rsplit("${_}").next().and_then(|end| script.find(end));
        let line = start.map_or(call.line, |at| text::line_at(script, at) - 1);
        let outer = call.folder.clone();
        calls_in(files, command).into_iter().map(move |inner| {
            let folder =
                outer.as_deref().zip(inner.folder.as_deref()).and_then(|(outer, inner)| path::join(outer, inner));
            Call { line, folder, ..inner }
        })
    });
    inner.collect()
}
