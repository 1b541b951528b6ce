//! The command line: one file for each command.

mod completions;
mod config;
mod diff;
mod doctor;
mod fix;
mod flags;
mod gate;
mod history;
mod merge;
mod output;
mod rollup;
mod rules;
mod runs;
mod scan;
mod show;
mod skills;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use apex_core::repo::Location;
use clap::{CommandFactory, Parser, Subcommand};

use crate::settings::{Layer, Settings};

/// Bad usage, or nothing could be scanned.
const EXIT_ERROR: u8 = 2;
/// Parsers recurse, and some input is deep.
const STACK_BYTES: usize = 32 << 20;

/// Tells why AI coding agents fail in a repository, and what to fix first.
#[derive(Parser)]
#[command(name = "apex", version, arg_required_else_help = true, after_help = "Start with `apex scan .`")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Scan a repository, print a summary, and write findings.json and report.html
    Scan(scan::Arguments),
    /// Show one finding of the last scan in full
    Show(show::Arguments),
    /// Print the edits that are certain as a diff, or make them
    Fix(fix::Arguments),
    /// Compare two scans: what is new, fixed or changed
    Diff(diff::Arguments),
    /// Show past scans and their trend
    History(history::Arguments),
    /// Join many repositories' scans into one page, with the problems that they share
    Rollup(rollup::Arguments),
    /// List the rules, or explain one
    Rules(rules::Arguments),
    /// Show the settings
    #[command(subcommand)]
    Config(config::Command),
    /// Say which sources can be read, and how to get the rest
    Doctor(doctor::Arguments),
    /// Check the records of unattended agent runs
    #[command(subcommand)]
    Runs(runs::Command),
    /// See how well this repository's skills can be found
    #[command(subcommand)]
    Skills(skills::Command),
    /// Merge and render the reports that are already in an output folder
    Merge(merge::Arguments),
    /// Print a shell's completions
    Completions(completions::Arguments),
}

/// Every command and flag.
pub fn command() -> clap::Command {
    Cli::command()
}

pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    // The usual message can quote the repository, secrets included.
    std::panic::set_hook(Box::new(|panic| {
        static TOLD: std::sync::Once = std::sync::Once::new();
        let place = panic.location().map_or(String::new(), ToString::to_string);
        TOLD.call_once(|| eprintln!("warning: apex hit a bug of its own at {place}"));
    }));
    let run = move || match command {
        Command::Scan(arguments) => scan::run(arguments),
        Command::Show(arguments) => show::run(&arguments),
        Command::Fix(arguments) => fix::run(&arguments),
        Command::Diff(arguments) => diff::run(&arguments),
        Command::Rollup(arguments) => rollup::run(&arguments),
        Command::Rules(arguments) => rules::run(&arguments),
        Command::History(arguments) => history::run(&arguments),
        Command::Config(command) => config::run(command),
        Command::Doctor(arguments) => doctor::run(arguments),
        Command::Completions(arguments) => completions::run(&arguments),
        Command::Runs(command) => runs::run(command),
        Command::Skills(command) => skills::run(command),
        Command::Merge(arguments) => merge::run(&arguments),
    };
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().context("cannot start threads");
    pool.and_then(|pool| pool.install(run)).unwrap_or_else(|error| {
        output::error(&error);
        ExitCode::from(EXIT_ERROR)
    })
}

fn locate(path: &Path) -> Result<Location> {
    Location::find(path).with_context(|| format!("cannot scan {}", path.display()))
}

fn settings_here() -> Result<(Location, Settings)> {
    let location = locate(Path::new("."))?;
    let settings = Settings::resolve(Layer::default(), &location)?;
    Ok((location, settings))
}

fn clock() -> jiff::Timestamp {
    apex_core::time::instant(jiff::Timestamp::now().as_second())
}

/// The folder that was named, else the one that a scan from here would write to.
fn results_folder(named: Option<&PathBuf>) -> Result<PathBuf> {
    if let Some(named) = named {
        return Ok(named.clone());
    }
    let (location, settings) = settings_here()?;
    let folder = settings.out_folder(&location);
    anyhow::ensure!(
        settings.out.is_some() || !folder.is_symlink(),
        "{} is a symlink, which apex does not follow",
        folder.display()
    );
    Ok(folder)
}
