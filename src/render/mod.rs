//! Shows findings to people. Renderers read only the findings, and keep repository text as text.

mod always_on;
pub mod annotations;
pub mod check;
pub mod claims;
mod coverage;
pub mod detail;
pub mod diff;
pub mod doctor;
pub mod history;
mod html;
mod logs;
pub mod markdown;
mod markup;
pub mod page;
pub mod prompt;
pub mod review;
pub mod rollup;
pub mod rules;
pub mod runs;
pub mod sarif;
pub mod sessions;
pub mod settings;
pub mod skills;
mod style;
pub mod terminal;

use std::borrow::Cow;

use apex_model::regex;

/// Replaces what could move the cursor, recolour a terminal or reverse the reading order. Line breaks and tabs stay.
pub fn visible(text: &str) -> Cow<'_, str> {
    regex!(r"[\x00-\x08\x0B-\x1F\x7F-\x9F\u{061C}\u{200E}\u{200F}\u{2028}-\u{202E}\u{2066}-\u{2069}]")
        .replace_all(text, "\u{FFFD}")
}

/// Like [`visible`], and with nothing that a CI runner would take for a command.
pub fn inert(text: &str) -> String {
    regex!(r"(?m)^(\s*):(:)").replace_all(&visible(text), "$1: $2").replace("##[", "## [")
}

pub fn one_line(text: &str) -> String {
    inert(&text.replace(['\n', '\t'], " "))
}
