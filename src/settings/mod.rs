//! Resolves the settings once. Flags beat `APEX_*` variables, then `apex.toml`, then the user's own file.

mod file;
mod logs;
mod skills;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail};
use apex_core::repo::Location;
use apex_core::time::Window;
use globset::{GlobBuilder, GlobSet};

pub use file::{Acceptance, Layer, Logs, RuleSettings, Skills};

use crate::scan::registry;

pub const FILE_NAME: &str = "apex.toml";
pub const DEFAULT_OUT: &str = ".apex";

#[derive(Default)]
pub struct Settings {
    /// `None` for the default folder in the repository.
    pub out: Option<PathBuf>,
    /// The names of the analyzers to run.
    pub analyzers: Vec<&'static str>,
    pub since: Window,
    pub offline: bool,
    /// Where replies are kept between scans. It is the user's own, so that no repository can bring one along.
    pub cache: Option<PathBuf>,
    pub exclude: GlobSet,
    pub rules: BTreeMap<String, RuleSettings>,
    pub accept: Vec<Acceptance>,
    pub logs: apex_agent_logs::Options,
    pub skills: apex_skill_routing::Options,
    /// What was ignored, for the user to see.
    pub warnings: Vec<String>,
}

impl Settings {
    pub fn resolve(flags: Layer, location: &Location) -> Result<Self> {
        let mut warnings = Vec::new();
        let files = [repository_layer(location, &mut warnings)?, user_layer()?];
        let reads_environment = files.iter().find_map(|layer| layer.config.environment_overrides).unwrap_or(true);
        let environment = if reads_environment { environment_layer()? } else { Layer::default() };
        let layers: Vec<Layer> = [flags, environment].into_iter().chain(files).collect();

        // `only` and `skip` are one choice, so that a file's `skip` cannot undo `--only`.
        let choice = layers.iter().find(|layer| layer.only.is_some() || layer.skip.is_some());
        let since = layers.iter().find_map(|layer| layer.since.as_deref()).map(str::parse).transpose();
        let globs = layers.iter().flat_map(|layer| &layer.exclude).map(|pattern| exclusion(pattern));
        let since: Window = since.map_err(|error: String| anyhow!(error))?.unwrap_or_default();
        let logs = logs::resolve(&layers, &since)?;
        Ok(Self {
            out: layers.iter().find_map(|layer| layer.out.clone()),
            analyzers: choose_analyzers(choice.unwrap_or(&Layer::default()))?,
            skills: skills::resolve(layers.iter().find_map(|layer| layer.skills.audit.clone()), &logs)?,
            logs,
            since,
            offline: layers.iter().find_map(|layer| layer.offline).unwrap_or(false),
            cache: cache_folder(),
            exclude: GlobSet::new(globs.collect::<Result<Vec<_>, _>>()?)?,
            rules: layers.iter().rev().flat_map(|layer| layer.rules.clone()).collect(),
            accept: layers.iter().flat_map(|layer| layer.accept.clone()).collect(),
            warnings,
        })
    }

    pub fn out_folder(&self, location: &Location) -> PathBuf {
        self.out.clone().unwrap_or_else(|| location.root.join(DEFAULT_OUT))
    }
}

fn exclusion(pattern: &str) -> Result<globset::Glob, globset::Error> {
    GlobBuilder::new(pattern.trim_start_matches("./").trim_matches('/')).literal_separator(true).build()
}

/// The scanned repository is untrusted, so it cannot say where apex writes.
fn repository_layer(location: &Location, warnings: &mut Vec<String>) -> Result<Layer> {
    let file = location.root.join(FILE_NAME);
    match file.canonicalize() {
        Ok(real) if real.starts_with(&location.root) && real.is_file() => {}
        _ if file.symlink_metadata().is_err() => return Ok(Layer::default()),
        _ => {
            warnings.push(format!("{FILE_NAME} is not a file inside the repository, and was ignored"));
            return Ok(Layer::default());
        }
    }
    let mut layer = Layer::read(&file, FILE_NAME)?;
    if layer.out.take().is_some() {
        warnings.push(format!(
            "{FILE_NAME}: `out` was ignored; only a flag or your own settings can choose the output folder"
        ));
    }
    for (name, was_set) in
        [("paths", layer.logs.paths.take().is_some()), ("contributor", layer.logs.contributor.take().is_some())]
    {
        warnings.extend(was_set.then(|| {
            format!("{FILE_NAME}: `logs.{name}` was ignored; only a flag or your own settings can choose it")
        }));
    }
    Ok(layer)
}

fn folder(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn cache_folder() -> Option<PathBuf> {
    let base =
        folder("XDG_CACHE_HOME").or_else(|| Some(folder("HOME")?.join(".cache"))).or_else(|| folder("LOCALAPPDATA"));
    base.map(|base| base.join("apex"))
}

fn user_layer() -> Result<Layer> {
    let usual =
        folder("XDG_CONFIG_HOME").or_else(|| Some(folder("HOME")?.join(".config"))).or_else(|| folder("APPDATA"));
    let usual = usual.map(|base| base.join("apex").join(FILE_NAME)).filter(|file| file.exists());
    folder("APEX_CONFIG")
        .or(usual)
        .map_or_else(|| Ok(Layer::default()), |file| Layer::read(&file, &file.display().to_string()))
}

fn environment_layer() -> Result<Layer> {
    let text = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
    let names = |name: &str| text(name).map(|list| list.split(',').map(|name| name.trim().to_owned()).collect());
    let switch = |name: &str| match text(name).as_deref() {
        None => Ok(None),
        Some("1" | "true") => Ok(Some(true)),
        Some("0" | "false") => Ok(Some(false)),
        Some(other) => Err(anyhow!("{name} is `{other}`: write true or false")),
    };
    let layer = Layer {
        out: text("APEX_OUT").map(PathBuf::from),
        since: text("APEX_SINCE"),
        only: names("APEX_ONLY"),
        skip: names("APEX_SKIP"),
        logs: Logs { paths: None, contributor: text("APEX_LOGS_CONTRIBUTOR"), quotes: switch("APEX_LOGS_QUOTES")? },
        offline: switch("APEX_OFFLINE")?,
        ..Layer::default()
    };
    layer.check().map_err(|fault| anyhow!(fault.message)).context("an APEX_ variable is not valid")?;
    Ok(layer)
}

fn choose_analyzers(choice: &Layer) -> Result<Vec<&'static str>> {
    choice.check().map_err(|fault| anyhow!(fault.message))?;
    let lists = |list: &Option<Vec<String>>, name: &str| list.as_ref().map(|names| names.iter().any(|own| own == name));
    let mut names = registry::names();
    names.retain(|name| lists(&choice.only, name) != Some(false) && lists(&choice.skip, name) != Some(true));
    if names.is_empty() {
        bail!("`only` and `skip` leave no analyzer to run");
    }
    Ok(names)
}

/// "unknown rule `x`; did you mean `y`?"
pub fn unknown<'a>(kind: &str, given: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let scored = known.iter().map(|name| (strsim::jaro_winkler(given, name), name));
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(score, _)| *score > 0.75) {
        Some((_, nearest)) => format!("unknown {kind} `{given}`; did you mean `{nearest}`?"),
        None if known.len() <= 12 => format!("unknown {kind} `{given}`; the choices are {}", known.join(", ")),
        None => format!("unknown {kind} `{given}`"),
    }
}
