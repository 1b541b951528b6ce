//! What the rules know of the repository, and of the session before them.

use std::collections::HashSet;
use std::ops::Range;

use apex_commands::{Call, Commands, Manifest, Task, Wanted};
use apex_files::{Files, Role};
use apex_guides::{Catalogue, Category, ContextFile, Trigger};
use apex_model::cost::Cost;
use apex_model::{Agent, Availability, Evidence, Subject, path, regex, text};
use apex_sessions::checkout::Checkout;
use apex_sessions::looks::{Look, looks};
use apex_sessions::session::{Event, EventId, Run, Session};
use apex_workspace::{Scan, Workspace};
use rayon::prelude::*;

use crate::prohibitions::{self, Prohibition};
use crate::setup::{self, SetupError};
use crate::versions::Versions;

/// After this many more events, what an agent does is no longer all about one failure.
const LONGEST_RECOVERY: usize = 15;

pub struct Facts<'a> {
    pub workspace: &'a Workspace,
    pub now: i64,
    /// The agents that had a fair part of the sessions under review. Empty while logs are read.
    pub agents: Vec<Agent>,
    pub files: &'a Files,
    pub context: &'a Catalogue,
    pub commands: &'a Commands,
    /// Those of the repository's source files.
    pub code_extensions: HashSet<&'a str>,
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
            agents: Vec::new(),
            files: &workspace.files,
            context,
            commands,
            code_extensions: workspace.files.with_role(Role::Source).map(|file| path::extension(&file.path)).collect(),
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

    /// What only another agent loads has told these sessions nothing. Advice goes to the main guide, so that counts.
    pub fn reaches_agents(&self, file: &ContextFile) -> bool {
        self.agents.is_empty()
            || file.path == self.context.main_guide_path()
            || self.agents.iter().any(|agent| file.trigger_for(*agent).is_some())
    }

    /// The guide that most of these sessions' agents load at the start. The main one wins a tie.
    pub fn guide_of(&self, agents: &[Agent]) -> &'a str {
        let main = self.context.main_guide_path();
        let readers = |file: &ContextFile| {
            agents.iter().filter(|agent| file.trigger_for(**agent) == Some(Trigger::Always)).count()
        };
        let guides =
            self.context.instructions().filter(|file| file.category == Category::EntryPoint || file.path == main);
        let best = guides.filter(|file| readers(file) > 0).max_by_key(|file| (readers(file), file.path == main));
        best.map_or(main, |file| &file.path)
    }

    fn is_eager(&self, file: &ContextFile) -> bool {
        self.reaches_agents(file) && file.trigger().is_some_and(|trigger| trigger <= Trigger::Glob)
    }

    /// The most eagerly loaded line that `names` something.
    pub fn instruction(&self, names: impl Fn(&str) -> bool, subject: &str, detail: &str) -> Option<Evidence> {
        let naming = self.context.instructions().filter(|file| names(file.text()));
        let file = naming.min_by_key(|file| (!self.reaches_agents(file), file.trigger()))?;
        Some(file.quote(file.text().lines().position(&names)? + 1, subject, detail))
    }

    /// Whether a guide that agents load without being asked has a line of which `holds` is true.
    pub fn is_told(&self, holds: impl Fn(&str) -> bool) -> bool {
        let mut eager = self.context.instructions().filter(|file| self.is_eager(file));
        eager.any(|file| file.text().lines().any(&holds))
    }

    /// When a guide that agents load without being asked last gained a line of which `holds` is true.
    pub fn last_told(&self, holds: impl Fn(&str) -> bool) -> Option<i64> {
        let is_eager = |guide: &&Versions| self.context.get(&guide.file).is_some_and(|file| self.is_eager(file));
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
    /// The commands that may do more than show or move text.
    pub work: Vec<Run<'a>>,
    pub looks: Vec<Looked<'a>>,
}

/// A path that a call read or searched.
pub struct Looked<'a> {
    pub event: &'a Event,
    pub look: Look<'a>,
    /// The repository's file, if it is one.
    pub file: Option<String>,
    /// Its part of what the call printed.
    pub bytes: u64,
}

impl<'a> Stretch<'a> {
    pub fn new(facts: &'a Facts<'a>, session: &'a Session, checkout: &'a Checkout) -> Self {
        let runs = session.runs().map(|run| (run, setup::setup_error(&run, checkout, facts.commands))).collect();
        let mut looked = Vec::new();
        for (event, tool) in session.tools() {
            let of_call = looks(tool);
            let bytes = tool.output_bytes / of_call.len().max(1) as u64;
            for look in of_call {
                let file = checkout.place(tool, &look.path).and_then(|file| facts.files.get(&file));
                // A command may print more than the file.
                let bytes = file.map_or(bytes, |file| bytes.min(2 * file.size));
                looked.push(Looked { event, look, file: file.map(|file| file.path.clone()), bytes });
            }
        }
        Self { facts, session, checkout, runs, work: session.runs().filter(Run::may_do_work).collect(), looks: looked }
    }

    /// A quick form of [`Run::may_do_work`].
    pub fn is_work(&self, run: &Run) -> bool {
        self.work.binary_search_by_key(&run.event.position, |work| work.event.position).is_ok()
    }

    /// The agent's next calls, up to a person's next words.
    pub fn after(&self, event: &Event) -> impl Iterator<Item = &'a Event> + use<'a> {
        self.session.events[event.position + 1..].iter().take(LONGEST_RECOVERY).take_while(|next| next.tool().is_some())
    }

    /// The repository's files that the agent had edited by then.
    pub fn edited_before(&self, event: &Event) -> Vec<String> {
        let tools = self.session.events[..event.position].iter().filter_map(Event::tool);
        tools.flat_map(|tool| tool.edited().iter().filter_map(|file| self.checkout.place(tool, file))).collect()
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
    pub subject: Option<Box<Subject>>,
    pub event: EventId,
    pub line: usize,
    pub time: i64,
    pub quote: Option<String>,
    pub remedy: Option<String>,
    pub measure: Option<u64>,
    /// The events whose calls it cost: its own, or the call after a prompt, unless a recovery is known.
    pub events: Range<usize>,
    /// Worked out from `events`, once the rule has seen the whole stretch.
    pub cost: Option<Box<Cost>>,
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
            events: event.position..event.position + if event.tool().is_some() { 1 } else { 2 },
            cost: None,
        }
    }

    pub fn of_error(error: &SetupError, run: &Run) -> Self {
        Self {
            subject: error.task.clone().map(|task| Box::new(Subject::Task(task))),
            ..Self::new(error.key.clone(), run.event).quoting(error.line)
        }
    }

    pub fn quoting(self, text: &str) -> Self {
        Self { quote: Some(text.to_owned()), ..self }
    }

    /// It cost the calls up to the one that worked.
    pub fn until(self, recovery: Option<&Event>) -> Self {
        let end = recovery.map_or(self.events.end, |event| event.position.min(self.events.start + LONGEST_RECOVERY));
        Self { events: self.events.start..end.max(self.events.end), ..self }
    }

    /// For an event that a rule needs for comparison, and that wasted nothing.
    pub fn free_unless(self, is_waste: bool) -> Self {
        if is_waste { self } else { Self { events: 0..0, ..self } }
    }

    pub fn mended_by(self, remedy: Option<String>) -> Self {
        Self { remedy, ..self }
    }

    pub fn measuring(self, measure: u64) -> Self {
        Self { measure: Some(measure), ..self }
    }
}
