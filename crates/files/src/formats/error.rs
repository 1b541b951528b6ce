//! Why a file does not parse.

use apex_model::Reason;
use apex_model::limits::LARGEST_DATA;

const PAST_LIMIT: &str = "too large or too deeply nested";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub line: usize,
    /// The parser's words. They never quote the file, which may hold secrets.
    pub cause: String,
}

impl SyntaxError {
    pub fn past_limit(line: usize) -> Self {
        Self { line, cause: PAST_LIMIT.to_owned() }
    }

    /// A file past one of apex's limits may well be valid.
    pub fn reason(&self) -> Reason {
        let is_limit =
            self.cause == PAST_LIMIT || ["recurs", "nesting depth"].iter().any(|word| self.cause.contains(word));
        if is_limit { Reason::TooLarge } else { Reason::SyntaxError }
    }
}

pub fn check_size(text: &str) -> Result<(), SyntaxError> {
    if text.len() > LARGEST_DATA { Err(SyntaxError::past_limit(1)) } else { Ok(()) }
}
