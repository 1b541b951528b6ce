//! Built-in regular expressions.

use crate::lazy_regex::Regex;

/// A regular expression that is compiled on first use.
#[macro_export]
macro_rules! regex {
    ($pattern:expr $(,)?) => {{
        static REGEX: std::sync::LazyLock<$crate::Regex> =
            std::sync::LazyLock::new(|| $crate::pattern::built_in($pattern));
        &*REGEX
    }};
}

const ASCII_WORD: &str = "0-9A-Za-z_";
/// With the blocks that hold the letters of other scripts, and not those of symbols and emoji.
const WORD: &str = r"0-9A-Za-z_\x{C0}-\x{1FFF}\x{2C00}-\x{2DFF}\x{3041}-\x{D7FF}\x{20000}-\x{3FFFF}";

pub fn built_in(pattern: &str) -> Regex {
    Regex::new(with_short_classes(pattern, WORD))
}

/// A built-in pattern in which `\w` knows only ASCII.
pub fn ascii(pattern: &str) -> Regex {
    Regex::new(with_short_classes(pattern, ASCII_WORD))
}

/// Gives `\w` and `\W` the ranges of `word`, and `\d`, `\D` and `\b` only ASCII. Compiling Unicode's own tables takes a
/// third of a rescan. A pattern that turns Unicode off somewhere is left as it is.
fn with_short_classes(pattern: &str, word: &str) -> String {
    if pattern.contains("-u)") || pattern.contains("-u:") {
        return pattern.to_owned();
    }
    let (mut written, mut rest) = (String::new(), pattern.chars());
    // Where each open class starts.
    let mut open = Vec::new();
    while let Some(next) = rest.next() {
        let start = written.len();
        match (next, (next == '\\').then(|| rest.next()).flatten()) {
            (_, Some('w')) => written += &format!("[{word}]"),
            (_, Some('W')) => written += &format!("[^{word}]"),
            (_, Some('d')) => written += "[0-9]",
            (_, Some('D')) => written += "[^0-9]",
            (_, Some('b')) => written += r"(?-u:\b)",
            (_, escaped) => written.extend([next].into_iter().chain(escaped)),
        }
        if next == '[' {
            open.push(start);
        }
        let item = if next == ']' { open.pop().unwrap_or(start) } else { start };
        // Such a class has both cases already, and `(?i)` would look up each of its letters.
        if open.is_empty() && written[item..].contains(word) {
            written.replace_range(item.., &format!("(?-i:{})", &written[item..]));
        }
    }
    written
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_word_may_be_in_any_script_and_ends_at_punctuation() {
        let words =
            regex!(r"[\w-]+").find_iter("“café”—путь → 文書、한글 Արամ ნინო ሰላም a-b ✅").map(|word| word.as_str());
        assert_eq!(words.collect::<Vec<_>>(), ["café", "путь", "文書", "한글", "Արամ", "ნინო", "ሰላም", "a-b"]);
    }

    #[test]
    fn case_is_ignored_around_a_class_of_words() {
        assert!(regex!(r"(?i)^a[\w\].]+\W[b-c]\w$").is_match("AÉ].x Bé"));
    }

    #[test]
    fn an_escaped_backslash_starts_no_class() {
        assert!(regex!(r"^C:\\work\\\d\W$").is_match(r"C:\work\7…"));
    }
}
