//! Parses the command line, and starts the command.

use std::collections::BTreeSet;
use std::process::ExitCode;
use std::sync::Mutex;

use anyhow::Context;
use clap::{CommandFactory, Parser, Subcommand};

use super::common::EXIT_ERROR;
use super::{
    accept, check, claims, completions, config, diff, doctor, fix, history, hook, init, mcp, merge, output, review, rollup,
    rules, runs, scan, sessions, setup, show, skills,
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
    /// Say what a change broke, and what to run before handing it in
    Check(check::Arguments),
    /// Show a finding of the last scan in full
    Show(show::Arguments),
    /// Print the edits that are certain as a diff, or make them
    Fix(fix::Arguments),
    /// Live with a finding: add it to apex.toml with a reason
    Accept(accept::Arguments),
    /// Print a first AGENTS.md, or the lines that the guides lack
    Init(init::Arguments),
    /// Print the changes that give an agent apex's hooks, server and skill, or make them
    Setup(setup::Arguments),
    /// Answer an agent's hook event, which comes on stdin
    Hook(hook::Arguments),
    /// Serve an agent over MCP, on stdin and stdout
    Mcp(mcp::Arguments),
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
    // To an agent, exit code 2 from a hook means "block".
    let exit_error = if std::env::args_os().nth(1).is_some_and(|word| word == "hook") { 1 } else { EXIT_ERROR };
    let Cli { command, verbose } = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => {
            _ = error.print();
            return ExitCode::from(if error.use_stderr() { exit_error } else { 0 });
        }
    };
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
        Command::Check(arguments) => check::run(arguments),
        Command::Accept(arguments) => accept::run(&arguments),
        Command::Init(arguments) => init::run(&arguments),
        Command::Setup(arguments) => setup::run(&arguments),
        Command::Hook(arguments) => Ok(hook::run(&arguments)),
        Command::Mcp(arguments) => mcp::run(&arguments),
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
        ExitCode::from(exit_error)
    })
}
