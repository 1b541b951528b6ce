//! Decodes files, so that the rest of apex sees UTF-8 with `\n` whatever was saved.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf8WithBom,
    Utf16Le,
    Utf16Be,
}

/// Git looks this far for a NUL to tell binary from text.
const BINARY_PROBE: usize = 8000;

impl Encoding {
    pub fn of(bytes: &[u8]) -> Self {
        match bytes {
            [0xEF, 0xBB, 0xBF, ..] => Self::Utf8WithBom,
            [0xFF, 0xFE, ..] => Self::Utf16Le,
            [0xFE, 0xFF, ..] => Self::Utf16Be,
            _ => Self::Utf8,
        }
    }

    pub fn bom(self) -> &'static [u8] {
        match self {
            Self::Utf8 => &[],
            Self::Utf8WithBom => &[0xEF, 0xBB, 0xBF],
            Self::Utf16Le => &[0xFF, 0xFE],
            Self::Utf16Be => &[0xFE, 0xFF],
        }
    }

    /// The bytes of `text`, without a byte order mark.
    pub fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 | Self::Utf8WithBom => text.as_bytes().to_vec(),
            Self::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

/// The text of `bytes` with its line endings as they are. `None` for a binary file.
pub fn decode_verbatim(mut bytes: Vec<u8>) -> Option<String> {
    let encoding = Encoding::of(&bytes);
    bytes.drain(..encoding.bom().len());
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks::<2>().0.iter().map(|pair| unit(*pair)).collect();
        String::from_utf16_lossy(&units)
    };
    let text = match encoding {
        Encoding::Utf16Le => utf16(u16::from_le_bytes),
        Encoding::Utf16Be => utf16(u16::from_be_bytes),
        _ if is_binary(&bytes[..bytes.len().min(BINARY_PROBE)]) => return None,
        _ => String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()),
    };
    Some(text)
}

/// A stray NUL does not stop an agent from reading a file, so it takes other control characters too.
fn is_binary(head: &[u8]) -> bool {
    head.contains(&0)
        && head.iter().filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()).count() * 20 > head.len()
}

pub fn decode(bytes: Vec<u8>) -> Option<String> {
    decode_verbatim(bytes).map(|text| if text.contains('\r') { text.replace("\r\n", "\n") } else { text })
}

/// About four characters make a token, in prose and code alike.
pub fn tokens(characters: usize) -> u64 {
    characters.div_ceil(4) as u64
}

/// The 1-based line that holds byte `offset`.
pub fn line_at(text: &str, offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..offset.min(text.len())]).count() + 1
}

pub fn line(text: &str, number: usize) -> &str {
    text.split('\n').nth(number.saturating_sub(1)).unwrap_or("")
}

/// The first line that holds `needle`.
pub fn line_of(text: &str, needle: &str) -> Option<usize> {
    text.find(needle).map(|offset| line_at(text, offset))
}

/// With one space for each run of white space, and none at the ends.
pub fn squeeze(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Whether `text[start..end]` is not part of a longer word.
pub fn stands_alone(text: &str, start: usize, end: usize) -> bool {
    !text[..start].ends_with(is_word_character) && !text[end..].starts_with(is_word_character)
}

/// The offsets at which `word` occurs as a whole word.
pub fn find_word<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    text.match_indices(word).map(|(at, _)| at).filter(move |&at| stands_alone(text, at, at + word.len()))
}

pub fn has_word(text: &str, word: &str) -> bool {
    !word.is_empty() && find_word(text, word).next().is_some()
}

/// The share of non-blank lines that two texts have in common, from 0 to 1.
pub fn similarity(a: &str, b: &str) -> f64 {
    fn lines(text: &str) -> std::collections::HashSet<&str> {
        text.lines().map(str::trim).filter(|line| line.len() > 3).collect()
    }
    let (a, b) = (lines(a), lines(b));
    a.intersection(&b).count() as f64 / a.len().max(b.len()).max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_reads_as_the_same_text() {
        for encoding in [Encoding::Utf8, Encoding::Utf8WithBom, Encoding::Utf16Le, Encoding::Utf16Be] {
            let bytes = [encoding.bom(), &encoding.encode("é\r\nb\r\n")].concat();
            assert_eq!(decode(bytes).as_deref(), Some("é\nb\n"), "{encoding:?}");
        }
    }

    #[test]
    fn control_characters_make_a_file_binary_and_one_stray_nul_does_not() {
        assert_eq!(decode(b"a\0b".to_vec()), None);
        assert!(decode(b"Run the tests before you commit.\0".to_vec()).is_some());
    }
}
