//! Runs a program under limits of time and output, and leaves nothing of it running.

use std::io::{self, Read, Seek, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use apex_model::{Availability, Gap, Reason, words};

/// Some thousands of problems.
const LARGEST_REPLY: u64 = 16 << 20;
const KEPT_STDERR: usize = 4096;
const POLL: Duration = Duration::from_millis(2);
/// For the last of its output, which a process that has left its group could hold open for ever.
const GRACE: Duration = Duration::from_secs(2);

/// What it printed to stdout. `stderr_tail` gets the last line of its stderr.
pub fn run(mut command: Command, input: &str, patience: Duration, stderr_tail: &mut String) -> Availability<Vec<u8>> {
    let not_started =
        |error: io::Error| Gap::new(Reason::Crashed, format!("it could not be started: {}", error.kind()));
    // Interpreters and version managers load code from their working folder, so that is an empty one.
    let folder = tempfile::tempdir().map_err(not_started)?;
    command.current_dir(folder.path()).stdin(as_file(input).map_err(not_started)?);
    let mut group = Group::start(command.stdout(Stdio::piped()).stderr(Stdio::piped())).map_err(not_started)?;
    let stdout = in_background(group.child.stdout.take(), |stream, bytes| {
        stream.take(LARGEST_REPLY + 1).read_to_end(bytes).map(drop)
    });
    let stderr = in_background(group.child.stderr.take(), keep_end);

    let (started, mut printed) = (Instant::now(), None);
    let is_too_large =
        |printed: &Option<Vec<u8>>| printed.as_ref().is_some_and(|bytes| bytes.len() as u64 > LARGEST_REPLY);
    let status: Option<ExitStatus> = loop {
        printed = printed.or_else(|| stdout.try_recv().ok());
        match group.child.try_wait() {
            Ok(None) if started.elapsed() < patience && !is_too_large(&printed) && !group.is_interrupted() => {
                std::thread::sleep(POLL)
            }
            outcome => break outcome.ok().flatten(),
        }
    };
    drop(group);
    let printed = printed.or_else(|| stdout.recv_timeout(GRACE).ok());
    let said = stderr.recv_timeout(GRACE).unwrap_or_default();
    String::from_utf8_lossy(&said).trim().lines().last().unwrap_or("").clone_into(stderr_tail);
    match status {
        _ if is_too_large(&printed) => {
            Err(Gap::new(Reason::TooLarge, format!("it printed over {} MiB", LARGEST_REPLY >> 20)))
        }
        None => Err(Gap::new(
            Reason::Timeout,
            format!("it was stopped after {}", words::count(patience.as_secs() as usize, "second")),
        )),
        Some(status) if !status.success() => Err(Gap::new(Reason::Crashed, format!("it ended with {status}"))),
        Some(_) => Ok(printed.unwrap_or_default()),
    }
}

/// Unlike a pipe, a file never blocks on a program that does not read it.
fn as_file(input: &str) -> io::Result<std::fs::File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(input.as_bytes())?;
    file.rewind().map(|()| file)
}

fn in_background<S: Read + Send + 'static>(
    stream: Option<S>,
    read: fn(S, &mut Vec<u8>) -> io::Result<()>,
) -> Receiver<Vec<u8>> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        let _ = stream.map(|stream| read(stream, &mut bytes));
        let _ = sender.send(bytes);
    });
    receiver
}

fn keep_end(mut stream: impl Read, kept: &mut Vec<u8>) -> io::Result<()> {
    while stream.by_ref().take(KEPT_STDERR as u64).read_to_end(kept)? > 0 {
        kept.drain(..kept.len().saturating_sub(KEPT_STDERR));
    }
    Ok(())
}

/// A process with all that it starts. Dropping it ends them.
struct Group {
    child: Child,
    #[cfg(unix)]
    signals: super::signals::Deferred,
}

impl Group {
    #[cfg(unix)]
    fn start(command: &mut Command) -> io::Result<Self> {
        let signals = super::signals::Deferred::new()?;
        Ok(Self { child: std::os::unix::process::CommandExt::process_group(command, 0).spawn()?, signals })
    }

    #[cfg(not(unix))]
    fn start(command: &mut Command) -> io::Result<Self> {
        Ok(Self { child: command.spawn()? })
    }

    fn is_interrupted(&self) -> bool {
        #[cfg(unix)]
        return self.signals.has_come();
        #[cfg(not(unix))]
        false
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.child),
            rustix::process::Signal::KILL,
        );
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
