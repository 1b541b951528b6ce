//! Blanks out comments and the inside of strings, so that a pattern finds only code. Every offset stays as it was.

use memchr::{memchr, memmem};

/// How a family of languages writes what is not code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lexicon {
    /// `//`, `/* */`, and strings in single, double or tripled quotes.
    C,
    /// With raw strings in backticks.
    Go,
    /// With template strings and regular expressions.
    JavaScript,
    /// With strings of many lines, raw strings and lifetimes.
    Rust,
    Python,
    /// With here documents.
    Ruby,
    Php,
}

/// Longer ones are rare, and the search for the end of each must not make a long line slow.
const LONGEST_REGEX: usize = 500;

const MAY_OPEN: [bool; 256] = {
    let (mut table, openers, mut at) = ([false; 256], b"/#\"'`<", 0);
    while at < openers.len() {
        table[openers[at] as usize] = true;
        at += 1;
    }
    table
};

enum Token {
    /// With its end.
    Comment(usize),
    /// With its end, and the length of its quotes.
    Text(usize, usize),
}

/// Comments become spaces, and strings underscores between their quotes.
pub fn mask(text: &[u8], lexicon: Lexicon) -> Vec<u8> {
    let (mut masked, mut at) = (text.to_vec(), 0);
    while let Some(skipped) = text.get(at..).and_then(|rest| rest.iter().position(|byte| MAY_OPEN[usize::from(*byte)]))
    {
        at += skipped;
        at = match token(text, at, lexicon, &masked[..at]) {
            Some(Token::Comment(end)) => {
                masked[at..end].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
                end
            }
            Some(Token::Text(end, quote)) => {
                masked.get_mut(at + quote..end.saturating_sub(quote)).unwrap_or_default().fill(b'_');
                end
            }
            None => at + 1,
        };
    }
    masked
}

/// What starts at `at`. `code` is all before it, already masked.
fn token(text: &[u8], at: usize, lexicon: Lexicon, code: &[u8]) -> Option<Token> {
    use Lexicon::*;
    let line_end = || memchr(b'\n', &text[at..]).map_or(text.len(), |length| at + length);
    let past = |from: usize, closer: &[u8]| {
        memmem::find(&text[from..], closer).map_or(text.len(), |length| from + length + closer.len())
    };
    Some(match (&text[at..], lexicon) {
        ([b'#', ..], Python | Ruby | Php) => Token::Comment(line_end()),
        ([b'/', ..], Python | Ruby) => return None,
        ([b'/', b'/', ..], _) => Token::Comment(line_end()),
        ([b'/', b'*', ..], _) => Token::Comment(past(at + 2, b"*/")),
        ([b'/', ..], JavaScript) if expects_value(code) => Token::Text(regex_end(text, at)?, 1),
        ([b'"', b'"', b'"', ..], C) => Token::Text(past(at + 3, b"\"\"\""), 3),
        ([b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..], Python) => Token::Text(string_end(text, at, 3, true), 3),
        ([b'`', ..], Go) => Token::Text(past(at + 1, b"`"), 1),
        ([b'`', ..], JavaScript) => Token::Text(string_end(text, at, 1, true), 1),
        ([b'"', ..], Rust) => match code.iter().rev().take_while(|byte| **byte == b'#').count() {
            hashes if code[..at - hashes].ends_with(b"r") => {
                Token::Text(past(at + 1, &[b"\"", &code[at - hashes..]].concat()), 1)
            }
            _ => Token::Text(string_end(text, at, 1, true), 1),
        },
        ([b'\'', b'\\', ..] | [b'\'', _, b'\'', ..], Rust) => Token::Text(string_end(text, at, 1, false), 1),
        ([b'\'', ..], Rust) => return None,
        ([b'"' | b'\'', ..], _) => Token::Text(string_end(text, at, 1, false), 1),
        ([b'<', b'<', b'~' | b'-', rest @ ..], Ruby) | ([b'<', b'<', b'<', rest @ ..], Php) => {
            Token::Text(here_document_end(text, at, rest)?, 1)
        }
        _ => return None,
    })
}

/// Where a string may not span lines, a stray quote hides only the rest of its line.
fn string_end(text: &[u8], start: usize, quote_length: usize, spans_lines: bool) -> usize {
    let (quote, mut at) = (&text[start..start + quote_length], start + quote_length);
    while let Some(skipped) = text.get(at..).and_then(|rest| memchr::memchr3(quote[0], b'\\', b'\n', rest)) {
        at += skipped;
        match text[at] {
            b'\\' => at += 2,
            b'\n' if !spans_lines => return at,
            _ if text[at..].starts_with(quote) => return at + quote_length,
            _ => at += 1,
        }
    }
    text.len()
}

/// After these, a slash opens a regular expression and does not divide.
fn expects_value(code: &[u8]) -> bool {
    let code = code[code.len().saturating_sub(LONGEST_REGEX)..].trim_ascii_end();
    code.last().is_none_or(|last| b"(,=:[!&|?;{".contains(last)) || code.ends_with(b"return") || code.ends_with(b"=>")
}

fn regex_end(text: &[u8], start: usize) -> Option<usize> {
    let (mut at, mut in_class) = (start + 1, false);
    while at < start + LONGEST_REGEX {
        match text.get(at)? {
            b'\\' => at += 1,
            b'\n' => break,
            b'/' if !in_class => return Some(at + 1),
            bracket @ (b'[' | b']') => in_class = *bracket == b'[',
            _ => {}
        }
        at += 1;
    }
    None
}

/// `opening` is what follows the `<<~`.
fn here_document_end(text: &[u8], start: usize, opening: &[u8]) -> Option<usize> {
    let opening = opening.strip_prefix(b"'").or(opening.strip_prefix(b"\"")).unwrap_or(opening);
    let name =
        opening.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_').next().filter(|name| !name.is_empty())?;
    let mut line_starts = memchr::memchr_iter(b'\n', &text[start..]).map(|length| start + length + 1);
    let indented = |at: usize| at + text[at..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    let closer = line_starts.find_map(|at| text[indented(at)..].starts_with(name).then(|| indented(at) + name.len()));
    Some(closer.unwrap_or(text.len()))
}
