//! Reads JSON, YAML and TOML into one kind of value, which knows the line of each of its parts.

mod error;
mod located;
mod parse;
mod values;
mod yaml;

pub use error::{SyntaxError, check_size};
pub use located::{Lines, Located};
pub use parse::{Parsed, json, jsonc, parse, toml, yaml};
pub use values::{entries, items, strings};
