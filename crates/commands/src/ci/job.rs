//! A CI job and its steps, whichever service runs it.

use serde_json::Value;

use crate::shell::Call;

#[derive(Clone, Debug, Default)]
pub struct Job {
    pub file: String,
    pub name: String,
    /// It runs on proposed changes, and its failure counts.
    pub is_gate: bool,
    /// It runs only for changes to certain paths, or under some other condition.
    pub is_conditional: bool,
    /// Its scripts are PowerShell's, which apex would misread.
    pub is_on_windows: bool,
    /// The images of the services that run beside it, each with its line.
    pub services: Vec<(String, usize)>,
    /// The variables that it sets for all its steps.
    pub variables: Vec<String>,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, Default)]
pub struct Step {
    /// The workflow, or the local action, that holds it.
    pub file: String,
    pub line: usize,
    pub folder: String,
    pub calls: Vec<Call>,
    pub action: Option<String>,
    /// The action's inputs.
    pub inputs: Value,
    pub variables: Vec<String>,
    pub may_fail: bool,
    pub is_conditional: bool,
}
