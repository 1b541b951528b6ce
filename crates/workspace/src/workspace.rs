//! The view of a repository that all analyzers share. They read files through it alone.

use apex_commands::Commands;
use apex_files::{Files, ListOptions, Location};
use apex_guides::Catalogue;
use apex_history::History;
use apex_model::time::Window;
use apex_model::{Availability, Gap, Reason, isolated};
use apex_syntax::Sources;

/// The optional parts of the view.
#[derive(Clone, Copy, Debug, Default)]
pub struct Needs {
    pub history: bool,
    pub sources: bool,
    pub commands: bool,
    pub context: bool,
}

impl Needs {
    pub const ALL: Self = Self { history: true, sources: true, commands: true, context: true };

    pub fn union(self, other: Self) -> Self {
        Self {
            history: self.history || other.history,
            sources: self.sources || other.sources,
            commands: self.commands || other.commands,
            context: self.context || other.context,
        }
    }
}

#[derive(Clone, Default)]
pub struct ViewOptions {
    pub window: Window,
    pub files: ListOptions,
}

pub struct Repo {
    pub location: Location,
    pub files: Files,
    history: Availability<History>,
    sources: Availability<Sources>,
    commands: Availability<Commands>,
    context: Availability<Catalogue>,
}

impl Repo {
    /// Builds every needed part up front: a lazy initialiser that uses rayon inside rayon can deadlock.
    pub fn build(location: Location, options: &ViewOptions, needs: Needs) -> std::io::Result<Self> {
        let files = apex_files::list(&location, &options.files)?;
        let read_history = || History::read(location.git.as_ref().map_err(Gap::clone)?, &files, &options.window);
        let ((history, sources), (commands, context)) = rayon::join(
            || rayon::join(|| part(needs.history, read_history), || part(needs.sources, || Ok(Sources::read(&files)))),
            || {
                (
                    part(needs.commands, || Ok(Commands::read(&files))),
                    part(needs.context, || Ok(apex_guides::discover(&files))),
                )
            },
        );
        Ok(Self { location, files, history, sources, commands, context })
    }

    pub fn history(&self) -> Availability<&History> {
        self.history.as_ref().map_err(Gap::clone)
    }

    pub fn sources(&self) -> Availability<&Sources> {
        self.sources.as_ref().map_err(Gap::clone)
    }

    pub fn commands(&self) -> Availability<&Commands> {
        self.commands.as_ref().map_err(Gap::clone)
    }

    pub fn context(&self) -> Availability<&Catalogue> {
        self.context.as_ref().map_err(Gap::clone)
    }
}

fn part<T>(is_needed: bool, build: impl FnOnce() -> Availability<T>) -> Availability<T> {
    if is_needed { isolated(build) } else { Err(Gap::new(Reason::NotRun, "no chosen analyzer needs this")) }
}
