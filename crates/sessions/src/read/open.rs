//! Opens a log, and picks the reader by its first bytes.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use apex_files::git::{Git, ObjectId};
use apex_model::Reason;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::json::Json;
use super::recorder::{Recorder, Sink};
use super::tally::Tally;
use super::{cursor_store, document, lines, opencode, opencode_store, other_evidence, sqlite};
use crate::find::found::{Log, Store};

const BUFFER: usize = 64 << 10;
/// Enough of a file's start to tell a document from lines.
const HEAD: usize = 4096;
const ZSTD_MAGIC: &[u8] = &[0x28, 0xb5, 0x2f, 0xfd];

pub fn read(log: &Log, sink: &mut dyn Sink) -> Tally {
    let mut recorder = Recorder::new(sink, log.time);
    let outcome = match &log.store {
        Store::File(file) => read_file(file, None, &mut recorder),
        Store::CursorConversations(file, wanted) => read_file(file, Some(wanted), &mut recorder),
        Store::Checkpoint(git, chunks) => {
            let input = Chunks { git, pending: chunks.iter(), current: io::Cursor::default() };
            read_stream(input, &log.name, &mut recorder).and_then(|_| recognised(&recorder))
        }
    };
    let tally = recorder.finish();
    let is_other = || matches!(&log.store, Store::File(file) if other_evidence::is_other_evidence(file, &log.name));
    match outcome {
        Err(Reason::NotSupported) if is_other() => Tally { is_foreign: true, ..Tally::default() },
        Err(Reason::NotSupported) => Tally { fault: Some(Reason::NotSupported), ..Tally::default() },
        outcome => Tally { fault: outcome.err(), ..tally },
    }
}

fn read_file(file: &Path, conversations: Option<&[(String, String)]>, log: &mut Recorder) -> Result<(), Reason> {
    let mut input = BufReader::new(File::open(file).map_err(unreadable)?);
    let head = input.fill_buf().map_err(unreadable)?;
    let name = file.to_string_lossy().replace('\\', "/");
    let header = if head.starts_with(sqlite::MAGIC) {
        return read_database(file, conversations, log).map_err(unreadable)?;
    } else if head.starts_with(ZSTD_MAGIC) {
        read_stream(zstd::Decoder::with_buffer(input).map_err(unreadable)?, &name, log)?
    } else {
        read_stream(input, &name, log)?
    };
    if let Some(storage) = file.ancestors().nth(3).filter(|_| opencode::is_session(&header)) {
        log.tally.unknown = 0;
        opencode_store::read_files(storage, &header, log);
    }

    recognised(log)
}

fn read_stream(input: impl Read, name: &str, log: &mut Recorder) -> Result<Json<'static>, Reason> {
    let mut decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
    // One read would give only the three bytes in which the decoder looked for a byte order mark.
    let mut head = Vec::with_capacity(HEAD);
    decoded.by_ref().take(HEAD as u64).read_to_end(&mut head).map_err(unreadable)?;
    let input = BufReader::with_capacity(BUFFER, head.as_slice().chain(decoded));
    match document::is_document(&head) {
        true => Ok(document::read(input, log)),
        false => lines::read(input, name, log).map_err(unreadable),
    }
}

fn read_database(
    file: &Path,
    conversations: Option<&[(String, String)]>,
    log: &mut Recorder,
) -> rusqlite::Result<Result<(), Reason>> {
    let database = sqlite::open(file)?;
    if opencode_store::is_database(&database)? {
        opencode_store::read_database(&database, log).map(Ok)
    } else if sqlite::has_table(&database, "cursorDiskKV")? {
        cursor_store::read(&database, conversations, log).map(Ok)
    } else {
        Ok(Err(Reason::NotSupported))
    }
}

/// An empty file is a session that has not begun.
fn recognised(log: &Recorder) -> Result<(), Reason> {
    let is_empty = log.tally.records + log.tally.malformed + log.tally.bytes == 0;
    if log.session.agent.is_some() || is_empty { Ok(()) } else { Err(Reason::NotSupported) }
}

fn unreadable(_: impl std::error::Error) -> Reason {
    Reason::Unreadable
}

/// A checkpoint's chunks as one stream, with one of them in memory at a time.
struct Chunks<'a> {
    git: &'a Git,
    pending: std::slice::Iter<'a, ObjectId>,
    current: io::Cursor<Vec<u8>>,
}

impl Read for Chunks<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.current.fill_buf()?.is_empty()
            && let Some(id) = self.pending.next()
        {
            self.current = io::Cursor::default();
            let mut chunk = self.git.chunk(*id).ok_or(io::ErrorKind::NotFound)?;
            if !chunk.ends_with(b"\n") {
                chunk.reserve_exact(1);
                chunk.push(b'\n');
            }
            self.current = io::Cursor::new(chunk);
        }
        self.current.read(buffer)
    }
}
