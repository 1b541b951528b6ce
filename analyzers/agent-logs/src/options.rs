//! What the settings say about logs.

use std::path::PathBuf;

use apex_model::time::Window;
use apex_sessions::find::Homes;

/// The contributor of the transcripts in git, which are everybody's.
pub const CHECKPOINTS: &str = "entire-checkpoints";

#[derive(Clone, Debug)]
pub struct Options {
    /// Read these, and discover nothing.
    pub paths: Vec<PathBuf>,
    pub homes: Homes,
    pub contributor: String,
    pub quotes: bool,
    pub window: Window,
    /// In seconds since 1970. What happened later is left out.
    pub until: Option<i64>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            paths: Vec::new(),
            homes: Homes::default(),
            contributor: "local".to_owned(),
            quotes: true,
            window: Window::default(),
            until: None,
        }
    }
}
