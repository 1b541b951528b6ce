//! Built-in regular expressions.

/// A regular expression that is compiled on first use.
#[macro_export]
macro_rules! regex {
    ($pattern:expr $(,)?) => {{
        static REGEX: std::sync::LazyLock<$crate::Regex> =
            std::sync::LazyLock::new(|| $crate::pattern::built_in($pattern));
        &*REGEX
    }};
}

/// ASCII's word characters, and the blocks of the common scripts.
const WORD: &str = r"0-9A-Za-z_\x{C0}-\x{52F}\x{590}-\x{109F}\x{1E00}-\x{1FFF}\x{3041}-\x{9FFF}\x{AC00}-\x{D7A3}";

pub fn built_in(pattern: &str) -> crate::Regex {
    crate::Regex::new(&cheap(pattern)).expect("a valid built-in pattern")
}

/// Gives `\w` and `\W` a short list of blocks, and `\d` and `\b` only ASCII. Compiling Unicode's own tables took a
/// third of a rescan. A pattern that turns Unicode off somewhere is left as it is.
pub fn cheap(pattern: &str) -> String {
    if pattern.contains("-u)") || pattern.contains("-u:") {
        return pattern.to_owned();
    }
    let (mut written, mut rest) = (String::new(), pattern.chars());
    while let Some(next) = rest.next() {
        match (next, (next == '\\').then(|| rest.next()).flatten()) {
            (_, Some('w')) => written += &format!("[{WORD}]"),
            (_, Some('W')) => written += &format!("[^{WORD}]"),
            (_, Some('d')) => written += "[0-9]",
            (_, Some('b')) => written += r"(?-u:\b)",
            (_, escaped) => written.extend([next].into_iter().chain(escaped)),
        }
    }
    written
}

/// Compiles a built-in pattern in which `\w`, `\d` and `\b` know only ASCII. Each Unicode `\w` takes some 100 KB.
pub fn ascii(pattern: &str) -> crate::Regex {
    let pattern = pattern.replace(r"\w", "[0-9A-Za-z_]").replace(r"\d", "[0-9]").replace(r"\b", r"(?-u:\b)");
    crate::Regex::new(&pattern).expect("a valid built-in pattern")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_word_may_be_in_any_common_script_and_ends_at_punctuation() {
        let words = regex!(r"[\w-]+").find_iter("“café”—путь → 文書、한글 a-b ✅").map(|word| word.as_str());
        assert_eq!(words.collect::<Vec<_>>(), ["café", "путь", "文書", "한글", "a-b"]);
    }

    #[test]
    fn an_escaped_backslash_starts_no_class() {
        assert!(regex!(r"^C:\\work\\\d\W$").is_match(r"C:\work\7…"));
    }
}
