//! All that some commands run, and the one answer to "does this run that?".

use std::collections::BTreeSet;

use apex_model::{TaskId, path};

use crate::declared::manifest::{Manifest, Task};
use crate::shell::Call;
use crate::tools::{Purpose, Tool};

#[derive(Debug, Default)]
pub struct Reach {
    /// The folder of each is from the root.
    pub calls: Vec<Call>,
    /// The repository's own tasks and scripts on the way.
    pub through: BTreeSet<Reached>,
    /// It starts something that apex cannot see into, which may run anything.
    pub is_open: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reached {
    Task(TaskId),
    /// A script or program, by its path.
    Script(String),
}

impl Reached {
    pub fn name(&self) -> &str {
        match self {
            Self::Task(task) => &task.name,
            Self::Script(file) => path::name(file),
        }
    }
}

impl Reach {
    /// The tasks of `manifest` that it goes through.
    pub fn tasks_of<'a>(&'a self, manifest: &'a Manifest) -> impl Iterator<Item = &'a Task> {
        let names = self.through.iter().filter_map(|reached| match reached {
            Reached::Task(task) if task.runner == manifest.runner && task.folder == manifest.folder => Some(&task.name),
            _ => None,
        });
        let names: Vec<&String> = names.collect();
        manifest.tasks.iter().filter(move |task| names.binary_search(&&task.name).is_ok())
    }

    /// The tools whose failure fails the command.
    pub fn tools(&self) -> impl Iterator<Item = &'static Tool> + '_ {
        self.calls.iter().filter(|call| !call.may_fail).filter_map(Tool::of)
    }

    pub fn runs_any(&self, purpose: Purpose) -> bool {
        self.tools().any(|tool| tool.purpose == purpose)
    }

    /// Whether this runs `other`, or at least `tool`, where that is all that matters of it.
    pub fn runs(&self, other: &Self, tool: Option<&Tool>) -> bool {
        let has_all_its_tasks = !other.through.is_empty() && other.through.is_subset(&self.through);
        has_all_its_tasks
            || tool.is_some_and(|tool| self.calls.iter().filter_map(Tool::of).any(|own| own.stands_in_for(tool)))
    }
}
