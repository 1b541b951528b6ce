//! The flags that stand for settings, which `scan`, `config show` and `doctor` share.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use apex_files::Location;
use apex_model::regex;

use super::{common, output};
use crate::settings::{External, Layer, Logs, Settings, Skills};

#[derive(clap::Args)]
pub struct Flags {
    /// A repository, bare or not, or a folder in one
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Read this commit, branch or tag from git instead of the work tree
    #[arg(long, value_name = "REV")]
    rev: Option<String>,
    /// Where to write the results [default: .apex at the git root]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Run only these analyzers, separated by commas; `apex rules` lists them
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    only: Option<Vec<String>>,
    /// Do not run these analyzers
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    skip: Option<Vec<String>>,
    /// Also run this program as an external analyzer
    #[arg(long, value_name = "PROGRAM")]
    analyzer: Vec<String>,
    /// How much history to weigh, back from the commit's date: 12h, 30d, 2w, 6m, 1y or a date [default: 6m]
    #[arg(long, value_name = "WINDOW")]
    since: Option<String>,
    /// Read the agent logs in this file or folder, and discover none; every session there counts as this repository's
    #[arg(long, value_name = "PATH")]
    logs: Vec<PathBuf>,
    /// The name of your log report [default: your user name]
    #[arg(long, value_name = "NAME")]
    contributor: Option<String>,
    /// The audit log of a skill router [default: that of `apex mcp`, else Skillmux's]
    #[arg(long, value_name = "FILE")]
    audit: Option<PathBuf>,
    /// Make no network request
    #[arg(long)]
    offline: bool,
}

impl Flags {
    pub fn resolve(self) -> Result<(Location, Settings)> {
        let mut location = common::locate(&self.path)?;
        if let Some(revision) = &self.rev {
            location = location.at(revision).map_err(|cause| anyhow!(cause)).context("--rev cannot be used")?;
        }
        let layer = Layer {
            out: self.out,
            only: self.only,
            skip: self.skip,
            since: self.since,
            analyzers: self.analyzer.into_iter().map(named_after_its_file).collect(),
            logs: Logs {
                paths: (!self.logs.is_empty()).then_some(self.logs),
                contributor: self.contributor,
                quotes: None,
            },
            skills: Skills { audit: self.audit, ..Skills::default() },
            offline: self.offline.then_some(true),
            ..Layer::default()
        };
        let settings = Settings::resolve(layer, &location)?;
        settings.warnings.iter().for_each(|warning| output::warn(warning));
        Ok((location, settings))
    }
}

fn named_after_its_file(program: String) -> External {
    let stem = Path::new(&program).file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let name = regex!(r"[^a-z0-9]+").replace_all(&stem, "-").trim_matches('-').to_owned();
    External { name, command: vec![program], source: None, timeout_seconds: None, folder: PathBuf::new() }
}
