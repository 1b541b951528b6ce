//! The tasks and packages that one runner finds in one folder.

use apex_files::formats::{Located, entries};
use apex_model::{Runner, TaskId, path};
use serde::{Deserialize, Serialize};

/// Of one manifest with all that it includes. Lists of tox environments reach about a thousand.
const MOST_TASKS: usize = 3000;

/// Variables and shared recipes multiply a manifest's text.
pub const MOST_SCRIPT_BYTES: usize = 8 << 20;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Task {
    pub name: String,
    /// Where it is declared, which may be a file that the manifest includes.
    pub file: String,
    pub line: usize,
    pub scripts: Vec<String>,
    /// The tasks of the same manifest that it also runs.
    pub needs: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dependency {
    pub name: String,
    pub file: String,
    pub line: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub runner: Runner,
    pub file: String,
    /// Where its tasks run.
    pub folder: String,
    pub is_own: bool,
    /// It may declare tasks that cannot be seen without running it.
    pub is_open: bool,
    pub package: Option<String>,
    pub tasks: Vec<Task>,
    /// Cargo targets, and the modules of a Gradle or Maven build.
    pub targets: Vec<String>,
    pub dependencies: Vec<Dependency>,
    pub(super) includes: Vec<Include>,
    pub(super) script_bytes: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Include {
    /// Files or globs, from the including file. Every one that exists is read.
    pub(super) patterns: Vec<String>,
    /// What goes before the names of its tasks.
    pub(super) prefix: String,
    pub(super) is_optional: bool,
}

impl Manifest {
    pub(super) fn empty(runner: Runner, file: &str) -> Self {
        Self {
            runner,
            file: file.to_owned(),
            folder: path::parent(file).to_owned(),
            is_own: true,
            is_open: false,
            package: None,
            tasks: Vec::new(),
            targets: Vec::new(),
            dependencies: Vec::new(),
            includes: Vec::new(),
            script_bytes: 0,
        }
    }

    pub fn task_id(&self, name: &str) -> TaskId {
        TaskId { runner: self.runner, folder: self.folder.clone(), name: name.to_owned() }
    }

    /// The task of this name, or the pattern that covers it.
    pub fn task(&self, name: &str) -> Option<&Task> {
        let exact = self.tasks.iter().find(|task| task.name == name);
        exact.or_else(|| self.tasks.iter().find(|task| matches_wildcard(&task.name, name)))
    }

    /// The tasks that a name or a pattern such as `lint:*` selects.
    pub fn matching<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Task> {
        self.tasks.iter().filter(move |task| task.name == name || matches_wildcard(name, &task.name))
    }

    /// Whether it is past a limit, so that a reader need not go on.
    pub(super) fn is_full(&self) -> bool {
        self.tasks.len() > MOST_TASKS || self.script_bytes > MOST_SCRIPT_BYTES
    }

    pub(super) fn declare(&mut self, line: usize, name: &str, scripts: Vec<String>, needs: Vec<String>) {
        self.script_bytes += scripts.iter().chain(&needs).map(|text| text.len() + size_of::<String>()).sum::<usize>();
        self.tasks.push(Task { name: name.to_owned(), file: self.file.clone(), line, scripts, needs });
    }

    pub(super) fn depend(&mut self, line: usize, name: &str) {
        self.dependencies.push(Dependency { name: name.to_owned(), file: self.file.clone(), line });
    }

    /// Takes each key of these tables as a dependency.
    pub(super) fn depend_on_keys(&mut self, data: &Located, tables: &[&str]) {
        for (name, entry) in tables.iter().flat_map(|table| entries(&data[table])) {
            self.depend(data.line(entry), name);
        }
    }

    pub(super) fn absorb(&mut self, other: Self, prefix: &str) {
        self.script_bytes += other.script_bytes;
        self.is_open |= other.is_open;
        self.package = self.package.take().or(other.package);
        self.targets.extend(other.targets);
        self.dependencies.extend(other.dependencies);
        for mut task in other.tasks {
            task.name.insert_str(0, prefix);
            task.needs.iter_mut().for_each(|need| need.insert_str(0, prefix));
            self.tasks.push(task);
        }
    }
}

/// Make writes its wildcard as `%`, and the other runners as `*`.
fn matches_wildcard(pattern: &str, name: &str) -> bool {
    pattern
        .split_once(['*', '%'])
        .is_some_and(|(start, end)| name.starts_with(start) && name.ends_with(end.rsplit('*').next().unwrap_or(end)))
}

pub fn owned<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    texts.into_iter().map(str::to_owned).collect()
}
