//! Finds, from the names that GitHub shows, the job and step in the workflow files and what they run.

use std::collections::BTreeMap;

use apex_commands::{Commands, Gate, Purpose, Tool, Workflow, calls};
use apex_files::Files;
use apex_files::formats::{entries, items};
use apex_model::{Evidence, path, regex};
use serde_json::Value;

use super::steps;

pub struct Workflows<'a> {
    commands: &'a Commands,
    /// `None` for a file that does not parse.
    by_file: BTreeMap<&'a str, Option<&'a Workflow>>,
}

/// What the checkout knows of a step that ran.
#[derive(Default)]
pub struct Definition<'a> {
    /// The job's id, or its name without the matrix's values.
    pub job: String,
    /// The step's name as the file has it.
    pub step: String,
    /// The checks in it.
    pub gates: Vec<&'a Gate>,
    /// What to type at the root to do the same.
    pub command: Option<String>,
    /// The workflow file, and the step's line.
    pub place: Option<(&'a str, usize)>,
    /// It sums up other jobs, or checks a title or a label: it can change its mind without any change to the code.
    pub is_bookkeeping: bool,
    /// It fetches, installs, uploads or reports, so no change to the code is to blame when it fails.
    pub is_chore: bool,
}

impl<'a> Workflows<'a> {
    pub fn read(files: &'a Files, commands: &'a Commands) -> Self {
        let paths = files.under(".github/workflows").iter().map(|file| file.path.as_str());
        let parsed = |file: &'a str| (file, commands.workflows.iter().find(|workflow| workflow.file == file));
        let by_file = paths.filter(|file| matches!(path::extension(file), "yml" | "yaml")).map(parsed).collect();
        Self { commands, by_file }
    }

    /// Deleted since, or one of GitHub's own: nobody can change it here. A checkout without workflows proves nothing.
    pub fn is_gone(&self, file: &str) -> bool {
        file.starts_with("dynamic/")
            || (file.starts_with(".github/") && !self.by_file.is_empty() && !self.by_file.contains_key(file))
    }

    pub fn has_gates(&self, file: &str) -> bool {
        self.commands.gates.iter().any(|gate| self.commands.jobs[gate.job].file == file)
    }

    pub fn cite(&self, (file, line): (&str, usize), detail: &str) -> Option<Evidence> {
        Some(Evidence::line(file, &(*self.by_file.get(file)?)?.content, line, detail))
    }

    pub fn cite_file(&self, file: &str, detail: &str) -> Option<Evidence> {
        self.by_file.contains_key(file).then(|| Evidence::file(file, detail))
    }

    /// `None` when the workflow, the job or the step has been removed since.
    pub fn define(&self, file: &str, job: &str, step: &str) -> Option<Definition<'a>> {
        let mut definition = match self.by_file.get(file).copied().flatten().filter(|found| !found.data.is_null()) {
            _ if self.is_gone(file) => return None,
            Some(workflow) => self.search(workflow, job, step, 0)?,
            None => self.by_name(job, step),
        };
        if definition.gates.is_empty() {
            definition.is_bookkeeping |= [job, step].into_iter().any(steps::names_bookkeeping);
            definition.is_chore |= steps::names_chore(step);
        }
        Some(definition)
    }

    /// A reusable workflow's jobs are shown as `caller / callee`.
    fn search(&self, workflow: &'a Workflow, shown: &str, step: &str, depth: usize) -> Option<Definition<'a>> {
        /// GitHub nests reusable workflows no deeper; it also ends a cycle.
        const DEEPEST: usize = 10;
        if depth >= DEEPEST {
            return None;
        }
        let mut jobs: Vec<(&str, &Value)> = entries(&workflow.data["jobs"]).collect();
        // A name that is all expression fits anything, so the most literal names are tried first.
        jobs.sort_by_key(|(id, job)| std::cmp::Reverse(literal_length(job["name"].as_str().unwrap_or(id))));
        jobs.into_iter().find_map(|(id, job)| {
            let name = job["name"].as_str().unwrap_or(id);
            let is_named = |shown: &str| fits(name, shown) || fits(&format!("{name} (${{{{}}}}"), shown);
            let Some(called) = job["uses"].as_str() else {
                return is_named(shown).then(|| self.step_of(workflow, id, job, step)).flatten();
            };
            let (at, _) = shown.match_indices(" / ").find(|(at, _)| is_named(&shown[..*at]))?;
            match called.strip_prefix("./").and_then(|local| *self.by_file.get(local)?) {
                Some(inner) => self.search(inner, &shown[at + 3..], step, depth + 1),
                None => Some(self.by_name(shown, step)),
            }
        })
    }

    fn step_of(&self, workflow: &'a Workflow, id: &str, job: &Value, shown: &str) -> Option<Definition<'a>> {
        let file = workflow.file.as_str();
        let mut definition = Definition {
            job: id.to_owned(),
            step: shown.to_owned(),
            place: Some((file, workflow.data.line(job))),
            ..Definition::default()
        };
        let titled = items(&job["steps"]).iter().enumerate().map(|(position, step)| (title(step), position, step));
        let named = titled.filter(|(title, ..)| fits(title, shown));
        let Some((title, position, step)) = named.rev().max_by_key(|(title, ..)| literal_length(title)) else {
            return (shown.is_empty() || steps::is_implicit(shown)).then_some(definition);
        };
        let (script, action) = (step["run"].as_str().unwrap_or(""), step["uses"].as_str().unwrap_or(""));
        let calls = calls(script);
        // What such a step finds is put right by the generator in an earlier one.
        let compares = calls.iter().any(|call| regex!(r"^git (diff|status)").is_match(&call.text));
        let is_in_step = |gate: &&Gate| {
            let own = &self.commands.jobs[gate.job];
            let is_here = own.steps[gate.step].position == position || compares && gate.purpose == Purpose::Freshness;
            own.file == file && own.name == id && is_here
        };
        let folder = [step, &job["defaults"]["run"], &workflow.data["defaults"]["run"]]
            .iter()
            .find_map(|level| level["working-directory"].as_str())
            .map_or(Some(String::new()), |folder| path::join("", folder).filter(|folder| !folder.contains('$')));
        definition.gates = self.commands.gates.iter().filter(is_in_step).collect();

        if definition.gates.is_empty() {
            definition.command = folder.and_then(|folder| steps::plain_command(script, &folder));
            definition.is_bookkeeping = steps::sums_up(job, step, &calls);
            definition.is_chore = steps::is_chore(shown, action, &calls, definition.command.is_some());
        } else {
            definition.command = steps::gate_commands(&definition.gates);
        }
        let shown_by = ["name", "run", "uses"].iter().find_map(|key| step.get(key)).unwrap_or(step);
        definition.place = Some((file, workflow.data.lines(shown_by).value));
        definition.step = title;
        Some(definition)
    }

    /// Without the file there is only the name, which for a step that has none is its command.
    fn by_name(&self, job: &str, step: &str) -> Definition<'a> {
        let typed = step.strip_prefix("Run ").unwrap_or("");
        // A fork can name a step anything, so only a known tool is ever recommended.
        let is_tool = matches!(calls(typed).as_slice(), [call] if Tool::of(call).is_some() && call.text == typed);
        Definition {
            job: regex!(r" \([^/]*").replace_all(job, " ").trim().to_owned(),
            step: step.to_owned(),
            gates: self.commands.gates.iter().filter(|gate| gate.command == typed).collect(),
            command: (is_tool && !typed.contains('$')).then(|| typed.to_owned()),
            ..Definition::default()
        }
    }
}

/// The name that GitHub shows for a step. An action's version is left open, since it is often raised.
fn title(step: &Value) -> String {
    match (step["name"].as_str(), step["uses"].as_str().map(|action| action.split_once('@').ok_or(action))) {
        (Some(name), _) => name.trim().to_owned(),
        (None, Some(Ok((action, _)))) => format!("Run {action}@${{{{}}}}"),
        (None, Some(Err(local))) => format!("Run ${{{{}}}}{}", local.trim_start_matches("./")),
        (None, None) => {
            format!("Run {}", step["run"].as_str().unwrap_or("").trim().lines().next().unwrap_or("").trim())
        }
    }
}

fn literals(template: &str) -> impl Iterator<Item = &str> {
    regex!(r"\$\{\{.*?\}\}").split(template)
}

fn literal_length(template: &str) -> usize {
    literals(template).map(str::len).sum()
}

/// Whether `template`, in which each `${{ }}` stands for any text, can be shown as `shown`.
fn fits(template: &str, shown: &str) -> bool {
    let pieces: Vec<&str> = literals(template).collect();
    let [first, middle @ .., last] = pieces.as_slice() else { return template == shown };
    let rest = middle.iter().fold(shown.strip_prefix(first), |rest, piece| Some(rest?.split_once(piece)?.1));
    !shown.is_empty() && rest.is_some_and(|rest| rest.ends_with(last))
}

#[cfg(test)]
mod tests {
    use apex_workspace::testing::TestRepo;

    use super::*;

    const CI: &str = r#"on: pull_request
jobs:
  test:
    name: Test on ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - name: Unit tests
        run: pytest -q
      - run: npm run build
        working-directory: web
      - name: Shard ${{ matrix.shard }}
        run: pytest --shard ${{ matrix.shard }}
      - run: npm ci
      - name: Drift
        run: |
          ./tools/sync
          git diff --stat
  fresh:
    steps:
      - run: go generate ./...
      - run: git diff --exit-code
  shared:
    uses: ./.github/workflows/lint.yml
  done:
    needs: [test]
    steps:
      - name: Decide
        run: echo '${{ toJSON(needs) }}' | jq -e 'all(.result == "success")'
"#;
    const LINT: &str = "on: workflow_call\njobs:\n  lint:\n    steps:\n      - uses: ./.github/actions/types\n      - uses: psf/black@stable\n";

    fn with_definition<T>(job: &str, step: &str, look: impl Fn(Definition) -> T) -> Option<T> {
        let types = "runs:\n  using: composite\n  steps:\n    - run: mypy src\n";
        let files = [
            (".github/workflows/ci.yml", CI),
            (".github/workflows/lint.yml", LINT),
            (".github/actions/types/action.yml", types),
        ];
        let repo = TestRepo::with(&files);
        let view = repo.open();
        Workflows::read(&view.files, view.commands().unwrap()).define(".github/workflows/ci.yml", job, step).map(look)
    }

    #[test]
    fn a_step_is_found_through_matrices_reusable_workflows_and_actions() {
        for (job, step, command, line) in [
            ("Test on linux", "Unit tests", Some("pytest -q"), 7),
            ("Test on linux", "Run npm run build", Some("cd web && npm run build"), 9),
            ("Test on linux", "Shard 3", Some("pytest"), 11),
            ("Test on linux", "Drift", Some("./tools/sync && git diff --stat"), 14),
            ("fresh", "Run git diff --exit-code", Some("go generate ./..."), 21),
            ("shared / lint (3.12)", "Run /./.github/actions/types", Some("mypy src"), 5),
            ("shared / lint", "Run psf/black@24", Some("black"), 6),
        ] {
            let found = with_definition(job, step, |found| (found.command, found.place.unwrap().1));
            assert_eq!(found, Some((command.map(str::to_owned), line)), "{step}");
        }
    }

    #[test]
    fn removed_steps_roll_ups_and_chores_are_told_apart() {
        let kind = |job, step| with_definition(job, step, |found| (found.is_bookkeeping, found.is_chore));
        assert_eq!(kind("Test on linux", "Old check"), None);
        assert_eq!(kind("Test on linux", "Unit tests"), Some((false, false)));
        assert_eq!(kind("Test on linux", "Run actions/checkout@v4"), Some((false, true)));
        assert_eq!(kind("Test on linux", "Run npm ci"), Some((false, true)));
        assert!(kind("done", "Decide").unwrap().0);
    }
}
