//! Logs of one record a line. The first record that a harness recognises decides the format.

use std::cell::Cell;
use std::io::{self, BufRead};

use apex_model::Agent;

use super::json::{self, Json, LONGEST_RECORD};
use super::recorder::{Reader, Recorder};
use super::{claude, codex, copilot, cursor, gemini};

/// A log shows its format at once, unless its first records are damaged.
const MOST_LINES_TO_RECOGNISE: usize = 200;

/// In bytes: room for nearly any line.
const KEPT_ROOM: usize = 1 << 20;

thread_local! {
    /// One buffer serves all of a thread's logs. Growing one for each leaves megabytes with the allocator.
    static LINE: Cell<Vec<u8>> = Cell::new(Vec::with_capacity(KEPT_ROOM));
}

/// Returns the first record, which for a file of one line is all of it.
pub fn read(mut input: impl BufRead, name: &str, log: &mut Recorder) -> io::Result<Json<'static>> {
    let mut reader: Option<Box<dyn Reader>> = None;
    let (mut first, mut line) = (None, LINE.take());
    while !log.is_unwanted() && (reader.is_some() || log.line < MOST_LINES_TO_RECOGNISE) {
        let length = read_line(&mut input, &mut line)?;
        if length == 0 {
            break;
        }
        log.line += 1;
        log.tally.bytes += length;
        let content = unpadded(&line);
        if content.ends_with(b"}") && reader.as_ref().is_some_and(|reader| reader.is_idle(content)) {
            log.tally.records += 1;
            continue;
        }
        let parse = || match &reader {
            Some(reader) => json::record_without(content, reader.unused()),
            None => json::record(content),
        };
        let Some(record) = (!content.is_empty()).then(|| log.tally.count(parse())).flatten() else {
            continue;
        };
        if reader.is_none() {
            reader = recognise(&record, name, log);
        }
        match &mut reader {
            Some(reader) => reader.read(&record, log),
            None => {
                log.tally.unknown += 1;
                first.get_or_insert_with(|| record.into_owned());
            }
        }
    }
    line.clear();
    line.shrink_to(KEPT_ROOM);
    LINE.set(line);
    Ok(first.unwrap_or_default())
}

/// Keeps no more of a line than a record may have, and returns its whole length. It is faster than `read_until`.
fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<usize> {
    line.clear();
    let mut length = 0;
    loop {
        let buffer = input.fill_buf()?;
        let end = memchr::memchr(b'\n', buffer);
        let taken = end.map_or(buffer.len(), |end| end + 1);
        line.extend_from_slice(&buffer[..taken.min(LONGEST_RECORD - line.len())]);
        input.consume(taken);
        length += taken;
        if end.is_some() || taken == 0 {
            return Ok(length);
        }
    }
}

/// A crash can leave NUL bytes around a record that is whole.
fn unpadded(line: &[u8]) -> &[u8] {
    let is_content = |byte: &u8| *byte != 0 && !byte.is_ascii_whitespace();
    let start = line.iter().position(is_content).unwrap_or(line.len());
    &line[start..line.iter().rposition(is_content).map_or(start, |last| last + 1)]
}

fn recognise(record: &Json, name: &str, log: &mut Recorder) -> Option<Box<dyn Reader>> {
    let (agent, reader): (Agent, Box<dyn Reader>) = match record {
        _ if codex::recognises(record) => (Agent::Codex, Box::<codex::Codex>::default()),
        _ if copilot::recognises(record) => (Agent::Copilot, Box::<copilot::Copilot>::default()),
        _ if claude::recognises(record) => (Agent::ClaudeCode, Box::new(claude::Claude)),
        _ if cursor::recognises(record) => (Agent::Cursor, Box::new(cursor::Cursor::new(name, log))),
        _ if gemini::recognises(record) => {
            log.identify(gemini::parent_session(record, name).unwrap_or(""));
            (Agent::GeminiCli, Box::<gemini::Gemini>::default())
        }
        _ => return None,
    };
    log.session.agent = Some(agent);
    Some(reader)
}
