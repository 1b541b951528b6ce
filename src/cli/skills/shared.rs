//! The flags and the reading that the `skills` commands share.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use apex_files::Location;
use apex_model::time;
use apex_skill_routing::Options;
use apex_skill_routing::audit::Log;
use apex_skill_routing::skill::{self, Skill};
use apex_workspace::{Needs, Workspace};
use jiff::Timestamp;

use crate::cli::{common, output};
use crate::settings::{Layer, Settings, Skills};

#[derive(clap::Args)]
pub struct Common {
    /// The repository, or a folder in it
    #[arg(long, value_name = "PATH", default_value = ".")]
    pub repo: PathBuf,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(clap::Args)]
pub struct Network {
    /// Download no model, and call no endpoint
    #[arg(long)]
    offline: bool,
}

#[derive(clap::Args)]
pub struct Period {
    /// The audit log [default: that of `apex mcp`, else Skillmux's]
    #[arg(long, value_name = "FILE")]
    pub audit: Option<PathBuf>,
    /// How far back to read: 12h, 30d, 2w, 6m, 1y or a date [default: 6m]
    #[arg(long, value_name = "WINDOW")]
    pub since: Option<String>,
    /// Use this time as the clock, and read nothing later
    #[arg(long, value_name = "TIME", value_parser = time::parse_instant)]
    pub now: Option<Timestamp>,
}

impl Common {
    pub fn settings(&self, flags: Layer) -> Result<(Settings, Location)> {
        let location = common::locate(&self.repo)?;
        let settings = Settings::resolve(flags, &location)?;
        settings.warnings.iter().for_each(|warning| output::warn(warning));
        Ok((settings, location))
    }

    pub fn open(&self, flags: Layer) -> Result<(Settings, Workspace)> {
        let (settings, location) = self.settings(flags)?;
        let repo = crate::scan::open(location, &settings, Needs { context: true, ..Needs::default() })?;
        Ok((settings, repo))
    }
}

impl Network {
    pub fn flags(&self) -> Layer {
        Layer { offline: self.offline.then_some(true), ..Layer::default() }
    }
}

impl Period {
    pub fn flags(&self) -> Layer {
        let skills = Skills { audit: self.audit.clone(), ..Skills::default() };
        Layer { since: self.since.clone(), skills, ..Layer::default() }
    }

    pub fn span(&self, options: &Options) -> (Timestamp, Timestamp) {
        let now = self.now.unwrap_or_else(Timestamp::now);
        (options.window.start(now), now)
    }
}

pub fn read_log(file: &Path, (since, until): (Timestamp, Timestamp)) -> Result<Log> {
    let about = |fault: &str| format!("the audit log {} {fault}", file.display());
    let log = Log::read(file, since, until).map_err(|gap| anyhow!(about(&gap.detail)))?;
    let old = (!log.records_fetches).then(|| "is from an older Skillmux, which records no fetches".to_owned());
    log.damage().iter().chain(&old).for_each(|fault| output::warn(&about(fault)));
    Ok(log)
}

pub fn skills(repo: &Workspace) -> Result<Vec<Skill<'_>>> {
    let skills = skill::all(repo.context().map_err(|gap| anyhow!(gap.detail))?);
    if skills.is_empty() {
        output::warn("this repository has no skills: no `SKILL.md` outside its fixtures and examples");
    }
    Ok(skills)
}
