//! What the rules about context files look at.

use apex_commands::Call;
use apex_files::Files;
use apex_files::formats::{self, Parsed};
use apex_guides::{Catalogue, Category, ContextFile, Trigger};
use apex_history::History;
use apex_model::rule::prelude::*;
use apex_model::{Agent, Availability, Reason};
use apex_workspace::Workspace;
use serde_json::Value;

pub struct Facts<'a> {
    pub files: &'a Files,
    pub context: &'a Catalogue,
    pub history: Option<&'a History>,
    /// The settings, hook and MCP files, each as its agent parses it.
    pub configs: Vec<Config<'a>>,
}

pub struct Config<'a> {
    pub file: &'a ContextFile,
    pub agent: Agent,
    pub parsed: Parsed,
}

impl<'a> Facts<'a> {
    pub fn collect(workspace: &'a Workspace) -> Availability<Self> {
        let context = workspace.context()?;
        let configs =
            context.own().filter(|file| file.trigger() == Some(Trigger::Configuration)).filter_map(Config::read);
        Ok(Self { files: &workspace.files, context, history: workspace.history().ok(), configs: configs.collect() })
    }

    pub fn is_in_use(&self, agent: Agent) -> bool {
        self.context.agents_in_use.contains(&agent)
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
                ActionType::ConfigureTools,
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
