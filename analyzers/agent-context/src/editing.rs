//! Turns a correction into an edit of the file that a person should change.

use apex_files::Files;
use apex_guides::ContextFile;
use apex_model::{Change, Edit, text};

/// Replaces `old` on one line. For a generated guide, that is the same line in the generator's source.
pub fn replace(files: &Files, guide: &ContextFile, line: usize, old: &str, new: &str) -> Option<Edit> {
    let written = text::line(guide.text(), line);
    let (file, line) = if guide.generator.is_some() { source_of(files, written)? } else { (guide.path.as_str(), line) };
    let change = Change::Replace { line, old: old.to_owned(), new: new.to_owned() };
    written.contains(old).then(|| files.edit(file, change)).flatten()
}

/// What to do after the edit, as a sentence; empty for a guide that people write.
pub fn regenerate(guide: &ContextFile) -> String {
    guide.generator.map_or(String::new(), |generator| {
        format!(" The guide is written by {generator}: change its source, then generate it again.")
    })
}

fn source_of<'a>(files: &'a Files, line: &str) -> Option<(&'a str, usize)> {
    let sources = apex_guides::generator_sources().flat_map(|folder| files.under(folder));
    let mut found = sources.filter_map(|file| {
        Some((file.path.as_str(), files.text(&file.path)?.lines().position(|own| own == line)? + 1))
    });
    found.next()
}
