//! One parsed CI file.

use apex_files::{Files, formats};
use apex_model::limits::Budget;
use apex_model::{Reason, Skipped, path, regex, text};
use serde_json::Value;

use super::job::{Job, Step};
use crate::shell::calls_in;

/// Steps, jobs and their variables in one CI file, with its local actions and templates written out.
pub const MOST_STEPS: usize = 5000;

/// A CI file's data, and a cursor through its text that finds each step's line.
pub struct Source {
    pub file: String,
    pub content: String,
    pub data: Value,
    /// An offset, and its line.
    cursor: std::cell::Cell<(usize, usize)>,
}

impl Source {
    pub fn read(files: &Files, file: &str, skipped: &mut Vec<Skipped>) -> Option<Self> {
        let content = files.text(file)?;
        let data = formats::yaml(&content)
            .map_err(|error| skipped.push(Skipped { path: file.to_owned(), reason: error.reason() }))
            .ok()?;
        Some(Self { file: file.to_owned(), content, data, cursor: (0, 1).into() })
    }

    /// The line of the next place where `value` starts, outside comments and step names.
    pub fn locate(&self, value: &str) -> usize {
        let needle = value.lines().next().unwrap_or("").trim();
        let is_value =
            |at: &usize| !regex!(r"^\s*(#|(- )?name:)").is_match(self.content[..*at].rsplit('\n').next().unwrap_or(""));
        let from = |start: usize, needle: &str| {
            self.content[start..].match_indices(needle).map(|(at, _)| start + at).find(is_value)
        };
        let first_word = needle.split(' ').next().unwrap_or("");
        let (cursor, line) = self.cursor.get();
        let found =
            from(cursor, needle).or_else(|| from(0, needle)).or_else(|| from(cursor, first_word)).unwrap_or(cursor);
        let (start, line) = if found >= cursor { (cursor, line) } else { (0, 1) };
        let line = line + text::line_at(&self.content[start..], found - start) - 1;
        self.cursor.set((found, line));
        line
    }

    /// The jobs that `read` finds within a budget; none, and the file is named, if that does not suffice.
    pub fn within_budget(
        &self,
        skipped: &mut Vec<Skipped>,
        read: impl FnOnce(&Budget, &mut Vec<Skipped>) -> Vec<Job>,
    ) -> Vec<Job> {
        let budget = Budget::new(MOST_STEPS);
        let jobs = read(&budget, skipped);
        skipped.extend(budget.is_spent().then(|| Skipped { path: self.file.clone(), reason: Reason::TooLarge }));
        if budget.is_spent() { Vec::new() } else { jobs }
    }

    pub fn script_step(&self, files: &Files, script: &str, folder: &str) -> Step {
        let folder = path::join("", folder).filter(|folder| !folder.contains('$')).unwrap_or_default();
        Step {
            file: self.file.clone(),
            line: self.locate(script),
            folder,
            calls: calls_in(files, script),
            ..Step::default()
        }
    }
}

/// What a job or step costs of the budget, with the variables that are copied into it.
pub fn weight(variables: &[String]) -> usize {
    1 + variables.len() / 100
}

pub fn keys(value: &Value) -> Vec<String> {
    formats::entries(value).map(|(name, _)| name.to_owned()).collect()
}
