//! CI jobs, and the checks among their steps that can fail a change.

mod github;
mod gitlab;

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Call, Commands, Purpose, Tool, calls, calls_in, in_folder};
use crate::limits::Budget;
use crate::model::{Reason, Skipped};
use crate::repo::Files;
use crate::{formats, path, regex, text};

/// Steps, jobs and their variables in one CI file, with its local actions and templates written out.
const MOST_STEPS: usize = 5000;
/// The commands that all gates reach together.
const MOST_REACHED: usize = 100_000;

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

/// One check on which CI fails a change.
#[derive(Clone, Debug)]
pub struct Gate {
    pub purpose: Purpose,
    pub tool: Option<&'static Tool>,
    /// As CI writes it.
    pub command: String,
    pub folder: String,
    pub file: String,
    pub line: usize,
    /// Its place in [`Commands::jobs`].
    pub job: usize,
    /// It guards one thing: a script of its own, or a tool that a script runs in a subfolder.
    pub is_narrow: bool,
    is_on_windows: bool,
    /// The tasks and scripts through which it runs.
    pub steps: BTreeSet<String>,
}

impl Gate {
    /// The subject of every `check:` insight about it, so that they join whichever analyzer made them.
    pub fn subject(&self) -> String {
        self.tool.map_or_else(|| self.local_command(), |tool| tool.command.to_owned())
    }

    /// Whether the command means the same outside CI.
    pub fn is_portable(&self) -> bool {
        !self.is_on_windows && !self.command.contains('$') && self.command.len() < 120
    }

    pub fn local_command(&self) -> String {
        let for_ci_only = regex!(r" --(?:output-)?(?:format|reporter|logger)[ =]\S*(?i-u:github|junit)\S*");
        in_folder(&self.folder, &for_ci_only.replace_all(&self.command, ""))
    }
}

/// A CI file's data, and a cursor through its text that finds each step's line.
struct Source {
    file: String,
    content: String,
    data: Value,
    /// An offset, and its line.
    cursor: std::cell::Cell<(usize, usize)>,
}

impl Source {
    fn read(files: &Files, file: &str, skipped: &mut Vec<Skipped>) -> Option<Self> {
        let content = files.text(file)?;
        let data = formats::yaml(&content)
            .map_err(|error| skipped.push(Skipped { path: file.to_owned(), reason: error.reason() }))
            .ok()?;
        Some(Self { file: file.to_owned(), content, data, cursor: (0, 1).into() })
    }

    /// The line of the next place where `value` starts, outside comments and step names.
    fn locate(&self, value: &str) -> usize {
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
    fn within_budget(
        &self,
        skipped: &mut Vec<Skipped>,
        read: impl FnOnce(&Budget, &mut Vec<Skipped>) -> Vec<Job>,
    ) -> Vec<Job> {
        let budget = Budget::new(MOST_STEPS);
        let jobs = read(&budget, skipped);
        skipped.extend(budget.is_spent().then(|| Skipped { path: self.file.clone(), reason: Reason::TooLarge }));
        if budget.is_spent() { Vec::new() } else { jobs }
    }

    fn script_step(&self, files: &Files, script: &str, folder: &str) -> Step {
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
fn weight(variables: &[String]) -> usize {
    1 + variables.len() / 100
}

fn keys(value: &Value) -> Vec<String> {
    formats::entries(value).map(|(name, _)| name.to_owned()).collect()
}

pub fn read_all(files: &Files, skipped: &mut Vec<Skipped>) -> Vec<Job> {
    let mut jobs = github::jobs(files, skipped);
    jobs.extend(gitlab::jobs(files, skipped));
    jobs
}

pub fn gates(commands: &Commands, files: &Files, skipped: &mut Vec<Skipped>) -> Vec<Gate> {
    let (mut gates, budget) = (Vec::new(), Budget::new(MOST_REACHED));
    for (index, job) in commands.jobs.iter().enumerate().filter(|(_, job)| job.is_gate) {
        let mut generator: Option<Gate> = None;
        for step in job.steps.iter().filter(|step| !step.may_fail) {
            let gate = |purpose, command: &str, line| Gate {
                purpose,
                tool: None,
                command: command.to_owned(),
                folder: step.folder.clone(),
                file: step.file.clone(),
                line: step.line + line,
                job: index,
                is_narrow: false,
                is_on_windows: job.is_on_windows,
                steps: BTreeSet::new(),
            };
            if let Some(tool) = step.action.as_deref().and_then(Tool::of_action) {
                let command = if tool.command == "golangci-lint" { "golangci-lint run" } else { tool.command };
                let steps = commands.reach(files, calls(command).into_iter().map(|call| (call, String::new()))).steps;
                gates.push(Gate { tool: Some(tool), steps, ..gate(tool.purpose, command, 0) });
            }
            for call in step.calls.iter().filter(|call| !call.may_fail) {
                let reach = commands.reach(files, [(call.clone(), step.folder.clone())]);
                if !budget.spend(reach.calls.len() + reach.steps.len()) {
                    skipped.push(Skipped { path: step.file.clone(), reason: Reason::TooLarge });
                    return gates;
                }
                let folder = call
                    .folder
                    .as_ref()
                    .and_then(|moved| path::join(&step.folder, moved))
                    .unwrap_or(step.folder.clone());
                let base =
                    Gate { steps: reach.steps.clone(), folder, ..gate(Purpose::Freshness, &call.text, call.line) };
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
                } else if tools.is_empty() && !reach.steps.is_empty() {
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

#[cfg(test)]
mod tests {
    use crate::testing::TestRepo;

    fn gates(files: &[(&str, &str)]) -> Vec<String> {
        let view = TestRepo::with(files).view();
        let gates = view.commands().unwrap().gates.iter();
        gates
            .map(|gate| {
                format!(
                    "{} at {}:{}",
                    gate.tool.map_or(gate.command.as_str(), |tool| tool.command),
                    gate.file,
                    gate.line
                )
            })
            .collect()
    }

    #[test]
    fn gates_are_followed_through_reusable_workflows_actions_and_tasks() {
        let found = gates(&[
            (
                ".github/workflows/ci.yml",
                "on: [pull_request]\njobs:\n  all:\n    uses: ./.github/workflows/checks.yml\n",
            ),
            (
                ".github/workflows/checks.yml",
                "on: workflow_call\njobs:\n  lint:\n    steps:\n      - uses: ./.github/actions/lint\n",
            ),
            (".github/actions/lint/action.yml", "runs:\n  using: composite\n  steps:\n    - run: make lint\n"),
            ("Makefile", "lint:\n\tnpm run check\n"),
            ("package.json", r#"{"scripts": {"check": "pre-commit run -a"}}"#),
            (".pre-commit-config.yaml", "repos:\n  - hooks:\n      - id: mypy\n"),
        ]);
        assert_eq!(
            found,
            ["pre-commit run at .github/actions/lint/action.yml:4", "mypy at .github/actions/lint/action.yml:4"]
        );
    }

    #[test]
    fn the_test_command_is_none_from_windows_and_has_no_flags_for_ci() {
        let command = |runner: &str| {
            let workflow = format!(
                "on: push\njobs:\n  a:\n    runs-on: {runner}\n    steps:\n      - run: rspec --format Github::Formatter spec\n"
            );
            let view = TestRepo::with(&[(".github/workflows/a.yml", &workflow)]).view();
            view.commands().unwrap().test_command(&view.files)
        };
        assert_eq!(
            [command("ubuntu-latest").as_deref(), command("windows-2022").as_deref()],
            [Some("rspec spec"), None]
        );
    }

    #[test]
    fn what_cannot_fail_a_change_is_no_gate() {
        let steps = "jobs:\n  a:\n    steps:\n      - run: mypy || true\n      - run: eslint .\n        continue-on-error: true\n";
        let nightly = "on:\n  schedule: []\n  push: {tags: [v1]}\njobs:\n  a:\n    steps:\n      - run: pytest\n";
        let found = gates(&[
            (".github/workflows/a.yml", &format!("on: pull_request\n{steps}")),
            (".github/workflows/b.yml", nightly),
        ]);
        assert_eq!(found, [""; 0]);
    }

    #[test]
    fn gitlab_jobs_come_through_includes_and_extends() {
        let found = gates(&[
            (".gitlab-ci.yml", "include:\n  - local: /ci/jobs.yml\nslow:\n  when: manual\n  script: pytest\n"),
            (
                "ci/jobs.yml",
                ".base:\n  script:\n    - go generate ./...\n    - git diff --exit-code\nfresh:\n  extends: .base\n",
            ),
        ]);
        assert_eq!(found, ["go generate ./... at ci/jobs.yml:3"]);
    }
}
