//! What the rules about the code look at.

use apex_commands::Commands;
use apex_files::{File, Files, Role};
use apex_guides::Catalogue;
use apex_history::History;
use apex_model::words::count;
use apex_model::{Availability, Evidence, Reason, Skipped};
use apex_syntax::{DefinitionKind, SourceFile, Sources};
use apex_workspace::Workspace;
use apex_workspace::heat::Heat;
use rayon::prelude::*;

use crate::usage::{self, Api, Imported};

/// Structure is judged in this many of the hottest files, and cold code stays quiet.
const HOT_FILES: usize = 20;
/// The core is this many of the most imported functions, each with at least `FEWEST_IMPORTERS`.
const CORE_APIS: usize = 8;
const FEWEST_IMPORTERS: usize = 10;
/// Fewer functions than this are a script or two, which need no checks around them.
const FEWEST_FUNCTIONS: usize = 10;

pub struct Facts<'a> {
    pub files: &'a Files,
    pub sources: &'a Sources,
    pub commands: &'a Commands,
    pub context: &'a Catalogue,
    pub history: Option<&'a History>,
    /// Every source file, hottest first.
    pub by_heat: Vec<&'a File>,
    /// The first of those.
    pub hot_files: Vec<&'a File>,
    /// Most imported first.
    pub imported: Vec<Imported<'a>>,
    /// The most imported functions.
    pub core_apis: Vec<Api<'a>>,
    /// The hot files with a syntax error.
    pub unparsable: Vec<Skipped>,
}

impl<'a> Facts<'a> {
    pub fn collect(workspace: &'a Workspace, ranked: &[Heat<'a>]) -> Availability<Self> {
        let (files, sources) = (&workspace.files, workspace.sources()?);
        let hot_files: Vec<&File> = ranked.iter().take(HOT_FILES).map(|heat| heat.file).collect();
        let is_broken = |file: &&&File| sources.get(&file.path).is_some_and(|source| source.syntax(files).is_none());
        let broken = hot_files.par_iter().with_max_len(1).filter(is_broken);
        let unparsable = broken.map(|file| Skipped { path: file.path.clone(), reason: Reason::SyntaxError });
        let find_core = || {
            let imported = usage::imported(sources);
            (core_apis(&imported, files), imported)
        };
        let (unparsable, (core_apis, imported)) = rayon::join(|| unparsable.collect(), find_core);
        let (commands, context, history) = (workspace.commands()?, workspace.context()?, workspace.history().ok());

        Ok(Self {
            files,
            sources,
            commands,
            context,
            history,
            by_heat: ranked.iter().map(|heat| heat.file).collect(),
            hot_files,
            imported,
            core_apis,
            unparsable,
        })
    }

    /// The source files of the product itself.
    pub fn product(&self) -> impl Iterator<Item = &'a SourceFile> {
        self.sources.all().iter().filter(|source| source.role == Role::Source)
    }

    /// Whether the whole repository was scanned, and holds enough code to be called a project.
    pub fn is_project(&self) -> bool {
        // The hot files are parsed already, and nearly always hold enough.
        let is_hot = |source: &&SourceFile| self.hot_files.iter().any(|file| file.path == source.path);
        let sources = self.product().filter(is_hot).chain(self.product().filter(|source| !is_hot(source)));
        let mut functions = sources
            .flat_map(|source| source.definitions(self.files))
            .filter(|found| found.kind == DefinitionKind::Function);
        self.files.scanned_folder().is_empty() && functions.nth(FEWEST_FUNCTIONS - 1).is_some()
    }

    pub fn is_busy(&self) -> bool {
        self.history.is_some_and(History::is_busy)
    }

    /// The first file of `role` that holds `word`.
    pub fn file_with_word(&self, role: Role, word: &str) -> Option<&'a File> {
        // An acceptance names what it accepts.
        let mut files = self.files.with_role(role).filter(|file| file.path != "apex.toml");
        files.find(|file| self.files.has_word(&file.path, word))
    }

    pub fn quote(&self, file: &str, line: usize, subject: &str, detail: impl Into<String>) -> Option<Evidence> {
        Some(Evidence::line_about(file, &self.files.text(file)?, line, subject, detail))
    }

    /// How often `file` changes, where history is known.
    pub fn activity(&self, file: &str) -> Option<Evidence> {
        let history = self.history?;
        let seen = history.activity(file);
        Some(Evidence::statistic(file, work_figures(seen.commits, seen.fixes, history)))
    }
}

/// "12 commits since 2025-01-31, with 3 bug fixes".
pub fn work_figures(commits: usize, fixes: usize, history: &History) -> String {
    let fixes = if fixes == 0 { "no bug fix".to_owned() } else { count(fixes, "bug fix") };
    format!("{} {}, with {fixes}", count(commits, "commit"), history.since())
}

fn core_apis<'a>(imported: &[Imported<'a>], files: &Files) -> Vec<Api<'a>> {
    let popular = imported.iter().take_while(|used| used.importers.len() >= FEWEST_IMPORTERS);
    let defined = popular.filter_map(|used| {
        let listed = format!(" {} ", used.name);
        used.api(files, |source| source.outline.callables.contains(&listed))
    });
    defined.filter(|api| api.definition.kind == DefinitionKind::Function).take(CORE_APIS).collect()
}
