//! What the settings say about skill routing.

use std::path::PathBuf;

use apex_model::time::Window;
use apex_model::{redact, words};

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
        }
    }
}

impl Options {
    /// How a sentence names the log that is read.
    pub fn log_name(&self) -> &'static str {
        if self.audit == self.own_audit { "apex's audit log" } else { "Skillmux's audit log" }
    }

    /// The only way by which a query gets into a report.
    pub fn quote(&self, query: &str) -> String {
        if self.quotes { words::clip(&(self.scrub)(query), LONGEST_QUOTE) } else { redact::MARK.to_owned() }
    }
}
