//! Turns bytes into text, and back.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// Git looks this far for a NUL to tell binary from text.
const BINARY_PROBE: usize = 8000;

/// The text with its line endings as they are.
pub fn decode_verbatim(bytes: &[u8]) -> String {
    UTF_8.decode(bytes).0.into_owned()
}

pub fn decode(bytes: &[u8]) -> String {
    let text = decode_verbatim(bytes);
    if memchr::memchr(b'\r', text.as_bytes()).is_some() { text.replace("\r\n", "\n") } else { text }
}

/// For a repository's files, of which many are images and archives.
pub fn decode_unless_binary(bytes: &[u8]) -> Option<String> {
    let head = UTF_8.decode(&bytes[..bytes.len().min(BINARY_PROBE)]).0;
    // A stray NUL does not stop an agent from reading a file, so it takes other control characters too.
    let controls = || head.chars().filter(|c| c.is_ascii_control() && !c.is_ascii_whitespace()).count();
    let is_binary = memchr::memchr(0, head.as_bytes()).is_some() && controls() * 20 > head.chars().count();
    (!is_binary).then(|| decode(bytes))
}

/// `text` in the encoding of `original`, for writing a user's file back.
pub fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
    let (encoding, mark) = Encoding::for_bom(original).unwrap_or((UTF_8, 0));
    let mut bytes = original[..mark].to_vec();
    if encoding == UTF_16LE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
    } else if encoding == UTF_16BE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
    } else {
        bytes.extend(text.as_bytes());
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_reads_as_the_same_text() {
        for mark in [&b""[..], b"\xEF\xBB\xBF", b"\xFF\xFE", b"\xFE\xFF"] {
            assert_eq!(decode_unless_binary(&encode_like(mark, "é\r\nb\r\n")).as_deref(), Some("é\nb\n"), "{mark:?}");
        }
    }

    #[test]
    fn control_characters_make_a_file_binary_and_one_stray_nul_does_not() {
        assert_eq!(decode_unless_binary(b"a\0b"), None);
        assert!(decode_unless_binary(b"Run the tests before you commit.\0").is_some());
    }
}
