//! The libraries that a repository depends on, in any ecosystem, with their versions.

use apex_files::formats::{self, entries};
use apex_model::{Regex, path, regex, text};

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Library {
    /// In lower case.
    pub name: String,
    /// The first version number that its entry gives, or nothing.
    pub version: String,
    /// Whether later major versions do as well.
    pub is_minimum: bool,
    pub line: usize,
}

pub fn lists_libraries(file: &str) -> bool {
    let name = path::name(file);
    matches!(name, "package.json" | "composer.json") || entry_pattern(name).is_some()
}

/// For the files that have one entry on a line. The groups are the name, and the rest of the entry.
fn entry_pattern(name: &str) -> Option<&'static Regex> {
    Some(match name {
        "go.mod" => regex!(r"(?m)^(?:require )?\s*([\w.-]+\.[a-z]+/\S+) (v\S+)$"),
        "Gemfile" => regex!(r#"(?m)^\s*gem ["']([\w.-]+)["']((?:, *["'].*)?)"#),
        // A Gemfile seldom gives a version.
        "Gemfile.lock" => regex!(r"(?m)^    ([\w.-]+) (\(.*\))$"),
        "pyproject.toml" => {
            regex!(r#"(?m)(?:^\s+|[\[,] *)["']([A-Za-z][\w.-]*)(?:\[[^\]\n]*\])? *((?:[<>=~!;][^"\n]*)?)["']"#)
        }
        "Cargo.toml" => regex!(r#"(?m)^([a-z][\w-]*)(?:\.workspace)? *= *("[\^=~]?[0-9].*|\{.*|true)"#),
        "build.gradle" | "build.gradle.kts" | "libs.versions.toml" => {
            regex!(r#"["'][a-z]+\.[\w.-]+:([\w.-]+)(:[^"'\n]*|)["']"#)
        }
        name if name.starts_with("requirements") && name.ends_with(".txt") => {
            regex!(r"(?m)^([A-Za-z][\w.-]*)(?:\[[^\]\n]*\])?([^#\n]*)")
        }
        _ => return None,
    })
}

/// What one version of `file` lists.
pub fn libraries(file: &str, content: &str) -> Vec<Library> {
    let library = |name: &str, entry: &str, line| Library {
        name: name.to_lowercase(),
        version: regex!(r"[0-9]+(\.[0-9]+)*").find(entry).map_or("", |version| version.as_str()).to_owned(),
        is_minimum: entry.contains(['>', '|']) && !entry.contains("~>"),
        line,
    };
    if let Some(pattern) = entry_pattern(path::name(file)) {
        let found = pattern.captures_iter(content);
        return found
            .map(|entry| library(&entry[1], &entry[2], text::line_at(content, entry.get_match().end() - 1)))
            .collect();
    }
    let data = formats::jsonc(content).unwrap_or_default();
    let tables =
        ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies", "require", "require-dev"];
    let listed = tables.iter().flat_map(|table| entries(&data[table]));
    // A catalog, a workspace or an address holds no version of the library.
    let entry =
        |value: &serde_json::Value| value.as_str().filter(|entry| !entry.contains(':')).unwrap_or("").to_owned();
    listed.map(|(name, value)| library(name, &entry(value), data.line(value))).collect()
}
