//! `apex skills`

mod eval;
mod promote;
mod prune;
mod report;
mod route;
mod shared;

use std::process::ExitCode;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Rank the skills for a request, with the words that matched
    Route(route::Arguments),
    /// Sum up the audit log of `apex mcp`, or Skillmux's
    Report(report::Arguments),
    /// Score the routing against a file of cases
    Eval(eval::Arguments),
    /// Turn requests for which agents took a skill into cases
    Promote(promote::Arguments),
    /// Remove old requests from the audit log of `apex mcp`
    Prune(prune::Arguments),
}

pub fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Route(arguments) => route::run(&arguments),
        Command::Report(arguments) => report::run(&arguments),
        Command::Eval(arguments) => eval::run(&arguments),
        Command::Promote(arguments) => promote::run(arguments),
        Command::Prune(arguments) => prune::run(&arguments),
    }
}
