//! Adds acceptances to the text of a settings file, and keeps all else as it is.

use anyhow::{Result, bail};
use apex_model::{Acceptance, Finding, ProblemId, path, split_location};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, Value};

use super::file;
use super::places::FILE_NAME;

/// `content` with an entry for each problem of `finding` that none covers yet.
pub fn with_accepted(content: &str, finding: &Finding, reason: &str) -> Result<String> {
    let mut known = file::parse(content.into(), FILE_NAME, Some(&mut Vec::new()))?.layer.accept;
    let mut document: DocumentMut = content.parse()?;
    for problem in apex_model::baseline::Entry::from(finding).problem_ids() {
        let file = guide_of(finding, &problem);
        if known
            .iter()
            .any(|entry| entry.covers(&problem.rule, &problem.key, Some(split_location(&problem.location).0)))
        {
            continue;
        }
        let path = file.map(globset::escape);
        let fields = [
            ("key", Some(&*problem.key)),
            ("rule", Some(&problem.rule)),
            ("path", path.as_deref()),
            ("reason", Some(reason)),
        ];
        let entry: Table = fields.into_iter().filter_map(|(name, value)| Some((name, value?))).collect();
        match document.entry("accept").or_insert(Item::ArrayOfTables(ArrayOfTables::new())) {
            Item::ArrayOfTables(entries) => entries.push(entry),
            Item::Value(Value::Array(entries)) => entries.push(entry.into_inline_table()),
            _ => bail!("{FILE_NAME}: `accept` is not a list"),
        }
        known.push(Acceptance { key: Some(problem.key), rule: Some(problem.rule), path, reason: reason.to_owned() });
    }
    Ok(with_line_endings_of(content, document.to_string()))
}

/// A dead name is accepted in the guide that has it, and not in every later one.
fn guide_of<'a>(finding: &Finding, problem: &'a ProblemId) -> Option<&'a str> {
    let (file, line) = split_location(&problem.location);
    let is_cited =
        finding.evidence.iter().any(|evidence| evidence.location == problem.location && evidence.place().is_some());
    (is_cited && line.is_some() && matches!(path::extension(file), "md" | "mdc" | "mdx")).then_some(file)
}

/// The TOML library writes Unix line endings.
pub fn with_line_endings_of(original: &str, text: String) -> String {
    if original.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }
}
