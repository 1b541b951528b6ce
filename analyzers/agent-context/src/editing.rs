//! Turns a correction into an edit of the file that a person should change.

use apex_files::Files;
use apex_guides::ContextFile;
use apex_model::{Change, Edit, text};

/// Replaces the first `old` from byte `from` of the guide to the end of that line. For a generated guide, that is the
/// same span in the generator's source.
pub fn replace(files: &Files, guide: &ContextFile, from: usize, old: &str, new: &str) -> Option<Edit> {
    let (line, column) = (text::line_at(guide.text(), from), from - line_start(guide, from));
    let written = text::line(guide.text(), line);
    let is_there = written.get(column..)?.starts_with(old);
    let at = if is_there { column } else { text::find_name(written, old).find(|at| *at >= column)? };
    let (file, line) = if guide.generator.is_some() { source_of(files, written)? } else { (guide.path.as_str(), line) };
    files.edit(file, Change::Replace { line, at: Some(at), old: old.to_owned(), new: new.to_owned() })
}

/// Where `name` stands on the line of byte `offset`, as bytes of the guide. A line that has a thing's new name beside
/// its old one tells of the change, and must keep both.
pub fn places_on_line<'a>(guide: &'a ContextFile, offset: usize, name: &'a str) -> impl Iterator<Item = usize> + 'a {
    let start = line_start(guide, offset);
    text::find_name(text::line(&guide.text()[start..], 1), name).map(move |at| start + at)
}

fn line_start(guide: &ContextFile, offset: usize) -> usize {
    guide.text()[..offset].rfind('\n').map_or(0, |end| end + 1)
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
