//! The settings in force, as TOML that can be pasted into a file.

use super::one_line;
use crate::settings::InForce;

/// Where the comments start, unless a value is longer.
const COMMENT_COLUMN: usize = 44;

pub fn toml(settings: &[InForce], with_sources: bool) -> String {
    let line = |InForce { key, value, sources }: &InForce| {
        let quoted = |part: &str| if part.contains('/') { format!("{part:?}") } else { part.to_owned() };
        let key = key.split('.').map(quoted).collect::<Vec<_>>().join(".");
        let setting = toml::Value::try_from(value)
            .map_or_else(|_| format!("# {key} is not set"), |value| format!("{key} = {value}"));
        let line = if with_sources { format!("{setting:COMMENT_COLUMN$} # {}", sources.join(", ")) } else { setting };
        one_line(&line) + "\n"
    };
    settings.iter().map(line).collect()
}
