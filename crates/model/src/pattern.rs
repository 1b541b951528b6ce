//! Built-in regular expressions.

/// A regular expression that is compiled on first use.
#[macro_export]
macro_rules! regex {
    ($pattern:expr $(,)?) => {{
        static REGEX: std::sync::LazyLock<$crate::Regex> =
            std::sync::LazyLock::new(|| $crate::Regex::new($pattern).expect("a valid built-in pattern"));
        &*REGEX
    }};
}

/// Compiles a built-in pattern in which `\w`, `\d` and `\b` know only ASCII. Each Unicode `\w` takes some 100 KB.
pub fn ascii(pattern: &str) -> crate::Regex {
    let pattern = pattern.replace(r"\w", "[0-9A-Za-z_]").replace(r"\d", "[0-9]").replace(r"\b", r"(?-u:\b)");
    crate::Regex::new(&pattern).expect("a valid built-in pattern")
}
