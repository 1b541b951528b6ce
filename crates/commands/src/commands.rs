//! A repository's manifests and CI jobs, and the lookups over them.

use apex_files::Files;
use apex_model::{Runner, Skipped, TaskId, path};

use crate::ci::gate::Gate;
use crate::ci::job::Job;
use crate::ci::policies::Policy;
use crate::ci::workflow::Workflow;
use crate::declared::manifest::Manifest;
use crate::invocation::Invocation;
use crate::managers::package_manager;
use crate::reach::Reach;
use crate::shell::in_folder;
use crate::tools::Purpose;

#[derive(Default)]
pub struct Commands {
    pub manifests: Vec<Manifest>,
    /// Those of GitHub Actions that parse.
    pub workflows: Vec<Workflow>,
    pub jobs: Vec<Job>,
    /// The checks on which CI fails a change.
    pub gates: Vec<Gate>,
    /// What CI asks of a pull request besides its code.
    pub policies: Vec<Policy>,
    /// All that the repository's git hooks run.
    pub hooks: Reach,
    pub skipped: Vec<Skipped>,
}

impl Commands {
    pub fn of(&self, runner: Runner) -> impl Iterator<Item = &Manifest> {
        self.manifests.iter().filter(move |manifest| manifest.runner == runner)
    }

    /// The manifests of the project itself, without those of its examples and fixtures.
    pub fn own(&self) -> impl Iterator<Item = &Manifest> {
        self.manifests.iter().filter(|manifest| manifest.is_own)
    }

    /// The manifest that `runner` finds when started in `folder`.
    pub fn nearest(&self, runner: Runner, folder: &str) -> Option<&Manifest> {
        path::upwards(folder).find_map(|folder| self.of(runner).find(|manifest| manifest.folder == folder))
    }

    /// The task that `runner` looks for when started in `folder`, whether or not it is declared.
    pub fn task_id(&self, runner: Runner, folder: &str, name: &str) -> TaskId {
        let folder = self.nearest(runner, folder).map_or("", |manifest| &manifest.folder);
        TaskId { runner, folder: folder.to_owned(), name: name.to_owned() }
    }

    /// The task that a command line asks for, in the workspace member or folder that its flags select.
    pub fn task_asked_for(&self, wanted: &Invocation, folder: &str) -> TaskId {
        let folder = wanted.folder_from(folder).unwrap_or_default();
        let member = self.of(wanted.runner).find(|found| wanted.member.is_some() && found.package == wanted.member);
        self.task_id(wanted.runner, member.map_or(&folder, |member| &member.folder), &wanted.name)
    }

    /// What to type at the root to run a task.
    pub fn command_for(&self, files: &Files, manifest: &Manifest, task: &str) -> String {
        let manager = |fallback| package_manager(files, manifest.runner, &manifest.folder).unwrap_or(fallback);
        let command = match manifest.runner {
            Runner::Node => format!("{} run {task}", manager("npm")),
            // An entry point has no script. poe runs the other tasks, where pdm does not.
            Runner::Python
                if manager("uv") != "pdm"
                    && manifest.task(task).is_some_and(|task| !task.scripts.is_empty() || !task.needs.is_empty()) =>
            {
                format!("{} run poe {task}", manager("uv"))
            }
            Runner::Python => format!("{} run {task}", manager("uv")),
            runner => format!("{} {task}", runner.prefix()),
        };
        in_folder(&manifest.folder, &command)
    }

    /// The run of the tests in CI that an agent can best repeat: not in a browser, and not tied to CI.
    pub fn test_gate(&self) -> Option<&Gate> {
        let in_browser = |gate: &Gate| gate.tool.is_some_and(|tool| matches!(tool.name(), "playwright" | "cypress"));
        self.gates
            .iter()
            .filter(|gate| gate.purpose == Purpose::Test)
            .min_by_key(|gate| (!gate.is_portable(), in_browser(gate)))
    }

    /// How to run the tests: as CI does, else by the task named for it, else by the ecosystem's convention.
    pub fn test_command(&self, files: &Files) -> Option<String> {
        let by_task = || {
            let mut at_root = self.own().filter(|manifest| manifest.folder.is_empty());
            at_root.find_map(|manifest| {
                let task = ["test", "tests", "spec"].iter().find_map(|name| manifest.task(name))?;
                (!task.scripts.concat().contains("no test specified"))
                    .then(|| self.command_for(files, manifest, &task.name))
            })
        };
        let by_ci = || self.test_gate().filter(|gate| gate.is_portable()).map(Gate::local_command);
        let by_convention = || {
            let conventions = [
                ("Cargo.toml", "cargo test"),
                ("go.mod", "go test ./..."),
                ("gradlew", "./gradlew test"),
                ("pom.xml", "mvn test"),
                ("Package.swift", "swift test"),
                ("mix.exs", "mix test"),
                ("pytest.ini", "pytest"),
            ];
            conventions.iter().find(|(file, _)| files.exists(file)).map(|(_, command)| (*command).to_owned())
        };
        by_task().or_else(by_ci).or_else(by_convention)
    }
}
