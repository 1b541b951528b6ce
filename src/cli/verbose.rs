//! `-v` and `-vv`: what apex read, how long it took and what it dropped, on stderr.

use std::io::{self, Write};

use apex_model::redact;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::output;

pub fn start(verbosity: u8) {
    let level = match verbosity {
        0 => return,
        1 => Level::INFO,
        _ => Level::DEBUG,
    };
    let lines = tracing_subscriber::fmt::layer().without_time().with_target(false).with_writer(|| Stderr);
    // Only apex's own crates: an HTTP library would print its requests.
    tracing_subscriber::registry().with(lines.with_filter(Targets::new().with_target("apex", level))).init();
}

/// Messages quote the repository and the logs, so they are redacted and escaped like any other output.
struct Stderr;

impl Write for Stderr {
    /// Each call has one whole message.
    fn write(&mut self, message: &[u8]) -> io::Result<usize> {
        output::note(&redact::prose(String::from_utf8_lossy(message).trim()));
        Ok(message.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
