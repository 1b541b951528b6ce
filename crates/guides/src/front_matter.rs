//! A context file's header, read as leniently as agents read it.

use apex_files::formats::{self, Located};
use apex_model::regex;
use serde_json::Value;

use crate::markdown;

#[derive(Debug, Default)]
pub struct FrontMatter {
    pub is_present: bool,
    /// Whether a header is opened and never closed, which counts as none.
    pub is_unclosed: bool,
    /// Whether it is YAML, once unquoted values are repaired. If not, the fields were read line by line.
    pub is_valid: bool,
    pub fields: Located,
}

impl FrontMatter {
    pub fn parse(text: &str) -> Self {
        let Some((header, _)) = markdown::front_matter(text) else {
            return Self { is_unclosed: regex!(r"\A---[ \t]*\n[\w-]+:").is_match(text), ..Self::default() };
        };
        // The blank line stands for the opening `---`, so that lines are the file's.
        let header = format!("\n{}", header.replace('\t', "  "));
        // Agents repair a value with a colon or a bracket in it, by quoting it.
        let repaired = || {
            regex!(r#"(?m)^([A-Za-z_-]+): +([^"'|>\s].*)$"#).replace_all(&header, |found: &regex::Captures| {
                format!("{}: {}", &found[1], Value::from(found[2].trim()))
            })
        };
        let as_yaml = |text: &str| formats::yaml(text).ok().filter(|fields| fields.is_object() || fields.is_null());
        match as_yaml(&header).or_else(|| as_yaml(&repaired())) {
            Some(fields) => Self { is_present: true, is_unclosed: false, is_valid: true, fields },
            None => Self { is_present: true, is_unclosed: false, is_valid: false, fields: by_line(&header) },
        }
    }

    pub fn text(&self, field: &str) -> Option<&str> {
        self.fields[field].as_str().map(str::trim).filter(|text| !text.is_empty())
    }

    /// Whether the field has a value of any shape.
    pub fn has(&self, field: &str) -> bool {
        self.text(field).is_some() || !self.fields[field].is_null() && !self.fields[field].is_string()
    }

    pub fn is_on(&self, field: &str) -> bool {
        self.fields[field] == true
            || self.text(field).is_some_and(|text| regex!(r"(?i)^(true|yes|on|1)$").is_match(text))
    }

    /// A list of globs, or one string of them with commas outside braces.
    pub fn globs(&self, field: &str) -> Vec<String> {
        let globs = formats::strings(&self.fields[field]).flat_map(|text| {
            let inner = text.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(text);
            regex!(r"(\{[^}]*\}|[^,])+").find_iter(inner)
        });
        let globs = globs.map(|glob| glob.as_str().trim().trim_matches(['"', '\'']).to_owned());
        globs.filter(|glob| !glob.is_empty()).collect()
    }
}

/// Reads each field as plain text, and writes it as JSON on the line that it had.
fn by_line(header: &str) -> Located {
    let mut rewritten = vec![String::new(); header.lines().count() + 1];
    let mut line = 0;
    let mut done = 0;
    for found in regex!(r"(?m)^([A-Za-z_-]+):(.*)((?:\n +\S.*|\n- .*)*)").captures_iter(header) {
        let value = match found[2].trim() {
            "" => found[3].lines().skip(1).map(|item| item.trim_start_matches([' ', '-'])).collect(),
            inline => Value::from(inline.trim_matches(['"', '\''])),
        };
        let start = found.get_match().start();
        line += header[done..start].matches('\n').count();
        done = start;
        rewritten[line] = format!("\"{}\": {value},", &found[1]);
    }
    formats::jsonc(&format!("{{{}}}", rewritten.join("\n"))).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_that_agents_repair_are_valid() {
        let front = FrontMatter::parse(
            "---\ndescription: Use when: a release is due\nglobs: *.ts,**/*.{a,b}\nalwaysApply: false\n---\n",
        );
        assert!(front.is_valid && !front.is_on("alwaysApply"));
        assert_eq!(front.text("description"), Some("Use when: a release is due"));
        assert_eq!(front.globs("globs"), ["*.ts", "**/*.{a,b}"]);
    }

    #[test]
    fn a_broken_header_is_still_read_line_by_line() {
        let front = FrontMatter::parse("---\nname: \"open\nglobs:\n  - **/*.rs\n---\n");
        assert!(!front.is_valid);
        assert_eq!(front.globs("globs"), ["**/*.rs"]);
    }
}
