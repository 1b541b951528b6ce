//! Writes the JSON that apex stores and prints.

use anyhow::Result;
use memchr::memmem;
use serde::Serialize;

use crate::findings::Findings;
use crate::report::{Analysis, Report};

/// With this many times its size more, the copies that a buffer outgrew add up to a seventh of it.
const GROWTH: usize = 7;

/// A CI runner obeys `##[` anywhere in what is printed, so that is written with an escape.
pub fn to_json(value: &impl Serialize) -> Result<String> {
    let mut buffer = Roomy(Vec::new());
    serde_json::to_writer_pretty(&mut buffer, value)?;
    let json = String::from_utf8(buffer.0)? + "\n";
    Ok(if memmem::find(json.as_bytes(), b"##[").is_some() { json.replace("##[", r"##\u005b") } else { json })
}

/// Gives the large formats a writer that is compiled here, where a first build optimises more than in the command line.
macro_rules! with_writer {
    ($($format:ty),+) => {$(
        impl $format {
            #[inline(never)]
            pub fn to_json(&self) -> Result<String> {
                to_json(self)
            }
        }
    )+};
}

with_writer!(Analysis, Findings, Report);

/// A buffer that grows in large steps. Room that is never written takes no memory, while each outgrown copy does.
struct Roomy(Vec<u8>);

impl std::io::Write for Roomy {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        if self.0.len() + bytes.len() > self.0.capacity() {
            self.0.reserve(GROWTH * self.0.len());
        }
        self.0.extend_from_slice(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
