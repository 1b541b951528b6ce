//! One file that is meant for agents.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use apex_commands::Call;
use apex_files::{Files, Target};
use apex_model::{Agent, Evidence, regex, text};

use crate::front_matter::FrontMatter;
use crate::links::{self, Import};
use crate::load::{Category, Load, Obstacle, Origin, Trigger};
use crate::markdown::Document;

/// Files that one file inlines. Every one is followed for each agent.
const MOST_IMPORTS: usize = 200;

pub struct ContextFile {
    pub path: String,
    pub category: Category,
    pub origin: Origin,
    pub document: Document,
    pub front: FrontMatter,
    pub loads: Vec<Load>,
    pub obstacles: Vec<(Agent, Obstacle)>,
    /// The symlinks that lead to it.
    pub aliases: BTreeSet<String>,
    pub imports: Vec<Import>,
    /// The catalogued files that it links to, names or imports.
    pub links: BTreeSet<String>,
    /// The tool that writes it from other files.
    pub generator: Option<&'static str>,
    pub(crate) lower_case: OnceLock<String>,
    /// Its commands, once they are asked for.
    pub(crate) calls: OnceLock<Vec<GivenCall>>,
}

/// A command at an offset in one of the document's blocks.
pub(crate) struct GivenCall {
    pub block: usize,
    pub offset: usize,
    pub call: Call,
    pub stated_folder: Option<String>,
    pub start_folders: Vec<String>,
}

impl ContextFile {
    /// A file that no agent is known to load yet.
    pub fn new(path: &str, category: Category, text: String, files: &Files) -> Self {
        let is_markdown = !regex!(r"\.(jsonc?|toml|ya?ml|sh|bash|py|[cm]?[jt]s|rb|ps1)$").is_match(path);
        let front = if is_markdown { FrontMatter::parse(&text) } else { FrontMatter::default() };
        // A subagent or a command in TOML has its instructions in one long string.
        let is_prompt =
            is_markdown || matches!(category, Category::Subagent | Category::Command) && path.ends_with(".toml");
        let mut document =
            if is_prompt { Document::recall_or_parse(text, files.cache()) } else { Document::plain(text) };
        let mut imports = links::imports(path, &document, files);
        if imports.iter().filter(|import| matches!(import.target, Target::File(_))).count() > MOST_IMPORTS {
            (document, imports) = (Document::refused(document.text), Vec::new());
        }
        Self {
            path: path.to_owned(),
            category,
            origin: Origin::Own,
            imports,
            document: document.with_cache(files.cache()),
            front,
            loads: Vec::new(),
            obstacles: Vec::new(),
            aliases: BTreeSet::new(),
            links: BTreeSet::new(),
            generator: None,
            lower_case: OnceLock::new(),
            calls: OnceLock::new(),
        }
    }

    pub fn text(&self) -> &str {
        &self.document.text
    }

    pub fn lower_case(&self) -> &str {
        self.lower_case.get_or_init(|| self.text().to_lowercase())
    }

    pub fn is_prose(&self) -> bool {
        !matches!(self.category, Category::Hook | Category::Mcp | Category::Settings | Category::Plugin)
    }

    /// The most eager way in which `agent` loads it.
    pub fn load(&self, agent: Agent) -> Option<&Load> {
        self.loads.iter().filter(|load| load.agent == agent).min_by_key(|load| (load.trigger, load.via.is_some()))
    }

    pub fn trigger_for(&self, agent: Agent) -> Option<Trigger> {
        self.load(agent).map(|load| load.trigger)
    }

    /// The most eager trigger of any agent.
    pub fn trigger(&self) -> Option<Trigger> {
        self.loads.iter().map(|load| load.trigger).min()
    }

    /// The folder that its instructions are about.
    pub fn folder(&self) -> &str {
        self.loads.iter().min_by_key(|load| load.trigger).map_or("", |load| &load.folder)
    }

    pub fn tokens(&self) -> u64 {
        text::tokens(self.text().chars().count())
    }

    /// Claude Code drops block comments before the model sees the file.
    pub fn tokens_for(&self, agent: Agent) -> u64 {
        let comments = regex!(r"(?ms)^<!--.*?-->").find_iter(self.text()).filter(|_| agent == Agent::ClaudeCode);
        text::tokens(
            self.text().chars().count() - comments.map(|comment| comment.as_str().chars().count()).sum::<usize>(),
        )
    }

    /// How it reaches an agent, as a sentence for a finding's impact.
    pub fn when_loaded(&self) -> &'static str {
        match self.trigger() {
            Some(Trigger::Always) => "The file is loaded at the start of every session.",
            Some(Trigger::Directory) => "The file is loaded whenever an agent works in its folder.",
            Some(Trigger::Glob) => "The file is loaded whenever an agent touches a matching file.",
            _ => "The file is loaded only on demand.",
        }
    }

    pub fn quote(&self, line: usize, subject: &str, detail: impl Into<String>) -> Evidence {
        Evidence::line_about(&self.path, self.text(), line, subject, detail)
    }

    /// Its content as data; null when it does not parse.
    pub fn data(&self) -> apex_files::formats::Located {
        apex_files::formats::parse(&self.path, self.text()).unwrap_or_default()
    }
}
