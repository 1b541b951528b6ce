//! A CI job and its steps, whichever service runs it.

use serde_json::Value;

use crate::shell::Call;

#[derive(Clone, Debug, Default)]
pub struct Job {
    pub file: String,
    pub name: String,
    /// The name that its check has on a pull request.
    pub title: String,
    /// It runs on proposed changes, and its failure counts.
    pub is_gate: bool,
    /// It runs only for changes to these globs, if there are any.
    pub paths: Vec<String>,
    /// A change to nothing but these globs does not start it.
    pub paths_ignored: Vec<String>,
    /// Its scripts are PowerShell's, which apex would misread.
    pub is_on_windows: bool,
    pub services: Vec<Service>,
    /// The variables that it sets for all its steps.
    pub variables: Vec<Variable>,
    pub steps: Vec<Step>,
}

/// A container that runs beside a job.
#[derive(Clone, Debug)]
pub struct Service {
    pub image: String,
    /// The ports on which the job reaches it.
    pub ports: Vec<u16>,
    pub file: String,
    pub line: usize,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    /// Its value comes from a secret, a matrix or an earlier step.
    pub is_computed: bool,
    pub file: String,
    pub line: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Step {
    /// The workflow, or the local action, that holds it.
    pub file: String,
    /// The line of its action, or the first of its script.
    pub line: usize,
    /// Its place in the job's own list. The steps of a local action have that of the step that uses it.
    pub position: usize,
    pub name: String,
    pub folder: String,
    /// The line of each counts from the step's.
    pub calls: Vec<Call>,
    pub action: Option<String>,
    /// The action's inputs.
    pub inputs: Value,
    pub variables: Vec<Variable>,
    pub may_fail: bool,
    pub is_conditional: bool,
}
