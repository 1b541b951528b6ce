//! Logs that are one JSON document with a list of `messages`: Gemini CLI's older ones, and OpenCode's exports.
//!
//! Messages are taken one at a time, so that memory stays flat and a cut-off file keeps all but its last.

use std::cell::Cell;
use std::fmt;
use std::io::{self, BufRead, Read};

use apex_model::{Agent, regex};
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::gemini::{self, Gemini};
use super::json::{self, Json};
use super::opencode::{self, Message};
use super::recorder::{Reader, Recorder};

/// Whether a log that starts with `head` is a document, and not one record a line.
pub fn is_document(head: &[u8]) -> bool {
    let head = String::from_utf8_lossy(head);
    let on_one_line = regex!(
        r#"^\s*\{(?:\s*"info"\s*:|(?:\s*"[[:word:]]+"\s*:\s*(?:"[^"]*"|\{[^{}]*\}|\[[^\]]*\]|[[:word:].]+)\s*,)*\s*"messages"\s*:\s*\[)"#
    );
    regex!(r"^\s*\{[ \r]*\n").is_match(&head) || !head.contains("}\n{") && on_one_line.is_match(&head)
}

/// Returns the fields other than the messages.
pub fn read(input: impl BufRead, log: &mut Recorder) -> Json<'static> {
    let position = Cell::new(Position::default());
    let mut document = Document { log, position: &position, fields: Json::object([]), gemini: Gemini::default() };
    let mut parser = serde_json::Deserializer::from_reader(Counted { input, position: &position });
    // A long checkpoint is several documents in a row.
    loop {
        if parser.deserialize_map(&mut document).is_err() {
            document.log.tally.malformed += 1;
            break;
        }
        if parser.end().is_ok() {
            break;
        }
    }
    document.log.tally.bytes += position.get().bytes;
    if gemini::recognises(&document.fields) {
        document.log.session.agent = Some(Agent::GeminiCli);
    }
    // What says whose the messages are may stand after them.
    document.identify();
    document.fields
}

struct Document<'a, 'b> {
    log: &'a mut Recorder<'b>,
    position: &'a Cell<Position>,
    fields: Json<'static>,
    gemini: Gemini,
}

impl Document<'_, '_> {
    fn identify(&mut self) {
        let session = &self.fields["info"];
        self.log.identify(session.first_of(&["parentID", "id"]).unwrap_or(self.fields["sessionId"].str()));
        self.log.enter(session["directory"].str());
    }

    fn message(&mut self, message: &Json) {
        self.identify();
        let (log, info) = (&mut *self.log, &message["info"]);
        if info["role"].is_string() {
            let session = &self.fields["info"];
            log.session.agent = Some(Agent::OpenCode);

            let message =
                Message { id: info["id"].str(), role: info["role"].str(), data: info, parts: message["parts"].items() };
            opencode::read(&message, session["parentID"].is_string(), log);
        } else if log.session.agent.is_some() || gemini::recognises(&self.fields) || gemini::recognises(message) {
            log.session.agent = Some(Agent::GeminiCli);

            self.gemini.is_subagent = self.fields["kind"] == "subagent";
            self.gemini.read(message, log);
        }
    }
}

impl<'de> Visitor<'de> for &mut Document<'_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a session")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(key) = fields.next_key::<String>()? {
            match key.as_str() {
                "messages" => fields.next_value_seed(&mut *self)?,
                "sessionId" | "projectHash" | "startTime" | "kind" | "info" | "id" | "projectID" | "parentID"
                | "directory" | "time" => self.fields.set(key, fields.next_value::<Json>()?.into_owned()),
                _ => _ = fields.next_value::<serde::de::IgnoredAny>()?,
            }
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut messages: A) -> Result<(), A::Error> {
        while let Some(raw) = messages.next_element::<Box<RawValue>>()? {
            let raw = raw.get().as_bytes();
            self.log.line = 1 + self.position.get().newlines - memchr::memchr_iter(b'\n', raw).count();
            if let Some(message) = self.log.tally.count(json::record(raw)) {
                self.message(&message);
            }
        }
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for &mut Document<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

#[derive(Clone, Copy, Default)]
struct Position {
    bytes: usize,
    newlines: usize,
}

struct Counted<'a, R> {
    input: R,
    position: &'a Cell<Position>,
}

impl<R: BufRead> Read for Counted<'_, R> {
    /// One byte at a time, as the parser asks for them.
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (Some(&byte), Some(slot)) = (self.input.fill_buf()?.first(), buffer.first_mut()) else { return Ok(0) };
        *slot = byte;
        self.input.consume(1);
        let Position { bytes, newlines } = self.position.get();
        self.position.set(Position { bytes: bytes + 1, newlines: newlines + usize::from(byte == b'\n') });
        Ok(1)
    }
}
