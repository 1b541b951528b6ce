//! Applies changes to a file's text, and keeps its line endings.

use std::cmp::Reverse;
use std::ops::Range;

use apex_model::{Change, regex, text};

pub fn apply(before: &str, changes: &[&Change]) -> String {
    let newline = if before.contains("\r\n") { "\r\n" } else { "\n" };
    let mut after: String =
        before.split_inclusive('\n').zip(1..).map(|(line, number)| replace_in(line, number, changes)).collect();
    for change in changes {
        match change {
            Change::Replace { .. } => {}
            Change::Create { text } => after.clone_from(text),
            Change::Append { text } => {
                let separator = if after.is_empty() { 0 } else { 1 + usize::from(!after.ends_with('\n')) };
                after += &format!("{}{}{newline}", newline.repeat(separator), text.replace('\n', newline));
            }
        }
    }
    after
}

/// Whether the text already is as the change would leave it.
pub fn is_done(content: &str, change: &Change) -> bool {
    match change {
        Change::Replace { line, old, new } => {
            let line = text::line(content, *line);
            occurrences(line, old).next().is_none() && line.contains(new.as_str())
        }
        Change::Append { text } => content.lines().any(|line| line == text),
        Change::Create { text } => content == text,
    }
}

fn replace_in(line: &str, number: usize, changes: &[&Change]) -> String {
    let mut found: Vec<(Range<usize>, &str)> = Vec::new();
    for change in changes {
        if let Change::Replace { line: wanted, old, new } = change
            && *wanted == number
        {
            found.extend(occurrences(line, old).map(|range| (range, new.as_str())));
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

/// Where `old` is a whole path or name, and not part of a longer one.
fn occurrences<'a>(line: &'a str, old: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let ranges = line.match_indices(old).map(|(at, _)| at..at + old.len());
    ranges.filter(|range| {
        !regex!(r"[\w./-]$").is_match(&line[..range.start])
            && !regex!(r"^([\w/-]|\.\w|:[A-Za-z])").is_match(&line[range.end..])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replace(old: &str, new: &str) -> Change {
        Change::Replace { line: 1, old: old.into(), new: new.into() }
    }

    #[test]
    fn only_whole_paths_on_the_named_line_are_replaced() {
        let after = apply("[a.md](a.md), x/a.md and a.md.bak\r\na.md\r\n", &[&replace("a.md", "docs/a.md")]);
        assert_eq!(after, "[docs/a.md](docs/a.md), x/a.md and a.md.bak\r\na.md\r\n");
        assert!(is_done(&after, &replace("a.md", "docs/a.md")));
    }

    #[test]
    fn replacements_do_not_feed_each_other() {
        assert_eq!(apply("a b", &[&replace("a", "b"), &replace("b", "c")]), "b c");
    }
}
