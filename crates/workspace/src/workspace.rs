//! One open repository. Analyzers read files through it alone.

use std::io;
use std::sync::Arc;
use std::time::Instant;

use apex_commands::Commands;
use apex_files::{Files, ListOptions, Location, Role};
use apex_guides::{Catalogue, Told};
use apex_history::{History, Walked};
use apex_model::time::Window;
use apex_model::words::count;
use apex_model::{Availability, Evidence, Gap, Reason, isolated, path};
use apex_syntax::Sources;
use tracing::info;

/// The optional parts of a workspace.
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
pub struct OpenOptions {
    pub window: Window,
    pub files: ListOptions,
}

pub struct Workspace {
    pub location: Location,
    pub files: Files,
    options: OpenOptions,
    needs: Needs,
    /// Shared with the workspaces of unsaved edits.
    history: Availability<Arc<History>>,
    parts: FromFiles,
}

/// What is worked out from the files alone.
struct FromFiles {
    sources: Availability<Sources>,
    commands: Availability<Commands>,
    context: Availability<Catalogue>,
    told: Availability<Told>,
}

impl Workspace {
    /// Builds every needed part up front: a lazy initialiser that uses rayon inside rayon can deadlock.
    pub fn open(location: Location, options: &OpenOptions, needs: Needs) -> io::Result<Self> {
        Self::listed_by(|| list(&location, options), &location, options, needs)
    }

    /// The history is read meanwhile.
    pub(crate) fn listed_by(
        list: impl FnOnce() -> io::Result<Files> + Send,
        location: &Location,
        options: &OpenOptions,
        needs: Needs,
    ) -> io::Result<Self> {
        let walk = || Walked::read(location.git.as_ref().map_err(Gap::clone)?, &options.files.cache, &options.window);
        let (listed, walked) = rayon::join(
            || list().map(|files| (FromFiles::read(&files, needs), files)),
            || part(needs.history, walk, |walked| count(walked.commits(), "commit")),
        );
        let (parts, files) = listed?;
        let history = isolated(|| Ok(Arc::new(walked?.among(&files))));
        Ok(Self { location: location.clone(), files, options: options.clone(), needs, history, parts })
    }

    /// The commit on which this one's change builds. The two share their history.
    pub(crate) fn before_change(&self) -> io::Result<Self> {
        let location = self.location.before_change();
        let files = list(&location, &self.options)?;
        let (parts, history) = (FromFiles::read(&files, self.needs), self.history.clone());
        Ok(Self { location, files, options: self.options.clone(), needs: self.needs, history, parts })
    }

    /// Takes in what was saved or committed since. The cache spares the work on all else. On an error nothing changes.
    pub fn refresh(&mut self) -> io::Result<()> {
        let mut options = self.options.clone();
        options.files.cache = Arc::new(options.files.cache.renewed());
        *self = Self::open(self.location.again()?, &options, self.needs)?;
        Ok(())
    }

    /// The workspace as it would be with `text` saved at `path`. Neither this one nor the disk changes.
    pub fn with_edit(&self, path: &str, text: &str) -> Availability<Self> {
        let refuse = |reason| {
            let cause = match reason {
                Reason::TooLarge => "would be larger than the files that apex reads",
                Reason::OutsideLink => "is outside the repository",
                _ => "is a folder",
            };
            Gap::new(reason, format!("{} {cause}", apex_model::words::code(path)))
        };
        let files =
            apex_files::with_edit(&self.files, &self.location, &self.options.files, path, text).map_err(refuse)?;
        Ok(Self {
            location: self.location.clone(),
            parts: FromFiles::read(&files, self.needs),
            files,
            options: self.options.clone(),
            needs: self.needs,
            history: self.history.clone(),
        })
    }

    pub fn history(&self) -> Availability<&History> {
        self.history.as_deref().map_err(Gap::clone)
    }

    pub fn sources(&self) -> Availability<&Sources> {
        self.parts.sources.as_ref().map_err(Gap::clone)
    }

    pub fn commands(&self) -> Availability<&Commands> {
        self.parts.commands.as_ref().map_err(Gap::clone)
    }

    pub fn context(&self) -> Availability<&Catalogue> {
        self.parts.context.as_ref().map_err(Gap::clone)
    }

    /// It is there with both the commands and the context.
    pub fn told(&self) -> Availability<&Told> {
        self.parts.told.as_ref().map_err(Gap::clone)
    }

    /// Whether the settings exclude `path`, which need not exist.
    pub fn is_excluded(&self, path: &str) -> bool {
        path::upwards(path).any(|part| self.options.files.exclude.is_match(part))
    }

    /// The first file cited must not be excluded. In a scan of a subfolder it must be there, or be a guide above it.
    pub fn is_in_scope(&self, evidence: &[Evidence]) -> bool {
        let Some((file, _)) = evidence.iter().find_map(Evidence::place) else { return true };
        let guide = self.context().ok().and_then(|context| context.get(file)).filter(|guide| !guide.loads.is_empty());
        let is_guide_above = guide.is_some_and(|guide| path::is_within(self.files.scanned_folder(), guide.folder()));
        self.files.role(file) != Some(Role::Excluded) && (self.files.is_scanned(file) || is_guide_above)
    }
}

pub(crate) fn list(location: &Location, options: &OpenOptions) -> io::Result<Files> {
    let start = Instant::now();
    let files = apex_files::list(location, &options.files)?;
    info!("listed {} in {:.0?}", count(files.all().len(), "file"), start.elapsed());
    Ok(files)
}

impl FromFiles {
    fn read(files: &Files, needs: Needs) -> Self {
        let read_sources =
            || part(needs.sources, || Ok(Sources::read(files)), |sources| count(sources.all().len(), "source file"));
        let read_the_rest = || {
            let sizes = |commands: &Commands| {
                format!("{} and {}", count(commands.manifests.len(), "manifest"), count(commands.jobs.len(), "CI job"))
            };
            let (commands, context) = rayon::join(
                || part(needs.commands, || Ok(Commands::read(files)), sizes),
                || {
                    part(
                        needs.context,
                        || Ok(apex_guides::discover(files)),
                        |context| count(context.files.len(), "context file"),
                    )
                },
            );
            let read_told =
                || Ok(Told::read(context.as_ref().map_err(Gap::clone)?, commands.as_ref().map_err(Gap::clone)?, files));
            let told = part(needs.commands && needs.context, read_told, |told| {
                format!("{} that the guides lead to", count(told.reach.calls.len(), "command"))
            });
            (commands, context, told)
        };
        let ((commands, context, told), sources) = rayon::join(read_the_rest, read_sources);
        Self { sources, commands, context, told }
    }
}

/// `describe` says what was read, for `-v`.
fn part<T>(
    is_needed: bool,
    build: impl FnOnce() -> Availability<T>,
    describe: impl Fn(&T) -> String,
) -> Availability<T> {
    if !is_needed {
        return Err(Gap::new(Reason::NotRun, "no chosen analyzer needs this"));
    }
    let start = Instant::now();
    isolated(build).inspect(|part| info!("read {} in {:.0?}", describe(part), start.elapsed()))
}
