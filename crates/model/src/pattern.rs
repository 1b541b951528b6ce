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
