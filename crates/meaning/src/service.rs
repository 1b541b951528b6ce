//! What the settings say about a model.

use std::path::PathBuf;
use std::time::Duration;

use reqwest::Url;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

pub const DEFAULT_EMBEDDING: &str = "sentence-transformers/all-MiniLM-L6-v2";
pub const DEFAULT_RERANKER: &str = "cross-encoder/ms-marco-MiniLM-L6-v2";
const DEFAULT_TIMEOUT_SECONDS: f64 = 30.0;

/// A model. Ignored in a repository's own file.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Service {
    /// The full address to post to. Without it, the model runs inside apex.
    #[serde(serialize_with = "without_credentials", skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// With `url`, the name that the endpoint knows. Without, `owner/name` on Hugging Face, or a folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// How long to wait for a reply, or for a download to go on. 30 if not given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout_seconds: Option<f64>,
    /// The variable that holds the endpoint's key.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token_variable: Option<String>,
    /// Set where `model` names a folder.
    #[serde(skip)]
    pub folder: Option<PathBuf>,
}

/// What a model may use outside the process.
#[derive(Clone, Debug, Default)]
pub struct Reach {
    pub offline: bool,
    /// apex's cache folder, for downloads and vectors.
    pub cache: Option<PathBuf>,
}

impl Service {
    /// The setting that makes no sense, and why.
    pub fn fault(&self) -> Option<(&'static str, &'static str)> {
        let is_web = |url: &String| Url::parse(url).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
        if self.url.as_ref().is_some_and(|url| !is_web(url)) {
            Some(("url", "must be a full address that starts with http:// or https://"))
        } else if self.model.as_ref().is_some_and(|model| model.trim().is_empty()) {
            Some(("model", "is empty"))
        } else if self.timeout_seconds.is_some_and(|seconds| !(seconds > 0.0 && seconds <= 3600.0)) {
            Some(("timeout_seconds", "must be above 0, and at most 3600"))
        } else {
            None
        }
    }

    /// Where the model runs inside apex, a missing name stands for `default`. A folder gives its last part.
    pub fn name<'a>(&'a self, default: &'a str) -> &'a str {
        let of_folder = self.folder.as_ref().and_then(|folder| folder.file_name()?.to_str());
        of_folder.or(self.model.as_deref()).unwrap_or(if self.url.is_some() { "endpoint" } else { default })
    }

    pub(crate) fn timeout(&self) -> Duration {
        Duration::from_secs_f64(self.timeout_seconds.unwrap_or(DEFAULT_TIMEOUT_SECONDS))
    }
}

/// Some services take their key in the address.
fn without_credentials<S: Serializer>(url: &Option<String>, serializer: S) -> Result<S::Ok, S::Error> {
    let url = url.as_deref().and_then(|url| Url::parse(url).ok());
    url.map(|url| url.origin().ascii_serialization() + url.path()).serialize(serializer)
}
