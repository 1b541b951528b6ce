//! Quotes no more of a line than is the evidence. A secret that no pattern knows is then seldom in the quote.

use regex::Captures;

use crate::{redact, regex, secrets};

/// Longer lines are cut around their subject.
pub const LONGEST_SNIPPET: usize = 240;
/// Shorter values, such as `py312` or `utf8mb4`, are settings.
const SHORTEST_OPAQUE_VALUE: usize = 8;

/// The redacted part of `line` that shows `subject`, which may be empty. `…` stands for what is left out.
pub fn excerpt(line: &str, subject: &str) -> String {
    let line = redact::snippet(line);
    shortened(&without_other_values(&sentence_with(line.trim(), subject), subject), subject)
}

fn sentence_with(line: &str, subject: &str) -> String {
    let Some(at) = line.find(subject).filter(|_| !subject.is_empty()) else { return line.to_owned() };
    // "e.g. This" and "1. This" end no sentence.
    let ends = regex!(r"(?:\w\w|[`)*])[.!?] +\p{Lu}").find_iter(line);
    let starts: Vec<usize> = ends.map(|found| line.floor_char_boundary(found.end() - 1)).collect();
    let start = starts.iter().rfind(|start| **start <= at).map_or(0, |start| *start);
    let end = starts.iter().find(|next| **next >= at + subject.len()).map_or(line.len(), |next| *next);
    format!("{}{}{}", cut(start > 0), &line[start..end], cut(end < line.len()))
}

fn without_other_values(text: &str, subject: &str) -> String {
    // No value is opaque without a digit.
    if !text.contains(|c: char| c.is_ascii_digit()) {
        return text.to_owned();
    }
    let hide = |found: &Captures| {
        let (name, value) = (found.get(1).map_or("", |name| name.as_str()), &found[2]);
        let is_evidence = !subject.is_empty() && (found[0].contains(subject) || subject.contains(value));
        let is_opaque = match name {
            "" => secrets::looks_random(value) && value.len() >= secrets::SHORTEST_RANDOM_WORD,
            _ => {
                value.len() >= SHORTEST_OPAQUE_VALUE
                    && value.contains(|c: char| c.is_ascii_digit())
                    && value.contains(|c: char| c.is_ascii_alphabetic())
                    && !value.starts_with(['$', '.', '/', '<', '-'])
                    && !value.contains(redact::MARK)
            }
        };
        if is_opaque && !is_evidence { format!("{name}…") } else { found[0].to_owned() }
    };
    let text = regex!(r#"((?-u:\b)[A-Z][A-Z0-9_]+=["']?)([^\s"'`]+)"#).replace_all(text, hide);
    regex!(&format!("()([A-Za-z0-9+_=-]{{{},}})", secrets::SHORTEST_RANDOM_WORD)).replace_all(&text, hide).into_owned()
}

/// It never cuts inside a redaction mark.
fn shortened(line: &str, subject: &str) -> String {
    if line.len() <= LONGEST_SNIPPET {
        return line.to_owned();
    }
    let outside_mark = |at: usize| {
        let at = line.floor_char_boundary(at);
        line.match_indices(redact::MARK)
            .find(|(start, mark)| (*start..start + mark.len()).contains(&at))
            .map_or(at, |m| m.0)
    };
    let start = outside_mark(line.find(subject).unwrap_or(0).saturating_sub(LONGEST_SNIPPET / 3));
    let end = outside_mark(start + LONGEST_SNIPPET);
    format!("{}{}{}", cut(start > 0), &line[start..end], cut(end < line.len()))
}

fn cut(is_cut: bool) -> &'static str {
    if is_cut { "…" } else { "" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_is_cut_around_its_subject() {
        let snippet = excerpt(&format!("{} src/gone.rs {}", "é".repeat(400), "b".repeat(400)), "src/gone.rs");
        assert!(snippet.starts_with('…') && snippet.ends_with('…') && snippet.contains("src/gone.rs"));
    }

    #[test]
    fn only_the_sentence_with_the_subject_is_quoted() {
        let line = "Log in as kim with swordfish. Routes, e.g. Cart, are in `a.py`. Ask Lee.";
        assert_eq!(excerpt(line, "a.py"), "…Routes, e.g. Cart, are in `a.py`. …");
        assert_eq!(excerpt(line, ""), line);
    }

    #[test]
    fn an_opaque_value_is_quoted_only_where_it_is_the_subject() {
        let line = "CI=1 TENANT=madeup4242 make seed";
        assert_eq!(excerpt(line, "seed"), "CI=1 TENANT=… make seed");
        assert_eq!(excerpt(line, "TENANT"), line);
    }
}
