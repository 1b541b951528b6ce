//! Parses the command line, and starts the command.

use std::collections::BTreeSet;
use std::process::ExitCode;
use std::sync::Mutex;

use anyhow::Context;
use clap::{CommandFactory, Parser, Subcommand};

use super::common::EXIT_ERROR;
use super::{
    claims, completions, config, diff, doctor, fix, history, merge, output, review, rollup, rules, runs, scan,
    sessions, show, skills,
};

/// Parsers recurse, and some input is deep.
const STACK_BYTES: usize = 32 << 20;

/// Tells why AI coding agents fail in a repository, and what to fix first.
#[derive(Parser)]
#[command(name = "apex", version, arg_required_else_help = true, after_help = "Start with `apex scan .`")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Say on stderr what was read and how long it took; twice, also why a candidate was dropped
    #[arg(long, short, global = true, action = clap::ArgAction::Count, display_order = 100)]
    verbose: u8,
}

#[derive(Subcommand)]
enum Command {
    /// Scan a repository, print a summary, and write findings.json and report.html
    Scan(scan::Arguments),
    /// Show one finding of the last scan in full
    Show(show::Arguments),
    /// Print the edits that are certain as a diff, or make them
    Fix(fix::Arguments),
    /// List what the guides claim, and whether each claim is true
    Claims(claims::Arguments),
    /// Show what agents' sessions cost, why, and whether a change to a guide helped
    Sessions(sessions::Arguments),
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
    /// Have your own coding agent find what takes judgement, and check its evidence
    #[command(subcommand)]
    Review(review::Command),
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
    let Cli { command, verbose } = Cli::parse();
    super::verbose::start(verbose);
    // The usual message can quote the repository, secrets included.
    let told = Mutex::new(BTreeSet::new());
    std::panic::set_hook(Box::new(move |panic| {
        let place = panic.location().map_or(String::new(), ToString::to_string);
        if told.lock().is_ok_and(|mut told| told.insert(place.clone())) {
            eprintln!("warning: apex hit a bug of its own at {place}");
        }
    }));
    let run = move || match command {
        Command::Scan(arguments) => scan::run(arguments),
        Command::Show(arguments) => show::run(&arguments),
        Command::Fix(arguments) => fix::run(&arguments),
        Command::Claims(arguments) => claims::run(&arguments),
        Command::Sessions(arguments) => sessions::run(arguments),
        Command::Diff(arguments) => diff::run(&arguments),
        Command::Rollup(arguments) => rollup::run(&arguments),
        Command::Rules(arguments) => rules::run(&arguments),
        Command::History(arguments) => history::run(&arguments),
        Command::Config(command) => config::run(command),
        Command::Doctor(arguments) => doctor::run(arguments),
        Command::Completions(arguments) => completions::run(&arguments, self::command()),
        Command::Review(command) => review::run(command),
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
