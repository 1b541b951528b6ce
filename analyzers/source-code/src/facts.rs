//! What the rules about the code look at.

use apex_core::analyzer::Availability;
use apex_core::commands::Commands;
use apex_core::context::Catalogue;
use apex_core::git::History;
use apex_core::heat;
use apex_core::model::Evidence;
use apex_core::repo::{File, Files, Repo, Role};
use apex_core::source::{DefinitionKind, SourceFile, Sources};
use apex_core::words::count;
use apex_core::{regex, text};

use crate::usage::{self, Api};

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
    /// Hottest first.
    pub hot_files: Vec<&'a File>,
    /// Most imported first.
    pub apis: Vec<Api<'a>>,
}

impl<'a> Facts<'a> {
    pub fn collect(repo: &'a Repo) -> Availability<Self> {
        Ok(Self {
            files: &repo.files,
            sources: repo.sources()?,
            commands: repo.commands()?,
            context: repo.context()?,
            history: repo.history().ok(),
            apis: usage::apis(&repo.files, repo.sources()?),
            hot_files: heat::ranking(repo).into_iter().take(HOT_FILES).map(|heat| heat.file).collect(),
        })
    }

    /// The parsed files of the product itself.
    pub fn product(&self) -> impl Iterator<Item = &'a SourceFile> {
        self.sources.all().iter().filter(|source| self.files.role(&source.path) == Some(Role::Source))
    }

    /// Whether the whole repository was scanned, and holds enough code to be called a project.
    pub fn is_project(&self) -> bool {
        let functions = self
            .product()
            .flat_map(|source| &source.definitions)
            .filter(|found| found.kind == DefinitionKind::Function);
        self.files.scanned_folder().is_empty() && functions.count() >= FEWEST_FUNCTIONS
    }

    pub fn is_busy(&self) -> bool {
        self.history.is_some_and(History::is_busy)
    }

    pub fn core_apis(&self) -> impl Iterator<Item = &Api<'a>> {
        let callable = self.apis.iter().filter(|api| api.definition.kind == DefinitionKind::Function);
        callable.take(CORE_APIS).filter(|api| api.importers.len() >= FEWEST_IMPORTERS)
    }

    /// The guides, docs and sample settings, in lower case. A changelog documents nothing.
    pub fn documentation(&self) -> String {
        let is_sample = |file: &str| {
            regex!(r"(?i)(^|/)(\.env[^/]*|[^/]*\.(example|sample|template|dist|txt)|readme|install|hacking)$")
                .is_match(file)
        };
        let docs = self
            .files
            .all()
            .iter()
            .filter(|file| file.role == Role::Doc || file.role.is_own() && is_sample(&file.path));
        let docs = docs
            .filter(|file| !regex!(r"(?i)change(log|s)|history|release|requirements").is_match(&file.path))
            .filter_map(|file| self.files.text(&file.path));
        docs.chain(self.context.instructions().map(|file| file.text().to_owned()))
            .collect::<Vec<_>>()
            .join("\n")
            .to_lowercase()
    }

    /// Whether any file of `role` holds `word`.
    pub fn any_has_word(&self, role: Role, word: &str) -> bool {
        self.files
            .with_role(role)
            .any(|file| self.files.text(&file.path).is_some_and(|content| text::has_word(&content, word)))
    }

    pub fn quote(&self, file: &str, line: usize, subject: &str, detail: impl Into<String>) -> Option<Evidence> {
        Some(Evidence::line_about(file, &self.files.text(file)?, line, subject, detail))
    }

    /// How often `file` changes, where history is known.
    pub fn activity(&self, file: &str) -> Option<Evidence> {
        let history = self.history?;
        let seen = history.activity(file);
        Some(Evidence::statistic(
            file,
            format!("{} {}, with {}", count(seen.commits, "commit"), history.since(), count(seen.fixes, "bug fix")),
        ))
    }
}
