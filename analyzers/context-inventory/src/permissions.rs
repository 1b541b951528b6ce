//! Claude Code's permission rules, such as `Bash(git push:*)` and `Read(./.env)`.

use apex_files::formats::items;
use apex_model::path;
use serde_json::Value;

pub struct Rule<'a> {
    /// Its place in the settings.
    pub at: &'a Value,
    pub text: &'a str,
    pub tool: &'a str,
    /// What stands between the brackets; empty for a rule on the whole tool.
    pub argument: &'a str,
}

/// The rules in the list `allow`, `ask` or `deny`.
pub fn rules<'a>(settings: &'a Value, list: &str) -> impl Iterator<Item = Rule<'a>> + use<'a> {
    items(&settings["permissions"][list]).iter().filter_map(|at| {
        let text = at.as_str()?;
        let (tool, argument) = text.strip_suffix(')').and_then(|open| open.split_once('(')).unwrap_or((text, ""));
        Some(Rule { at, text, tool, argument })
    })
}

/// The rules that stop the agent or make it ask. Both win over `allow`.
pub fn guards(settings: &Value) -> impl Iterator<Item = Rule<'_>> {
    rules(settings, "deny").chain(rules(settings, "ask"))
}

impl Rule<'_> {
    /// Whether its path takes in all of `pattern`, as far as their spelling shows.
    pub fn covers_path(&self, pattern: &str) -> bool {
        let (own, other) = (bare(self.argument), bare(pattern));
        matches!(own, "" | "*" | "**")
            || own == other
            || path::glob(own).is_some_and(|glob| glob.is_match(other))
            || path::is_within(other, own)
    }
}

/// A path pattern without the parts that say only where it starts, or that it is a folder.
fn bare(pattern: &str) -> &str {
    let rest = pattern.trim_start_matches("./").trim_start_matches('/').trim_start_matches("**/");
    rest.trim_end_matches("/**").trim_end_matches("/*").trim_end_matches('/')
}
