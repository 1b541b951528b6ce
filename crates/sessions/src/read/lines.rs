//! Logs of one record a line. The first record that a harness recognises decides the format.

use std::io::{self, BufRead, Read};

use apex_model::Agent;
use serde_json::Value;

use super::json::{self, LONGEST_RECORD};
use super::recorder::{Reader, Recorder};
use super::{claude, codex, copilot, cursor, gemini};

/// A log shows its format at once, unless its first records are damaged.
const MOST_LINES_TO_RECOGNISE: usize = 200;

/// Returns the first record, which for a file of one line is all of it.
pub fn read(mut input: impl BufRead, name: &str, log: &mut Recorder) -> io::Result<Value> {
    let mut reader: Option<Box<dyn Reader>> = None;
    let (mut first, mut line) = (None, Vec::new());
    while !log.is_unwanted() && (reader.is_some() || log.line < MOST_LINES_TO_RECOGNISE) {
        line.clear();
        let mut length = input.by_ref().take(LONGEST_RECORD as u64).read_until(b'\n', &mut line)?;
        if length == 0 {
            break;
        }
        if length == LONGEST_RECORD && !line.ends_with(b"\n") {
            length += input.skip_until(b'\n')?;
        }
        log.line += 1;
        log.tally.bytes += length;
        let content = unpadded(&line);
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
                first.get_or_insert(record);
            }
        }
    }
    Ok(first.unwrap_or_default())
}

/// A crash can leave NUL bytes around a record that is whole.
fn unpadded(line: &[u8]) -> &[u8] {
    let is_content = |byte: &u8| *byte != 0 && !byte.is_ascii_whitespace();
    let start = line.iter().position(is_content).unwrap_or(line.len());
    &line[start..line.iter().rposition(is_content).map_or(start, |last| last + 1)]
}

fn recognise(record: &Value, name: &str, log: &mut Recorder) -> Option<Box<dyn Reader>> {
    let (agent, reader): (Agent, Box<dyn Reader>) = match record {
        _ if codex::recognises(record) => (Agent::Codex, Box::<codex::Codex>::default()),
        _ if copilot::recognises(record) => (Agent::Copilot, Box::new(copilot::Copilot)),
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
