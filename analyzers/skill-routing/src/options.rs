//! What the settings say about skill routing.

use std::path::PathBuf;

use apex_meaning::{Reach, Service};
use apex_model::time::Window;
use apex_model::{redact, words};
use serde::Serialize;

/// In characters.
const LONGEST_QUOTE: usize = 300;

#[derive(Clone, Debug)]
pub struct Options {
    pub audit: Option<PathBuf>,
    /// The log was found in its usual place, so nobody has said that it is about this repository.
    pub is_discovered: bool,
    /// Where apex's own server keeps its log of this repository.
    pub own_audit: Option<PathBuf>,
    /// For that log. 0 keeps every row.
    pub retention_days: u32,
    pub quotes: bool,
    /// Takes what is private out of a query.
    pub scrub: fn(&str) -> String,
    pub window: Window,
    pub embedding: Option<Service>,
    pub reranker: Option<Service>,
    pub limits: Limits,
    pub reach: Reach,
}

/// How many skills each stage of routing takes.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Limits {
    pub k_lexical: usize,
    pub k_vector: usize,
    pub k_rerank: usize,
}

impl Default for Limits {
    /// Skillmux's.
    fn default() -> Self {
        Self { k_lexical: 20, k_vector: 20, k_rerank: 10 }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            audit: None,
            is_discovered: false,
            own_audit: None,
            retention_days: 0,
            quotes: true,
            scrub: redact::snippet,
            window: Window::default(),
            embedding: None,
            reranker: None,
            limits: Limits::default(),
            reach: Reach::default(),
        }
    }
}

impl Options {
    /// The names of the models that routing uses, without the addresses and folders where they are.
    pub fn models(&self) -> Vec<&str> {
        let named =
            [(&self.embedding, apex_meaning::DEFAULT_EMBEDDING), (&self.reranker, apex_meaning::DEFAULT_RERANKER)];
        named.into_iter().filter_map(|(service, default)| Some(service.as_ref()?.name(default))).collect()
    }

    /// How a sentence names the log that is read.
    pub fn log_name(&self) -> &'static str {
        if self.audit == self.own_audit { "apex's audit log" } else { "Skillmux's audit log" }
    }

    /// The only way by which a query gets into a report.
    pub fn quote(&self, query: &str) -> String {
        if self.quotes { words::clip(&(self.scrub)(query), LONGEST_QUOTE) } else { redact::MARK.to_owned() }
    }
}
