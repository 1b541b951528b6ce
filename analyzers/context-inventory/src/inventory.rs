//! The `context_inventory` block. The doc comments become its JSON Schema.

use std::collections::BTreeMap;

use apex_files::formats;
use apex_guides::markdown::Block;
use apex_guides::{Catalogue, Category, ContextFile, Obstacle, Origin, Trigger};
use apex_model::words::{self, code};
use apex_model::{Agent, Evidence, Problem, path, redact, time};
use apex_workspace::Workspace;
use schemars::JsonSchema;
use serde::Serialize;

const LONGEST_PURPOSE: usize = 160;

#[derive(Serialize, JsonSchema)]
pub struct Inventory {
    /// Sorted by path.
    pub files: Vec<Entry>,
    /// Each agent that would load something here.
    pub agents: Vec<AgentTotal>,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Entry {
    pub path: String,
    pub category: Category,
    pub origin: Origin,
    /// Its description or first heading; for settings, the names of its keys.
    pub purpose: String,
    /// Estimated at four characters a token.
    pub tokens: u64,
    pub loaded_by: Vec<Loaded>,
    pub not_loaded_by: Vec<NotLoaded>,
    /// For a symlink, the file that it stands for. Totals count that file once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symlink_to: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub generated_by: Option<&'static str>,
    /// The date of its last commit. Absent without history.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_changed: Option<String>,
    pub links_in: Vec<String>,
    pub links_out: Vec<String>,
    pub usefulness: Usefulness,
    pub usefulness_reason: String,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Loaded {
    pub agent: Agent,
    pub trigger: Trigger,
    /// The symlink or importing file through which it loads.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub globs: Vec<String>,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct NotLoaded {
    pub agent: Agent,
    pub reason: String,
}

#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Usefulness {
    /// It reaches agents without anyone asking.
    High,
    /// It reaches them on demand, or sets them up.
    Medium,
    /// An agent has to come across it, or the inventory's rules found a fault in it.
    Low,
    /// It reaches no agent that works here.
    None,
}

#[derive(Serialize, JsonSchema)]
pub struct AgentTotal {
    pub agent: Agent,
    /// Whether the repository has a file or folder of this agent's own.
    pub in_use: bool,
    /// The always-loaded files, and the descriptions that are always listed.
    pub always_on_tokens: u64,
    /// In the order of loading.
    pub always_loaded: Vec<String>,
    /// What the agent reads of each of those, which can be less than the file holds. The rest is the descriptions.
    pub always_loaded_tokens: BTreeMap<String, u64>,
}

pub fn build(workspace: &Workspace, context: &Catalogue, problems: &[Problem]) -> Inventory {
    let mut links_in: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for file in &context.files {
        file.links.iter().for_each(|target| links_in.entry(target).or_default().push(file.path.clone()));
    }
    let faults: BTreeMap<&str, &Problem> = problems
        .iter()
        .filter_map(|problem| Some((problem.evidence.iter().find_map(Evidence::place)?.0, problem)))
        .collect();
    let mut files = Vec::new();
    for file in &context.files {
        let entry = entry(
            workspace,
            context,
            file,
            links_in.remove(file.path.as_str()).unwrap_or_default(),
            faults.get(file.path.as_str()).copied(),
        );
        for alias in file.aliases.iter().filter(|alias| workspace.files.get(alias).is_some()) {
            let mut link = Entry {
                path: alias.clone(),
                symlink_to: Some(file.path.clone()),
                links_in: Vec::new(),
                ..entry.clone()
            };
            link.loaded_by
                .retain(|load| file.loads.iter().any(|own| own.agent == load.agent && own.via.as_ref() == Some(alias)));
            link.loaded_by.iter_mut().for_each(|load| load.via = None);
            link.purpose = format!("A link to {}", file.path);
            files.push(link);
        }
        files.push(entry);
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    let loading = Agent::ALL.iter().filter(|agent| context.own().any(|file| file.load(**agent).is_some()));
    let total = |&agent: &Agent| AgentTotal {
        agent,
        in_use: context.agents_in_use.contains(&agent),
        always_on_tokens: context.always_on_tokens(agent),
        always_loaded: context.always_loaded(agent).iter().map(|file| file.path.clone()).collect(),
        always_loaded_tokens: (context.always_loaded_tokens(agent))
            .map(|(file, tokens)| (file.path.clone(), tokens))
            .collect(),
    };
    Inventory { files, agents: loading.map(total).collect() }
}

fn entry(
    workspace: &Workspace,
    context: &Catalogue,
    file: &ContextFile,
    links_in: Vec<String>,
    fault: Option<&Problem>,
) -> Entry {
    let loads = Agent::ALL.iter().filter(|_| file.origin == Origin::Own).filter_map(|&agent| file.load(agent));
    let mut obstacles: Vec<_> = file
        .obstacles
        .iter()
        .filter(|(agent, _)| file.load(*agent).is_none() && context.agents_in_use.contains(agent))
        .collect();
    obstacles.dedup_by_key(|(agent, _)| *agent);
    let (usefulness, usefulness_reason) = usefulness(file, &links_in, fault);
    Entry {
        path: file.path.clone(),
        category: file.category,
        origin: file.origin,
        purpose: words::clip(&redact::prose(&purpose(file)), LONGEST_PURPOSE),
        tokens: file.tokens(),
        loaded_by: loads
            .map(|load| Loaded {
                agent: load.agent,
                trigger: load.trigger,
                via: load.via.clone(),
                globs: load.globs.clone(),
            })
            .collect(),
        not_loaded_by: obstacles
            .iter()
            .map(|(agent, obstacle)| NotLoaded { agent: *agent, reason: explain(*agent, obstacle) })
            .collect(),
        symlink_to: None,
        generated_by: file.generator,
        last_changed: workspace
            .history()
            .ok()
            .and_then(|history| history.last_change(&file.path))
            .map(|commit| time::date(commit.time)),
        links_in,
        links_out: file.links.iter().cloned().collect(),
        usefulness,
        usefulness_reason,
    }
}

pub fn explain(agent: Agent, obstacle: &Obstacle) -> String {
    let agent = agent.label();
    match obstacle {
        Obstacle::ShadowedBy(rival) => format!("{agent} reads {} instead", code(rival)),
        Obstacle::Header(fault) => format!("{agent} skips it because {fault}"),
        Obstacle::MissingField(field) => format!("{agent} skips it because its header has no `{field}`"),
        Obstacle::Misplaced { why, .. } => format!("{agent} {why}"),
        Obstacle::Excluded => format!("{agent}'s settings or size limit leave it out"),
    }
}

fn purpose(file: &ContextFile) -> String {
    if !file.is_prose() {
        let data = file.data();
        let servers = ["mcpServers", "servers"].into_iter().flat_map(|key| formats::entries(&data[key]));
        let (label, names): (_, Vec<&str>) = match file.category {
            Category::Mcp => ("MCP servers:", servers.map(|(name, _)| name).collect()),
            _ => ("Sets", formats::entries(&data).map(|(key, _)| key).filter(|key| *key != "$schema").collect()),
        };
        return if names.is_empty() {
            path::name(&file.path).to_owned()
        } else {
            format!("{label} {}", words::list(names, 6))
        };
    }
    let opening = file.document.blocks.iter().take(3).map(Block::words).find(|words| words != path::name(&file.path));
    let described = file.front.text("description").map(apex_model::text::squeeze);
    described.or(opening).unwrap_or_else(|| path::name(&file.path).to_owned())
}

fn usefulness(file: &ContextFile, links_in: &[String], fault: Option<&Problem>) -> (Usefulness, String) {
    let (level, reason) = match (file.origin, file.trigger(), fault) {
        (Origin::Published, ..) => {
            (Usefulness::None, "The repository publishes it for others; it is not its own context.")
        }
        (Origin::Fixture, ..) => (Usefulness::None, "It is test data, an example or a template."),
        _ if file.text().trim().is_empty() => (Usefulness::None, "It is empty."),
        (_, None, _) if links_in.is_empty() => (Usefulness::None, "No agent loads it, and nothing points to it."),
        (_, _, Some(fault)) => return (Usefulness::Low, format!("{}.", fault.title)),
        (_, None, _) => {
            return (
                Usefulness::Low,
                format!("An agent reads it only if it follows the pointer in {}.", words::code_list(links_in, 2)),
            );
        }
        (_, Some(Trigger::Always | Trigger::Directory | Trigger::Glob), _) => (Usefulness::High, file.when_loaded()),
        (_, Some(Trigger::Description), _) => {
            (Usefulness::Medium, "Agents see its description, and load it when that fits the task.")
        }
        (_, Some(Trigger::Manual), _) => (Usefulness::Medium, "It loads when a person invokes it."),
        (_, Some(Trigger::Configuration), _) => {
            (Usefulness::Medium, "It sets up the agent's program, and costs no tokens itself.")
        }
    };
    (level, reason.to_owned())
}
