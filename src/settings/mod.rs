//! Resolves the settings once. Flags beat `APEX_*` variables, then `apex.toml`, then the user's own file.

pub mod accepting;
mod check;
pub mod file;
mod layer;
mod logs;
mod origin;
pub mod places;
mod skills;
mod variables;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use apex_files::Location;
use apex_github_data::{Access, GithubData};
use apex_model::cost::Prices;
use apex_model::time::Window;
use apex_model::{Acceptance, digest};
use apex_workspace::Analyzer;
use globset::GlobSet;

use crate::registry;
use crate::settings::check::exclusion;
use crate::store::DEFAULT_OUT;
use origin::{Origin, Placed, Stack};

pub use check::unknown;
pub use layer::{External, Layer, Logs, RuleSettings, Skills};
pub use origin::InForce;
pub use places::FILE_NAME;
pub use skills::log_of_skillmux;

const DEFAULT_RETENTION_DAYS: u32 = 90;

#[derive(Default)]
pub struct Settings {
    /// `None` for the default folder in the repository.
    pub out: Option<PathBuf>,
    /// The names of the built-in analyzers to run.
    pub analyzers: Vec<&'static str>,
    /// The external analyzers to run.
    pub external: Vec<External>,
    pub since: Window,
    pub offline: bool,
    /// Where work is kept between scans. It is the user's own, so that no repository can bring one along.
    pub cache: Option<PathBuf>,
    pub exclude: GlobSet,
    pub rules: BTreeMap<String, RuleSettings>,
    pub accept: Vec<Acceptance>,
    pub logs: apex_agent_logs::Options,
    pub prices: Prices,
    /// Whether a model's judgement may fail a gate.
    pub review_gates: bool,
    pub skills: apex_skill_routing::Options,
    pub github: Access,
    /// 0 keeps every record.
    pub retention_days: u32,
    /// Every setting, with where its value came from.
    pub in_force: Vec<InForce>,
    /// What was ignored, for the user to see.
    pub warnings: Vec<String>,
}

impl Settings {
    pub fn resolve(flags: Layer, location: &Location) -> Result<Self> {
        let mut warnings = Vec::new();
        let files: Vec<Placed> =
            file::of_repository(location, &mut warnings)?.into_iter().chain(file::of_user()?).collect();
        let reads_variables = files.iter().find_map(|placed| placed.layer.config.environment_overrides).unwrap_or(true);
        let variables = if reads_variables { variables::layer()? } else { Layer::default() };
        let given =
            [(flags, Origin::Flags), (variables, Origin::Variables)].map(|(layer, origin)| Placed { layer, origin });
        let layers: Vec<Placed> = given.into_iter().chain(files).collect();
        let external: Vec<&str> =
            layers.iter().flat_map(|placed| &placed.layer.analyzers).map(|analyzer| analyzer.name.as_str()).collect();
        layers.iter().try_for_each(|placed| check::check(placed, &external))?;
        Ok(Self { warnings, ..Self::from_layers(&layers, location)? })
    }

    fn from_layers(layers: &[Placed], location: &Location) -> Result<Self> {
        let mut stack = Stack { layers, in_force: Vec::new() };
        let out = stack.first("out", None, |layer| layer.out.clone());
        let since = stack.first("since", Some("6m".to_owned()), |layer| layer.since.clone()).unwrap_or_default();
        let since: Window = since.parse().map_err(|error: String| anyhow!(error))?;
        let (analyzers, external) = choose_analyzers(&mut stack)?;
        let offline = stack.first("offline", Some(false), |layer| layer.offline) == Some(true);
        let exclude = stack.all("exclude", |layer| &layer.exclude);
        let (rules, accept) = (tune_rules(&mut stack), stack.all("accept", |layer| &layer.accept));
        let logs = logs::resolve(&mut stack, &since)?;
        let skills = skills::resolve(&mut stack, &logs, &location.root, offline);
        let review_gates = stack.first("review.gate", Some(false), |layer| layer.review.gate) == Some(true);
        let prices = stack.first("prices", None, |layer| layer.prices.clone()).unwrap_or_default();
        let github = Access {
            api_url: stack.first("github.api_url", None, |layer| layer.github.api_url.clone()),
            token_variable: stack.first("github.token_variable", None, |layer| layer.github.token_variable.clone()),
        };
        let retention =
            stack.first("history.retention_days", Some(DEFAULT_RETENTION_DAYS), |layer| layer.history.retention_days);
        stack.first("config.environment_overrides", Some(true), |layer| layer.config.environment_overrides);
        Ok(Self {
            out,
            analyzers,
            external,
            since,
            offline,
            cache: places::cache(),
            exclude: GlobSet::new(exclude.iter().map(|pattern| exclusion(pattern)).collect::<Result<Vec<_>, _>>()?)?,
            rules,
            accept,
            logs,
            prices,
            review_gates,
            skills,
            github,
            retention_days: retention.unwrap_or_default(),
            in_force: stack.in_force,
            warnings: Vec::new(),
        })
    }

    /// All of them, set up to run, whether or not they are chosen.
    pub fn built_in_analyzers(&self) -> Vec<Box<dyn Analyzer>> {
        let github = GithubData { window: self.since.clone(), cache: self.cache.clone(), access: self.github.clone() };
        registry::configured(&registry::Options { logs: self.logs.clone(), skills: self.skills.clone(), github })
    }

    pub fn out_folder(&self, location: &Location) -> PathBuf {
        self.out.clone().unwrap_or_else(|| location.root.join(DEFAULT_OUT))
    }

    /// A hash of the settings that can change a finding. Those that only say where something lies are left out.
    pub fn revision(&self) -> String {
        let decides = |key: &str| {
            ["since", "offline", "exclude", "accept", "logs.quotes"].contains(&key) || key.starts_with("rules.")
        };
        let deciding = self.in_force.iter().filter(|setting| decides(&setting.key));
        let values: String = deciding.map(|setting| format!("{}={}\n", setting.key, setting.value)).collect();
        let external: Vec<&String> = self.external.iter().map(|analyzer| &analyzer.name).collect();
        digest::revision(format!("{values}{:?}{external:?}", self.analyzers))
    }
}

fn choose_analyzers(stack: &mut Stack) -> Result<(Vec<&'static str>, Vec<External>)> {
    // `only` and `skip` are one choice, so that a file's `skip` cannot undo `--only`.
    let layers = stack.layers;
    let deciding = layers.iter().position(|placed| placed.layer.only.is_some() || placed.layer.skip.is_some());
    stack.layers = deciding.map_or(&[], |at| &layers[at..=at]);
    let only = stack.first("only", None, |layer| layer.only.clone());
    let skip = stack.first("skip", None, |layer| layer.skip.clone()).unwrap_or_default();
    stack.layers = layers;

    let lists = |names: &[String], name: &str| names.iter().any(|own| own == name);
    let is_chosen = |name: &str| only.as_ref().is_none_or(|only| lists(only, name)) && !lists(&skip, name);
    let is_flagged = |name: &str| layers[0].layer.analyzers.iter().any(|analyzer| analyzer.name == name);
    let (mut built_in, mut external) = (registry::names(), stack.all("analyzers", |layer| &layer.analyzers));
    built_in.retain(|name| is_chosen(name));
    external.retain(|analyzer| is_chosen(&analyzer.name) || is_flagged(&analyzer.name));
    external.sort_by(|a, b| a.name.cmp(&b.name));
    ensure!(!built_in.is_empty() || !external.is_empty(), "`only` and `skip` leave no analyzer to run");
    Ok((built_in, external))
}

fn tune_rules(stack: &mut Stack) -> BTreeMap<String, RuleSettings> {
    let ids: BTreeSet<&String> = stack.layers.iter().flat_map(|placed| placed.layer.rules.keys()).collect();
    let tune = |id: &String| {
        let enabled = stack.first(&format!("rules.{id}.enabled"), Some(true), |layer| layer.rules.get(id)?.enabled);
        let impact = stack.first(&format!("rules.{id}.impact"), None, |layer| layer.rules.get(id)?.impact);
        (id.clone(), RuleSettings { enabled, impact })
    };
    ids.into_iter().map(tune).collect()
}
