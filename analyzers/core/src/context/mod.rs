//! The catalogue of context files: what exists, which agent loads it, and when.

mod agent;
mod discovery;
mod front_matter;
mod links;
mod places;
mod sightings;
mod triggers;

use std::collections::BTreeSet;
use std::sync::OnceLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use agent::Agent;
pub use front_matter::FrontMatter;
pub use links::{Import, link_path};

use crate::markdown::{BlockKind, Document};
use crate::model::{Evidence, Skipped};
use crate::repo::{Files, Target};
use crate::{regex, text};

/// Files that one file inlines. Every one is followed for each agent.
const MOST_IMPORTS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "ContextCategory")]
pub enum Category {
    EntryPoint,
    Rule,
    Skill,
    Command,
    Subagent,
    Hook,
    Mcp,
    Settings,
    Plugin,
    LinkedDoc,
}

/// When a file reaches the model, most eager first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Trigger {
    /// At the start of every session.
    Always,
    /// Once the agent works in the file's folder.
    Directory,
    /// Once it touches a matching file.
    Glob,
    /// Its description is always listed, and the model may ask for the rest.
    Description,
    /// A person invokes it.
    Manual,
    /// The agent's program reads it; the model does not.
    Configuration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// Meant for agents that work in this repository.
    Own,
    /// A plugin or skill that the repository offers to others.
    Published,
    /// Test data, an example, a template or vendored code.
    Fixture,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Load {
    pub agent: Agent,
    pub trigger: Trigger,
    /// The symlink or importing file through which the agent gets there.
    pub via: Option<String>,
    /// The folder that it applies to, and that its globs start from.
    pub folder: String,
    pub globs: Vec<String>,
}

/// Why an agent that would be expected to load a file does not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// This other file is taken instead.
    ShadowedBy(String),
    /// The header's fault, as the end of a sentence.
    Header(&'static str),
    /// What is wrong with its place or name, and where it belongs.
    Misplaced { why: &'static str, remedy: &'static str },
    /// The agent's settings leave it out, or it is past the agent's size limit.
    Excluded,
}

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
    lower_case: OnceLock<String>,
}

pub struct Catalogue {
    /// Real files, sorted by path. Symlinks are their `aliases`.
    pub files: Vec<ContextFile>,
    /// The agents that have a file or folder of their own here.
    pub agents_in_use: BTreeSet<Agent>,
    /// Symlinks in agents' places that lead nowhere.
    pub broken_links: Vec<String>,
    /// How many bytes of instructions Codex reads.
    pub codex_budget: u64,
    pub skipped: Vec<Skipped>,
}

/// The folders in which generators keep the sources of agents' files.
pub fn generator_sources() -> impl Iterator<Item = &'static str> {
    places::GENERATORS.iter().map(|(.., folder)| *folder)
}

impl Catalogue {
    pub fn read(files: &Files) -> Self {
        discovery::catalogue(files)
    }

    pub fn get(&self, path: &str) -> Option<&ContextFile> {
        self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok().map(|at| &self.files[at])
    }

    pub fn own(&self) -> impl Iterator<Item = &ContextFile> {
        self.files.iter().filter(|file| file.origin == Origin::Own)
    }

    /// The prose that some agent loads.
    pub fn instructions(&self) -> impl Iterator<Item = &ContextFile> {
        self.own().filter(|file| file.is_prose() && !file.loads.is_empty())
    }

    /// The instructions, and the docs that they point to.
    pub fn reachable(&self) -> impl Iterator<Item = &ContextFile> {
        self.own().filter(|file| file.is_prose() && (!file.loads.is_empty() || file.category == Category::LinkedDoc))
    }

    /// Whether every instruction was read, without which nothing can be called unmentioned.
    pub fn is_complete(&self) -> bool {
        self.instructions().all(|file| !file.document.is_refused)
    }

    /// Whether some instruction has text that matches.
    pub fn says(&self, pattern: &crate::Regex) -> bool {
        self.instructions().any(|file| pattern.is_match(file.text()))
    }

    /// Whether some instruction holds `word`, in any case.
    pub fn names(&self, word: &str) -> bool {
        let word = word.to_lowercase();
        self.instructions()
            .any(|file| text::has_word(file.lower_case.get_or_init(|| file.text().to_lowercase()), &word))
    }

    /// Whether one passage names both: a paragraph, an item with its lead-in, or the steps of one procedure.
    /// A map that merely lists them does not count.
    pub fn relates(&self, a: &str, b: &str) -> bool {
        let instructs =
            regex!(r"(?i)\b(update|add|chang|appl|edit|modif|regenerat|sync|mirror|together|both|also|must)");
        let mut with_both = self.instructions().filter(|file| file.text().contains(a) && file.text().contains(b));
        with_both.any(|file| {
            let document = &file.document;
            let naming = |word| {
                document.blocks.iter().filter(move |block| {
                    !matches!(block.kind, BlockKind::Code(_)) && text::has_word(document.source(block), word)
                })
            };
            naming(a).any(|first| {
                naming(b).any(|second| {
                    let is_same = first.range == second.range;
                    let is_near = first.parent == second.parent
                        || document.line_at(first.range.start).abs_diff(document.line_at(second.range.start)) <= 4;
                    let lead_in = document.lead_ins(first).take(1);
                    is_same
                        || is_near
                            && lead_in.chain([first, second]).any(|block| instructs.is_match(document.source(block)))
                })
            })
        })
    }

    /// Where a new instruction belongs: the largest file that is always loaded.
    pub fn main_guide(&self) -> Option<&ContextFile> {
        let always = self.instructions().filter(|file| file.trigger() == Some(Trigger::Always));
        always.max_by_key(|file| {
            (file.document.text.len() > 1000 && file.category == Category::EntryPoint, file.document.text.len())
        })
    }

    /// The main guide's path, or the name that a first guide should have.
    pub fn main_guide_path(&self) -> &str {
        self.main_guide().map_or("AGENTS.md", |guide| &guide.path)
    }

    /// What `agent` reads at the start of a session, each importer before its imports.
    pub fn always_loaded(&self, agent: Agent) -> Vec<&ContextFile> {
        let mut loaded: Vec<&ContextFile> =
            self.own().filter(|file| file.trigger_for(agent) == Some(Trigger::Always)).collect();
        loaded.sort_by_key(|file| {
            (
                file.load(agent).is_some_and(|load| load.via.as_ref().is_some_and(|via| !file.aliases.contains(via))),
                file.category,
            )
        });
        loaded
    }

    /// The tokens that every session of `agent` starts with: whole files, and the list of descriptions.
    pub fn always_on_tokens(&self, agent: Agent) -> u64 {
        let files: u64 = self.always_loaded(agent).iter().map(|file| file.tokens_for(agent)).sum();
        let files = if agent == Agent::Codex { files.min(text::tokens(self.codex_budget as usize)) } else { files };
        let listed = self.own().filter(|file| file.trigger_for(agent) == Some(Trigger::Description));
        files + listed.map(|file| text::tokens(file.front.text("description").map_or(0, str::len))).sum::<u64>()
    }
}

impl ContextFile {
    /// A file that no agent is known to load yet.
    pub fn new(path: &str, category: Category, text: String, files: &Files) -> Self {
        let is_markdown = !regex!(r"\.(jsonc?|toml|ya?ml|sh|bash|py|[cm]?[jt]s|rb|ps1)$").is_match(path);
        let front = if is_markdown { FrontMatter::parse(&text) } else { FrontMatter::default() };
        let mut document = if is_markdown { Document::parse(text) } else { Document::plain(text) };
        let mut imports = links::imports(path, &document, files);
        if imports.iter().filter(|import| matches!(import.target, Target::File(_))).count() > MOST_IMPORTS {
            (document, imports) = (Document::refused(document.text), Vec::new());
        }
        Self {
            path: path.to_owned(),
            category,
            origin: Origin::Own,
            imports,
            document,
            front,
            loads: Vec::new(),
            obstacles: Vec::new(),
            aliases: BTreeSet::new(),
            links: BTreeSet::new(),
            generator: None,
            lower_case: OnceLock::new(),
        }
    }

    pub fn text(&self) -> &str {
        &self.document.text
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
    pub fn reach(&self) -> &'static str {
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
    pub fn data(&self) -> Value {
        crate::formats::parse(&self.path, self.text()).unwrap_or_default()
    }
}
