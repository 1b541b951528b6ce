//! Decodes files.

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
