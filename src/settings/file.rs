//! One layer of settings, and the reading of it from TOML. The doc comments become its JSON Schema.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use apex_core::model::Score;
use apex_core::time::Window;
use apex_core::{regex, text};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{exclusion, unknown};
use crate::scan::registry;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "apex.toml", description = "The settings of apex.")]
pub struct Layer {
    /// The output folder. Ignored in a repository's own file.
    pub out: Option<PathBuf>,
    /// How much history to weigh: `12h`, `30d`, `2w`, `6m`, `1y` or a date.
    pub since: Option<String>,
    /// Run only these analyzers.
    pub only: Option<Vec<String>>,
    /// Do not run these analyzers.
    pub skip: Option<Vec<String>>,
    /// Make no network request.
    pub offline: Option<bool>,
    /// Globs, from the git root, of files and folders that get no findings.
    pub exclude: Vec<String>,
    /// By rule id.
    pub rules: BTreeMap<String, RuleSettings>,
    pub accept: Vec<Acceptance>,
    pub logs: Logs,
    pub skills: Skills,
    pub config: Config,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Skills {
    /// Skillmux's audit log, if it is not in its usual place. Ignored in a repository's own file.
    pub audit: Option<PathBuf>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Logs {
    /// Read the agent logs in these files and folders, and discover none. Ignored in a repository's own file.
    pub paths: Option<Vec<PathBuf>>,
    /// The name of your log report. Ignored in a repository's own file.
    pub contributor: Option<String>,
    /// Set to false to keep all quotes from logs out of the output. No other layer can turn them back on.
    pub quotes: Option<bool>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RuleSettings {
    pub enabled: Option<bool>,
    /// Replaces the impact that the rule gives.
    pub impact: Option<Score>,
}

/// A finding to live with. It covers what matches all of the `key`, `rule` and `path` that are given.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Acceptance {
    /// One of a finding's `keys`.
    pub key: Option<String>,
    pub rule: Option<String>,
    /// A glob for the file that the finding cites first.
    pub path: Option<String>,
    pub reason: String,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// Set to false to ignore the `APEX_*` variables.
    pub environment_overrides: Option<bool>,
}

/// A value that has the right type and no meaning.
pub struct Fault {
    /// Text by which to find its line.
    near: String,
    pub message: String,
}

impl Layer {
    pub fn read(file: &Path, shown: &str) -> Result<Self> {
        let bytes = std::fs::read(file).with_context(|| format!("cannot read {shown}"))?;
        let content = text::decode(bytes).with_context(|| format!("{shown} is not a text file"))?;
        let layer: Self = toml::from_str(&content).map_err(|error| {
            let line = error.span().map_or(1, |span| text::line_at(&content, span.start));
            anyhow!("{shown}:{line}: {}", explain(error.message(), text::line(&content, line)))
        })?;
        layer.check().map_err(|fault| {
            anyhow!("{shown}:{}: {}", text::line_of(&content, &fault.near).unwrap_or(1), fault.message)
        })?;
        Ok(layer)
    }

    pub fn check(&self) -> Result<(), Fault> {
        let fault = |near: &str, message: String| Err(Fault { near: near.to_owned(), message });
        let (analyzers, rules) = (registry::names(), registry::rule_ids());
        if let Some(name) =
            self.only.iter().chain(&self.skip).flatten().find(|name| !analyzers.contains(&name.as_str()))
        {
            return fault(name, unknown("analyzer", name, analyzers));
        }
        let mut named_rules = self.rules.keys().chain(self.accept.iter().filter_map(|accept| accept.rule.as_ref()));
        if let Some(id) = named_rules.find(|id| !rules.contains(&id.as_str())) {
            return fault(id, unknown("rule", id, rules));
        }
        if let Some(Err(message)) = self.since.as_deref().map(str::parse::<Window>) {
            return fault("since", format!("`since`: {message}"));
        }
        for pattern in self.exclude.iter().chain(self.accept.iter().filter_map(|accept| accept.path.as_ref())) {
            if let Err(error) = exclusion(pattern) {
                return fault(pattern, error.to_string());
            }
        }
        for accept in &self.accept {
            match accept.key.as_ref().or(accept.rule.as_ref()) {
                None => return fault(&accept.reason, "`accept` needs a `key` or a `rule`".to_owned()),
                Some(named) if accept.reason.trim().is_empty() => {
                    return fault(named, "`accept` needs a `reason`".to_owned());
                }
                Some(_) => {}
            }
        }
        Ok(())
    }
}

/// Names the key, and for an unknown one the nearest that is valid.
fn explain(message: &str, line: &str) -> String {
    let mut quoted = regex!(r"`([^`]*)`").captures_iter(message).map(|found| found.extract::<1>().1[0]);
    match (message.starts_with("unknown field").then(|| quoted.next()).flatten(), line.split_once('=')) {
        (Some(given), _) => unknown("setting", given, quoted),
        (None, Some((key, _))) => format!("`{}`: {message}", key.trim()),
        (None, None) => message.to_owned(),
    }
}
