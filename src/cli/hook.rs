//! `apex hook`

use std::io::Read;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};

use super::{common, output};
use crate::hook::{self, Event, Host};

/// An event holds the whole text of a file that is written.
const LARGEST_EVENT: u64 = 32 << 20;
/// Less than the timeout that `apex setup` gives the agent, so that apex ends by itself.
const PATIENCE: Duration = Duration::from_secs(25);

#[derive(clap::Args)]
pub struct Arguments {
    /// The agent that sends the event
    agent: Host,
}

/// Exit code 2 would block the agent, so a malformed event gives 1, and a failure of apex's own 0.
pub fn run(Arguments { agent }: &Arguments) -> ExitCode {
    std::thread::spawn(|| {
        std::thread::sleep(PATIENCE);
        output::warn("apex took too long, and checked nothing");
        std::process::exit(1)
    });
    let Ok(event) = read(*agent).inspect_err(output::error) else { return ExitCode::FAILURE };
    let answer = apex_model::isolated(|| Ok(hook::answer(&event, common::clock())))
        .unwrap_or_else(|gap| Err(anyhow!(gap.detail)));
    let message =
        answer.inspect_err(|error| output::warn(&format!("apex checked nothing: {error:#}"))).unwrap_or_default();
    if let Some(reply) = event.reply(message.as_deref()) {
        _ = output::print_exactly(&format!("{reply}\n"));
    }
    ExitCode::SUCCESS
}

fn read(host: Host) -> Result<Event> {
    let mut bytes = Vec::new();
    std::io::stdin().take(LARGEST_EVENT + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= LARGEST_EVENT, "the hook event is larger than {} MiB", LARGEST_EVENT >> 20);
    Event::parse(&bytes, host)
}
