//! Applies changes to a file's text, and keeps its line endings.

use std::cmp::Reverse;
use std::ops::Range;

use apex_guides::markdown::Document;
use apex_model::{Change, text};

pub fn apply(before: &str, changes: &[&Change]) -> String {
    let newline = if before.contains("\r\n") { "\r\n" } else { "\n" };
    let mut after: String =
        before.split_inclusive('\n').zip(1..).map(|(line, number)| replace_in(line, number, changes)).collect();
    for change in changes {
        match change {
            Change::Replace { .. } => {}
            Change::Create { text } => after.clone_from(text),
            Change::Append { under: Some(heading), text } => add_under(&mut after, heading, text, newline),
            Change::Append { under: None, text } => {
                let separator = if after.is_empty() { 0 } else { 1 + usize::from(!after.ends_with('\n')) };
                after += &format!("{}{}{newline}", newline.repeat(separator), text.replace('\n', newline));
            }
        }
    }
    after
}

/// At the end of the text that follows the heading. A heading that is missing goes to the end of the file.
fn add_under(content: &mut String, heading: &str, line: &str, newline: &str) {
    let document = Document::parse(content.clone());
    let mut headings = document.blocks.iter().filter(|block| block.is_heading());
    let is_there = headings.any(|block| block.words().trim().eq_ignore_ascii_case(heading));
    let end = content[..headings.next().map_or(content.len(), |next| next.range.start)].trim_end().len();
    let lead = match is_there {
        true if content[..end].lines().last().is_some_and(|last| last.starts_with("- ")) => newline.to_owned(),
        true => newline.repeat(2),
        false => format!("{newline}{newline}## {heading}{newline}{newline}"),
    };
    content.insert_str(end, &format!("{lead}{line}"));
    if !content.ends_with('\n') {
        *content += newline;
    }
}

/// Whether the text already is as the change would leave it.
pub fn is_done(content: &str, change: &Change) -> bool {
    match change {
        Change::Replace { line, new, .. } => text::find_name(text::line(content, *line), new).next().is_some(),
        Change::Append { text, .. } => content.lines().any(|line| line == text),
        Change::Create { text } => content == text,
    }
}

fn replace_in(line: &str, number: usize, changes: &[&Change]) -> String {
    let mut found: Vec<(Range<usize>, &str)> = Vec::new();
    for change in changes {
        if let Change::Replace { line: wanted, at: Some(at), old, new } = change
            && *wanted == number
            && line.get(*at..).is_some_and(|rest| rest.starts_with(old.as_str()))
        {
            found.push((*at..at + old.len(), new));
        }
    }
    // All places are found first, so that one replacement never feeds another.
    found.sort_by_key(|(range, _)| (range.start, Reverse(range.end)));
    let (mut rewritten, mut done) = (String::new(), 0);
    for (range, new) in found {
        if range.start >= done {
            rewritten.extend([&line[done..range.start], new]);
            done = range.end;
        }
    }
    rewritten + &line[done..]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replace(at: usize, old: &str, new: &str) -> Change {
        Change::Replace { line: 1, at: Some(at), old: old.into(), new: new.into() }
    }

    #[test]
    fn only_the_named_span_is_replaced() {
        let change = replace(7, "a.md", "docs/a.md");
        let after = apply("[a.md](a.md) and a.md\r\na.md\r\n", &[&change, &replace(1, "b.md", "c.md")]);
        assert_eq!(after, "[a.md](docs/a.md) and a.md\r\na.md\r\n");
        assert!(is_done(&after, &change));
    }

    #[test]
    fn a_line_goes_to_the_end_of_its_section_which_is_made_once() {
        let add = |text: &str| Change::Append { under: Some("Checks".into()), text: text.into() };
        let both = [&add("- a"), &add("- b")];
        assert_eq!(apply("# Guide\r\nText", &both), "# Guide\r\nText\r\n\r\n## Checks\r\n\r\n- a\r\n- b\r\n");
        assert_eq!(apply("## Checks\n\nRun:\n\n## Style\n", &both), "## Checks\n\nRun:\n\n- a\n- b\n\n## Style\n");
    }

    #[test]
    fn replacements_do_not_feed_each_other() {
        assert_eq!(apply("a b", &[&replace(0, "a", "bb"), &replace(2, "b", "c")]), "bb c");
    }
}
