//! `apex skills`

mod eval;
mod promote;
mod report;
mod route;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use apex_core::repo::{Location, Needs, Repo};
use apex_core::time;
use apex_skill_routing::Options;
use apex_skill_routing::audit::Log;
use apex_skill_routing::skill::{self, Skill};
use jiff::Timestamp;

use super::output;
use crate::settings::{Layer, Settings, Skills};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Rank the skills for a request, with the words that matched
    Route(route::Arguments),
    /// Sum up Skillmux's audit log
    Report(report::Arguments),
    /// Score the routing against a file of cases
    Eval(eval::Arguments),
    /// Turn requests for which agents took a skill into cases
    Promote(promote::Arguments),
}

pub fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Route(arguments) => route::run(&arguments),
        Command::Report(arguments) => report::run(&arguments),
        Command::Eval(arguments) => eval::run(&arguments),
        Command::Promote(arguments) => promote::run(arguments),
    }
}

#[derive(clap::Args)]
struct Common {
    /// The repository, or a folder in it
    #[arg(long, value_name = "PATH", default_value = ".")]
    repo: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
struct Period {
    /// Skillmux's audit log [default: its usual place]
    #[arg(long, value_name = "FILE")]
    audit: Option<PathBuf>,
    /// How far back to read: 12h, 30d, 2w, 6m, 1y or a date [default: 6m]
    #[arg(long, value_name = "WINDOW")]
    since: Option<String>,
    /// Use this time as the clock, and read nothing later
    #[arg(long, value_name = "TIME", value_parser = time::parse_instant)]
    now: Option<Timestamp>,
}

impl Common {
    fn settings(&self, flags: Layer) -> Result<(Settings, Location)> {
        let location = super::locate(&self.repo)?;
        let settings = Settings::resolve(flags, &location)?;
        settings.warnings.iter().for_each(|warning| output::warn(warning));
        Ok((settings, location))
    }

    fn open(&self, flags: Layer) -> Result<(Settings, Repo)> {
        let (settings, location) = self.settings(flags)?;
        let repo = crate::scan::view(location, &settings, Needs { context: true, ..Needs::default() })?;
        Ok((settings, repo))
    }
}

impl Period {
    fn flags(&self) -> Layer {
        Layer { since: self.since.clone(), skills: Skills { audit: self.audit.clone() }, ..Layer::default() }
    }

    fn span(&self, options: &Options) -> (Timestamp, Timestamp) {
        let now = self.now.unwrap_or_else(Timestamp::now);
        (options.window.start(now), now)
    }
}

fn read_log(file: &Path, (since, until): (Timestamp, Timestamp)) -> Result<Log> {
    let about = |fault: &str| format!("the audit log {} {fault}", file.display());
    let log = Log::read(file, since, until).map_err(|gap| anyhow!(about(&gap.detail)))?;
    let old = (!log.records_fetches).then(|| "is from an older Skillmux, which records no fetches".to_owned());
    log.damage().iter().chain(&old).for_each(|fault| output::warn(&about(fault)));
    Ok(log)
}

fn skills(repo: &Repo) -> Result<Vec<Skill<'_>>> {
    let skills = skill::all(repo.context().map_err(|gap| anyhow!(gap.detail))?);
    if skills.is_empty() {
        output::warn("this repository has no skills: no `SKILL.md` outside its fixtures and examples");
    }
    Ok(skills)
}
