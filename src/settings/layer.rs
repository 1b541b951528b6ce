//! One layer of settings. The doc comments become the JSON Schema of `apex.toml`.

use std::collections::BTreeMap;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;

use apex_meaning::Service;
use apex_model::cost::Prices;
use apex_model::{Acceptance, Score, Source};
use apex_skill_routing::Limits;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
    /// Dollars for a million tokens, by the start of a model's name. Ignored in a repository's own file.
    pub prices: Option<Prices>,
    pub skills: Skills,
    pub github: Github,
    pub history: History,
    pub review: Review,
    /// External analyzers. Ignored in a repository's own file.
    pub analyzers: Vec<External>,
    pub config: Config,
}

/// Ignored in a repository's own file.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Github {
    /// The API of a GitHub Enterprise host. It replaces `GITHUB_API_URL`.
    pub api_url: Option<String>,
    /// The variable that holds the token. It replaces `GITHUB_TOKEN`, `GH_TOKEN` and the `gh` login.
    pub token_variable: Option<String>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct History {
    /// How long the record of a scan is kept. 0 keeps them all, and the newest always stays.
    pub retention_days: Option<u32>,
}

/// Ignored in a repository's own file.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Review {
    /// Set to true to let the findings of a model's review fail `--fail-on`.
    pub gate: Option<bool>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct External {
    /// Lower-case letters, digits and dashes. Its rules are named `name/rule`.
    pub name: String,
    /// The program and its arguments. No shell reads them.
    pub command: Vec<String>,
    /// The source that it reports on, and that is incomplete if it fails.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    /// 60 if not given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timeout_seconds: Option<NonZeroU64>,
    /// Where relative paths in the command start.
    #[serde(skip)]
    pub folder: PathBuf,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Skills {
    /// Skillmux's audit log, if it is not in its usual place. Ignored in a repository's own file.
    pub audit: Option<PathBuf>,
    /// How long `apex mcp` keeps a request in its own audit log. 0 keeps them all. Ignored in a repository's own file.
    pub retention_days: Option<u32>,
    /// Also rank skills by meaning. An empty table runs the default model inside apex.
    pub embedding: Option<Service>,
    /// Rerank the first few. An empty table runs the default model inside apex.
    pub reranker: Option<Service>,
    /// How many skills to take by their words. 20 if not given. Ignored in a repository's own file.
    pub k_lexical: Option<NonZeroUsize>,
    /// How many to take by meaning. 20 if not given. Ignored in a repository's own file.
    pub k_vector: Option<NonZeroUsize>,
    /// How many to rerank, at most the other two together. 10 if not given. Ignored in a repository's own file.
    pub k_rerank: Option<NonZeroUsize>,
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
    /// `false` turns the rule off, and `true` makes findings of its marks on the code map.
    pub enabled: Option<bool>,
    /// Replaces the impact that the rule gives, and makes findings of its marks.
    pub impact: Option<Score>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// Set to false to ignore the `APEX_*` variables.
    pub environment_overrides: Option<bool>,
}

impl Skills {
    /// With the defaults filled in. That for `k_rerank` gives way to small limits.
    pub fn limits(&self) -> Limits {
        let usual = Limits::default();
        let k_lexical = self.k_lexical.map_or(usual.k_lexical, NonZeroUsize::get);
        let k_vector = self.k_vector.map_or(usual.k_vector, NonZeroUsize::get);
        let k_rerank = self.k_rerank.map_or(usual.k_rerank.min(k_lexical.saturating_add(k_vector)), NonZeroUsize::get);
        Limits { k_lexical, k_vector, k_rerank }
    }
}
