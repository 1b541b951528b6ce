//! `apex review`

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use apex_files::Location;
use apex_workspace::Needs;

use super::flags::Flags;
use super::{common, output};
use crate::review::answer::LARGEST_ANSWER;
use crate::review::brief::{self, Known};
use crate::scan::{self, Progress, Scanned};
use crate::settings::{Layer, Logs, Settings};
use crate::store::team::TeamReports;
use crate::{registry, render, review, store};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print a task for a coding agent: what to look for, what apex knows already, and the format of the answer
    Brief(Brief),
    /// Check an agent's answer, and keep the items whose quotes are all at their places; exit with 1 if any is refused
    Submit(Submit),
}

#[derive(clap::Args)]
pub struct Brief {
    #[command(flatten)]
    flags: Flags,
    /// The most that the task may take, at four characters a token
    #[arg(long, value_name = "TOKENS", default_value_t = brief::DEFAULT_BUDGET)]
    budget: usize,
}

#[derive(clap::Args)]
pub struct Submit {
    /// The answer, a JSON file; `-` reads it from stdin
    file: PathBuf,
    /// The repository that was reviewed
    #[arg(long, value_name = "PATH", default_value = ".")]
    repo: PathBuf,
    /// The output folder of its scans [default: .apex at the git root]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The name of your stored review [default: your user name]
    #[arg(long, value_name = "NAME")]
    contributor: Option<String>,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// One line for each item, and for each reason of a refusal
    #[default]
    Text,
    /// As in schemas/review-outcome.schema.json
    Json,
}

pub fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Brief(arguments) => brief(arguments),
        Command::Submit(arguments) => submit(arguments),
    }
}

/// It scans by itself, so that the task is never about an older tree, and writes no results.
fn brief(Brief { flags, budget }: Brief) -> Result<ExitCode> {
    let (location, settings) = flags.resolve()?;
    anyhow::ensure!(!location.reads_commit, "an agent reviews a work tree; check out the commit, and leave out --rev");
    let mut submit = with_places("apex review submit ANSWER.json", "--repo ", &location, &settings);
    if settings.in_force.iter().any(|setting| setting.sources == ["--contributor"]) {
        submit += &format!(" --contributor {}", shell_word(&settings.logs.contributor));
    }
    let mut team_reports = TeamReports::read(&settings.out_folder(&location), &location.name());
    let progress = Progress::new(!tracing::enabled!(tracing::Level::INFO));
    let workspace = progress.during("repository", || scan::open(location, &settings, Needs::ALL))?;
    let Scanned { record, reports, warnings, .. } = scan::run(
        &settings.built_in_analyzers(),
        &workspace,
        &settings,
        &mut team_reports,
        common::clock(),
        &progress,
    )?;
    team_reports.warnings.iter().chain(&warnings).for_each(|warning| output::warn(warning));
    let findings = apex_diagnose::merge(&record, &reports, &registry::rules_across_sources());
    let task = brief::write(&Known { workspace: &workspace, findings: &findings, reports: &reports }, &submit, budget);
    workspace.files.cache().save();
    output::print_exactly(&task?)?;
    Ok(ExitCode::SUCCESS)
}

fn submit(Submit { file, repo, out, contributor, format }: Submit) -> Result<ExitCode> {
    let answer = read(&file).with_context(|| format!("cannot read {}", file.display()))?;
    let location = common::locate(&repo)?;
    let settings =
        Settings::resolve(Layer { out, logs: Logs { contributor, ..Logs::default() }, ..Layer::default() }, &location)?;
    settings.warnings.iter().for_each(|warning| output::warn(warning));
    let scan = with_places("apex scan", "", &location, &settings);
    let outcome = review::submit(location, &settings, &answer)?;
    output::print_exactly(&match format {
        Format::Text => render::review::outcome(&outcome, &scan),
        Format::Json => store::to_json(&outcome)?,
    })?;
    Ok(if outcome.refused.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// No more than it takes to tell that an answer is too large.
fn read(file: &Path) -> std::io::Result<Vec<u8>> {
    let source: Box<dyn Read> =
        if file == Path::new("-") { Box::new(std::io::stdin()) } else { Box::new(std::fs::File::open(file)?) };
    let mut bytes = Vec::new();
    source.take(LARGEST_ANSWER as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// `command` with the repository and the output folder, where it would not find them from here.
fn with_places(command: &str, repository_flag: &str, location: &Location, settings: &Settings) -> String {
    let is_here = common::locate(Path::new(".")).is_ok_and(|here| here.root == location.root);
    let word = |path: &Path| shell_word(&std::path::absolute(path).unwrap_or(path.to_owned()).to_string_lossy());
    let repository = if is_here { String::new() } else { format!(" {repository_flag}{}", word(&location.root)) };
    let out = settings.out.as_deref().map_or(String::new(), |out| format!(" --out {}", word(out)));
    format!("{command}{repository}{out}")
}

fn shell_word(text: &str) -> String {
    shlex::try_quote(text).unwrap_or_default().into_owned()
}
