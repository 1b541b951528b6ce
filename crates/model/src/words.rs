//! Small helpers for the sentences in findings.

use crate::redact;

/// "1 file", "1,200 files".
pub fn count(number: usize, noun: &str) -> String {
    let noun = match noun {
        _ if number == 1 => noun.to_owned(),
        _ if noun.ends_with(['x', 's']) || noun.ends_with("ch") => format!("{noun}es"),
        _ => format!("{noun}s"),
    };
    format!("{} {noun}", thousands(number as u64))
}

pub fn thousands(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// Cut to two or three digits, and never up: "870", "41,000", "3.2 million".
pub fn rounded(number: u64) -> String {
    match number {
        0..10_000 => thousands(number),
        10_000..1_000_000 => thousands(number / 1000 * 1000),
        1_000_000..100_000_000 => format!("{}.{} million", number / 1_000_000, number / 100_000 % 10),
        _ => format!("{} million", thousands(number / 1_000_000)),
    }
}

pub fn percent(part: usize, whole: usize) -> String {
    format!("{:.0}%", 100.0 * part as f64 / whole.max(1) as f64)
}

/// Quotes `text` from the repository, redacted, as code. Renderers know no other markup.
pub fn code(text: &str) -> String {
    format!("`{}`", redact::name(text).replace('`', "'").replace('\n', " "))
}

/// "a, b and c", or "a, b and 4 more" past `most` items.
pub fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.as_ref().to_owned()).collect();
    if items.len() > most {
        let rest = items.len() - most;
        items.truncate(most);
        items.push(format!("{rest} more"));
    }
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

pub fn code_list<T: AsRef<str>>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    list(items.into_iter().map(|item| code(item.as_ref())), most)
}

/// At most `most` characters of `text`, with `…` where it was cut.
pub fn clip(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.to_owned(),
    }
}

/// The name that a unit variant has in JSON.
pub fn slug(value: impl serde::Serialize) -> String {
    serde_json::to_value(value).ok().and_then(|value| value.as_str().map(str::to_owned)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_and_lists_read_as_english() {
        assert_eq!([count(1, "fix"), count(1200, "fix")], ["1 fix", "1,200 fixes"]);
        assert_eq!(list(["a", "b", "c"], 3), "a, b and c");
        assert_eq!(list(["a", "b", "c", "d"], 2), "a, b and 2 more");
    }
}
