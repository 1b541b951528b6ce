//! What the rules know of the repository, and of the session before them.

use apex_commands::{Call, Commands, Manifest, Task, Wanted};
use apex_files::Files;
use apex_guides::{Catalogue, Category, ContextFile, Trigger};
use apex_model::{Availability, Evidence, Subject, path, regex, text};
use apex_sessions::checkout::Checkout;
use apex_sessions::session::{Event, EventId, Run, Session};
use apex_workspace::{Scan, Workspace};
use rayon::prelude::*;

use crate::prohibitions::{self, Prohibition};
use crate::setup::{self, SetupError};
use crate::versions::Versions;

pub struct Facts<'a> {
    pub workspace: &'a Workspace,
    pub now: i64,
    pub files: &'a Files,
    pub context: &'a Catalogue,
    pub commands: &'a Commands,
    pub prohibitions: Vec<Prohibition<'a>>,
    /// The instructions, the agents' settings and hooks, and the files that declare tasks, as they changed.
    pub guides: Vec<Versions>,
    pub settings: Vec<Versions>,
    pub task_files: Vec<Versions>,
}

impl<'a> Facts<'a> {
    pub fn collect(scan: &Scan<'a>) -> Availability<Self> {
        let (workspace, now) = (scan.workspace, scan.now.as_second());
        let (context, commands) = (workspace.context()?, workspace.commands()?);
        let read = |mut files: Vec<&str>| {
            files.sort_unstable();
            files.dedup();
            files.par_iter().map(|file| Versions::read(workspace, file, now)).collect()
        };
        let settings = context.own().filter(|file| matches!(file.category, Category::Settings | Category::Hook));
        let at_root = commands.own().filter(|manifest| manifest.folder.is_empty());
        Ok(Self {
            workspace,
            now,
            files: &workspace.files,
            context,
            commands,
            prohibitions: prohibitions::prohibitions(context),
            guides: read(context.instructions().map(|file| file.path.as_str()).collect()),
            settings: read(settings.map(|file| file.path.as_str()).collect()),
            task_files: read(
                at_root
                    .flat_map(|manifest| manifest.tasks.iter().map(|task| task.file.as_str()).chain([&*manifest.file]))
                    .collect(),
            ),
        })
    }

    /// The most eagerly loaded line that `names` something.
    pub fn instruction(&self, names: impl Fn(&str) -> bool, subject: &str, detail: &str) -> Option<Evidence> {
        let naming = self.context.instructions().filter(|file| names(file.text()));
        let file = naming.min_by_key(|file| file.trigger())?;
        Some(file.quote(file.text().lines().position(&names)? + 1, subject, detail))
    }

    /// When a guide that agents load without being asked last gained a line of which `holds` is true.
    pub fn last_told(&self, holds: impl Fn(&str) -> bool) -> Option<i64> {
        let is_eager = |guide: &&Versions| {
            self.context.get(&guide.file).and_then(ContextFile::trigger).is_some_and(|trigger| trigger <= Trigger::Glob)
        };
        self.guides.iter().filter(is_eager).filter_map(|guide| guide.gained_line(&holds)).max()
    }

    /// The declared task that a call starts, when it starts exactly one.
    pub fn task(&self, call: &Call, folder: &str) -> Option<(&'a Manifest, &'a Task)> {
        let wanted = apex_commands::invocations(call);
        let tasks: Vec<_> = wanted.iter().flat_map(|wanted| self.commands.tasks_for(wanted, folder)).collect();
        let named =
            wanted.iter().filter(|wanted| matches!(wanted.wanted, Wanted::Task | Wanted::TaskOrProgram)).count();
        if let ([(manifest, task)], 1) = (&tasks[..], named) {
            manifest.is_own.then_some((manifest, task))
        } else {
            None
        }
    }

    /// The task that [`Stretch::sole_task`] gave this name.
    pub fn task_named(&self, command: &str) -> Option<(&'a Manifest, &'a Task)> {
        let call = apex_commands::calls(command).pop()?;
        self.task(&call, call.folder.as_deref()?)
    }
}

/// The latest time at which one of `files` began to name `term`.
pub fn first_named(files: &[Versions], term: &str) -> Option<i64> {
    files.iter().filter_map(|file| file.since(|content| text::has_word(content, term))).max()
}

/// Some events of one session, placed in the repository.
pub struct Stretch<'a> {
    pub facts: &'a Facts<'a>,
    pub session: &'a Session,
    pub checkout: &'a Checkout,
    /// Each command, with the set-up error that it met.
    pub runs: Vec<(Run<'a>, Option<SetupError<'a>>)>,
}

impl<'a> Stretch<'a> {
    pub fn new(facts: &'a Facts<'a>, session: &'a Session, checkout: &'a Checkout) -> Self {
        let runs = session.runs().map(|run| (run, setup::setup_error(&run, checkout, facts.commands))).collect();
        Self { facts, session, checkout, runs }
    }

    /// How to start the one task of the repository that is all of a command's work.
    pub fn sole_task(&self, run: &Run) -> Option<String> {
        let runner = regex!(
            r"(?-u:\b)(?:npm|pnpm|yarn|bun|turbo|deno|make|just|task|mise|cargo|uv|poetry|pdm|poe|tox|nox|gradlew?|rake|composer)\s"
        );
        if !run.was_started() || !runner.is_match(&run.script.text) {
            return None;
        }
        let mut work = run.work();
        let call = work.next().filter(|_| work.next().is_none())?;
        let (manifest, task) = self.facts.task(call, &self.checkout.folder_of_call(run, call)?)?;
        let is_scanned = path::is_within(self.facts.files.scanned_folder(), &manifest.folder)
            || self.facts.files.is_scanned(&manifest.folder);
        is_scanned.then(|| self.facts.commands.command_for(self.facts.files, manifest, &task.name))
    }
}

/// One event that a rule took note of. Its texts are still the log's own, and are redacted by the caller.
#[derive(Debug)]
pub struct Seen {
    pub key: String,
    /// Where the key leaves it open, as it does which runner lacks a task.
    pub subject: Option<Subject>,
    pub event: EventId,
    pub line: usize,
    pub time: i64,
    pub quote: Option<String>,
    pub remedy: Option<String>,
    pub measure: Option<u64>,
}

impl Seen {
    pub fn new(key: String, event: &Event) -> Self {
        Self {
            key,
            subject: None,
            event: event.id,
            line: event.line,
            time: event.time,
            quote: None,
            remedy: None,
            measure: None,
        }
    }

    pub fn of_error(error: &SetupError, run: &Run) -> Self {
        Self {
            subject: error.task.clone().map(Subject::Task),
            ..Self::new(error.key.clone(), run.event).quoting(error.line)
        }
    }

    pub fn quoting(self, text: &str) -> Self {
        Self { quote: Some(text.to_owned()), ..self }
    }

    pub fn measuring(self, measure: u64) -> Self {
        Self { measure: Some(measure), ..self }
    }
}
