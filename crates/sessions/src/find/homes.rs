//! Where each harness keeps its data on this machine.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// The default has no places at all, so nothing is read unless the environment is handed in.
#[derive(Clone, Debug, Default)]
pub struct Homes {
    pub user: Option<PathBuf>,
    pub(super) claude: Option<PathBuf>,
    /// Replaces the folder name that Claude Code derives from a project's path.
    pub(super) claude_project: Option<OsString>,
    pub(super) codex: Option<PathBuf>,
    pub(super) cursor: Option<PathBuf>,
    pub(super) cursor_editor: Option<PathBuf>,
    pub(super) gemini: Option<PathBuf>,
    pub(super) copilot: Option<PathBuf>,
    pub(super) opencode: Option<PathBuf>,
    pub(super) opencode_database: Option<PathBuf>,
}

impl Homes {
    /// `variable` looks up an environment variable.
    pub fn new(user: Option<PathBuf>, variable: impl Fn(&str) -> Option<OsString>) -> Self {
        let folder = |name: &str| variable(name).filter(|value| !value.is_empty()).map(PathBuf::from);

        let in_home = |name: &str| user.as_ref().map(|home| home.join(name));
        let applications = match std::env::consts::OS {
            "macos" => in_home("Library/Application Support"),
            "windows" => folder("APPDATA"),
            _ => folder("XDG_CONFIG_HOME").or_else(|| in_home(".config")),
        };
        let opencode = folder("XDG_DATA_HOME").or_else(|| in_home(".local/share")).map(|data| data.join("opencode"));
        Self {
            claude: folder("CLAUDE_CONFIG_DIR").or_else(|| in_home(".claude")),
            claude_project: folder("CLAUDE_CONFIG_DIR").and(variable("CLAUDE_CODE_PROJECT_DIR_NAME")),
            codex: folder("CODEX_HOME").or_else(|| in_home(".codex")),
            cursor: in_home(".cursor"),
            cursor_editor: applications.map(|folder| folder.join("Cursor/User")),
            gemini: folder("GEMINI_CLI_HOME").map(|home| home.join(".gemini")).or_else(|| in_home(".gemini")),
            copilot: folder("COPILOT_HOME").or_else(|| in_home(".copilot")),
            opencode_database: folder("OPENCODE_DB").map(|file| opencode.clone().unwrap_or_default().join(file)),
            opencode,
            user,
        }
    }

    /// A place as a report may name it: from `~`, or else by its last two names alone.
    pub(super) fn shown(&self, place: &Path) -> String {
        let in_home = self.user.as_ref().and_then(|home| place.strip_prefix(home).ok());
        let tail = place.ancestors().nth(2).and_then(|above| place.strip_prefix(above).ok()).unwrap_or(place);
        let shown = in_home.map_or_else(|| format!("…/{}", tail.display()), |rest| format!("~/{}", rest.display()));
        shown.replace('\\', "/")
    }
}
