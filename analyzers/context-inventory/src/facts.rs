//! What the rules about context files look at.

use std::collections::BTreeSet;

use apex_commands::Call;
use apex_files::Files;
use apex_files::formats::{self, Parsed};
use apex_guides::{Catalogue, Category, ContextFile, Trigger};
use apex_history::History;
use apex_model::rule::prelude::*;
use apex_model::{Agent, Availability, Reason, redact, text};
use apex_workspace::Workspace;
use serde_json::Value;

use crate::upkeep;

/// These list skills that a tool fetches and links at set-up, so a fresh clone lacks them.
const SKILL_INSTALLERS: [&str; 4] = ["agents.toml", "agents.lock", "skills-lock.json", "apm.yml"];

pub struct Facts<'a> {
    pub files: &'a Files,
    pub context: &'a Catalogue,
    pub history: Option<&'a History>,
    /// The settings, hook and MCP files of the agents in use, each as its agent parses it.
    pub configs: Vec<Config<'a>>,
    agents: BTreeSet<Agent>,
    installed: BTreeSet<&'a str>,
}

pub struct Config<'a> {
    pub file: &'a ContextFile,
    pub agent: Agent,
    pub parsed: Parsed,
}

impl<'a> Facts<'a> {
    pub fn collect(workspace: &'a Workspace) -> Availability<Self> {
        let context = workspace.context()?;
        let (files, history) = (&workspace.files, workspace.history().ok());
        let agents = upkeep::agents_in_use(context, history);
        let configs = context.own().filter(|file| file.trigger() == Some(Trigger::Configuration));
        let configs = configs.filter_map(Config::read).filter(|config| agents.contains(&config.agent)).collect();
        Ok(Self {
            files,
            context,
            history,
            configs,
            agents,
            installed: apex_guides::installed(files, context, history),
        })
    }

    /// Whether the team still works with this agent.
    pub fn is_in_use(&self, agent: Agent) -> bool {
        self.agents.contains(&agent)
    }

    /// The context files that the team writes itself. An edit to any other is lost when its tool next runs.
    pub fn written_here(&self) -> impl Iterator<Item = &ContextFile> {
        self.context.own().filter(|file| file.generator.is_none() && !self.installed.contains(file.path.as_str()))
    }

    pub fn has_skill_installer(&self) -> bool {
        SKILL_INSTALLERS.iter().any(|manifest| self.files.exists(manifest))
    }

    /// Whether an agent in use loads it.
    pub fn is_reached(&self, file: &ContextFile) -> bool {
        file.loads.iter().any(|load| self.is_in_use(load.agent))
    }

    /// Whether something that loads sends agents to it, or a workflow hands it to one.
    pub fn is_pointed_to(&self, file: &ContextFile) -> bool {
        // Many files share the name of a skill's or an entry file.
        let is_own_name =
            file.category != Category::EntryPoint && !path::name(&file.path).eq_ignore_ascii_case("SKILL.md");
        let name = if is_own_name && file.is_prose() { path::name(&file.path) } else { &file.path };
        let workflows = self.files.under(".github/workflows").iter();
        let mut others = self.context.own().filter(|other| other.path != file.path && !other.loads.is_empty());
        others.any(|other| other.links.contains(&file.path) || text::has_word(other.text(), name))
            || workflows.filter_map(|workflow| self.files.text(&workflow.path)).any(|steps| steps.contains(&file.path))
    }

    /// Claude Code's committed settings files.
    pub fn claude_settings(&self) -> impl Iterator<Item = &Config<'a>> {
        self.configs.iter().filter(|config| {
            config.agent == Agent::ClaudeCode
                && config.file.category == Category::Settings
                && self.is_committed(&config.file.path)
        })
    }

    /// Whether git tracks it. Without git, any file may be shared.
    pub fn is_committed(&self, file: &str) -> bool {
        self.history.is_none() || self.files.get(file).is_some_and(|file| file.is_tracked)
    }

    /// The repository's script that `call` starts, as a path from `folder`, and whether it is started directly.
    /// `None` where a variable, or a program that may come from elsewhere, makes that uncertain.
    pub fn script(&self, call: &Call, folder: &str) -> Option<(String, bool)> {
        let is_interpreter = regex!(r"^(bash|sh|zsh|python3?|node|bun|deno|tsx|ts-node|ruby|php|pwsh|powershell)$")
            .is_match(call.program());
        let word = match is_interpreter {
            true => call
                .arguments()
                .iter()
                .take_while(|word| !matches!(word.as_str(), "-c" | "-e" | "-m" | "-r" | "-Command" | "--import"))
                .find(|word| !word.starts_with('-') && *word != "run")?,
            false => call.words.first()?,
        };
        let root = regex!(
            r"^(\$\{?(CLAUDE|CURSOR|GEMINI)_PROJECT_DIR(:-\.)?\}?|\$\{workspaceFolder\}|\$\(git rev-parse --show-toplevel\))/"
        );
        let word = word.replace('"', "");
        let (base, relative) =
            root.find(&word).map_or((path::join(folder, call.folder.as_deref()?), word.as_str()), |root| {
                (Some(String::new()), &word[root.end()..])
            });
        let is_path = regex!(r"^[\w.][\w./ -]*$").is_match(relative)
            && (word.contains('/')
                || (is_interpreter || !call.wrappers.is_empty())
                    && regex!(r"\.(sh|py|[cm]?[jt]s|rb|php|ps1)$").is_match(relative));
        let script = path::join(&base?, relative).filter(|_| is_path)?;
        let is_built = self.files.is_ignored(&script)
            || regex!(r"(^|/)(node_modules|vendor|\.?venv|dist|build|target)/").is_match(&script);
        (!is_built).then_some((script, !is_interpreter && call.wrappers.is_empty()))
    }
}

/// The root of the plugin that a hook or MCP file belongs to.
pub fn plugin_root(file: &ContextFile) -> Option<&str> {
    let root = file.path.strip_suffix("hooks/hooks.json").or_else(|| file.path.strip_suffix("/.mcp.json"))?;
    Some(root.trim_end_matches('/')).filter(|root| *root != ".github")
}

/// The kind of action that mends a hook or MCP file.
pub fn action_type(file: &ContextFile) -> ActionType {
    if plugin_root(file).is_some() { ActionType::UpdatePlugin } else { ActionType::ConfigureTools }
}

/// Whether a command line or setting holds a path in one person's home folder.
pub fn has_personal_path(text: &str) -> bool {
    // Containers and CI runners share these accounts, and the part after a `:` is a path inside a container.
    let is_shared = regex!(r"^:|/(node|vscode|ubuntu|linuxbrew|runner|user|app|codespace|Shared)$");
    redact::home_folder().find_iter(text).any(|found| !is_shared.is_match(found.as_str()))
}

impl<'a> Config<'a> {
    fn read(file: &'a ContextFile) -> Option<Self> {
        let agent = file.loads.first()?.agent;
        let parsed = match path::extension(&file.path) {
            _ if file.text().trim().is_empty() => return None,
            // Claude Code alone is known to reject comments and trailing commas.
            "json" if agent == Agent::ClaudeCode => formats::json(file.text()),
            "json" | "jsonc" | "toml" | "yml" | "yaml" => formats::parse(&file.path, file.text()),
            _ => return None,
        };
        // The agent may well read what is past apex's limits.
        let is_past_limit = parsed.as_ref().is_err_and(|error| error.reason() == Reason::TooLarge);
        (!is_past_limit).then_some(Self { file, agent, parsed })
    }

    /// Null when it does not parse.
    pub fn data(&self) -> &Value {
        self.parsed.as_deref().unwrap_or(&Value::Null)
    }

    pub fn is_mcp(&self) -> bool {
        self.file.category == Category::Mcp
    }

    /// A problem of `rule`, if its agent cannot parse it.
    pub fn syntax_error(&self, rule: &RuleInfo) -> Option<Problem> {
        let error = self.parsed.as_ref().err()?;
        let (name, who) = (code(&self.file.path), self.agent.label());
        let problem = rule
            .problem("syntax", &self.file.path, format!("{who} cannot parse {name}, and loses all of it"))
            .cite(Evidence::setting(&self.file.path, error.line, format!("The parser stops here: {}", error.cause)))
            .impact(7, "Everything that the file sets up is missing from every session.")
            .effort(1, "One line.")
            .action(
                action_type(self.file),
                format!("Correct the syntax on line {} of {name}", error.line),
                format!("The parser says: {}.", error.cause),
            );
        Some(problem)
    }

    /// Points at the line of a part of [`Self::data`], and never quotes it.
    pub fn cite(&self, part: &Value, detail: impl Into<String>) -> Evidence {
        Evidence::setting(&self.file.path, self.parsed.as_ref().map_or(1, |data| data.line(part)), detail)
    }
}
