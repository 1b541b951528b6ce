//! Keeps credentials and home folders out of text from outside. It is applied where that text is quoted.

use std::borrow::Cow;

use regex::{Captures, Regex};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::regex;

pub const MARK: &str = "[redacted]";

/// Credentials that their issuers' prefixes make unmistakable.
pub fn issued_token() -> &'static Regex {
    regex!(
        r"(?x-u) \b(?:
            gh[pousr]_[A-Za-z0-9]{30,} | github_pat_\w{30,} | glpat-[\w-]{20,}
          | sk-(?:ant-|proj-|or-)[\w-]{20,} | sk-[A-Za-z0-9]{32,} | [sr]k_(?:live|test)_[A-Za-z0-9]{16,}
          | xox[abeprs]-[A-Za-z0-9-]{20,} | (?:AKIA|ASIA)[A-Z0-9]{16} | AIza[\w-]{35} | ya29\.[\w-]{30,}
          | npm_[A-Za-z0-9]{36} | pypi-[\w-]{50,} | hf_[A-Za-z0-9]{30,} | sntry[su]_[\w=+/]{30,}
          | lin_api_[A-Za-z0-9]{30,} | figd_[\w-]{30,} | ntn_[A-Za-z0-9]{30,} | sbp_[a-f0-9]{36,}
          | ctx7sk-[a-f0-9-]{30,} | tvly-[\w-]{24,} | pplx-[A-Za-z0-9]{40,} | gsk_[A-Za-z0-9]{40,}
          | eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}
        )"
    )
}

/// Whether a setting of this name holds a credential.
pub fn is_secret_name(name: &str) -> bool {
    regex!(r"(?i-u)(secret|token|passw(or)?d|pwd|api[_-]?key|access[_-]?key|private[_-]?key|[_-]key|credentials?|authorization|[_-]pat)$")
        .is_match(name)
}

/// Replaces every credential in `text` with the mark.
pub fn secrets(text: &str) -> Cow<'_, str> {
    let keep_first = |found: &Captures| format!("{}{MARK}", &found[1]);
    let assigned = |found: &Captures| {
        let (runner, name, sign, value) = (&found[1], &found[2], &found[3], &found[4]);
        let is_literal = value.contains(|c: char| c.is_ascii_digit()) || sign.contains(['"', '\'']);
        let is_reference = value.contains(['$', '(', '<']) || value.starts_with('[');
        let is_task = !runner.is_empty() && sign == ":";
        if is_secret_name(name) && is_literal && !is_reference && !is_task {
            format!("{runner}{name}{sign}{MARK}")
        } else {
            found[0].to_owned()
        }
    };
    let mut text = Cow::Borrowed(text);
    replace(&mut text, regex!(r"(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(-----END [A-Z ]*-----|$)"), MARK);
    replace(&mut text, issued_token(), MARK);
    replace(&mut text, regex!(r#"(://[^/\s:@"']*:)[^/\s@"']+(?-u:\b)@"#), format!("${{1}}{MARK}@").as_str());
    replace(&mut text, regex!(r"(?i-u)(\b(?:bearer|basic) +)[\w.~+/=-]*[0-9=][\w.~+/=-]*"), keep_first);
    replace(
        &mut text,
        regex!(r#"((?i-u:--[\w-]*(?:token|secret|password|key))(?:=|"?,? +"?))[^\s"'`$<\[-][^\s"'`]{7,}"#),
        keep_first,
    );
    replace(
        &mut text,
        regex!(
            r#"((?-u:\b(?:run|task|make|just|rake|pnpm|yarn|bun|mise|artisan|rails) +(?:[\w.-]+:)*)?)((?i-u:[\w-]*(?:secret|token|passw(?:or)?d|pwd|key|credentials?|authorization|pat)))(["']?[ \t]*[:=][ \t]*["']?)([^\s"'`,;&]{6,})"#
        ),
        assigned,
    );
    text
}

/// For quoted text: credentials and home folders both become the mark.
pub fn snippet(text: &str) -> String {
    let mut text = secrets(text);
    replace(&mut text, home_folder(), format!("${{1}}{MARK}").as_str());
    text.into_owned()
}

/// For quoted text inside a sentence: a home folder becomes `~`.
pub fn prose(text: &str) -> String {
    let mut text = secrets(text);
    replace(&mut text, home_folder(), "${1}~");
    text.into_owned()
}

/// For what may be a name, such as a path, a key or the task `token:rotate-v2`. A name is no assignment.
pub fn name(text: &str) -> String {
    let is_name = regex!(r"^[A-Za-z0-9_.][A-Za-z0-9_./:-]*$").is_match(text) && !text.contains(":/");
    if is_name { issued_token().replace_all(text, MARK).into_owned() } else { prose(text) }
}

/// For a `kind:name` from outside. The kind is never taken for the name of a secret.
pub fn key(text: &str) -> String {
    text.split_once(':').map_or_else(|| name(text), |(kind, rest)| format!("{}:{}", name(kind), name(rest)))
}

/// For data that is all from outside. Fields that name files stay as they are, or they would point elsewhere.
pub fn json(value: &mut Value) {
    fn visit(value: &mut Value, field: &str) {
        match (value, field) {
            (_, "location" | "path" | "weigh_by" | "sha256" | "activity") => {}
            (Value::String(text), "snippet") => *text = snippet(text),
            (Value::String(text), "key" | "group") => *text = key(text),
            (Value::String(text), "name" | "subject") => *text = name(text),
            (Value::String(text), _) => *text = prose(text),
            (Value::Array(items), _) => items.iter_mut().for_each(|item| visit(item, field)),
            (Value::Object(fields), _) => fields.iter_mut().for_each(|(field, item)| visit(item, field)),
            _ => {}
        }
    }
    visit(value, "");
}

/// One person's home folder. The first group is the character before it.
pub fn home_folder() -> &'static Regex {
    regex!(
        r#"(^|[\s"'`(\[=:,>@]|file://|\(/)(?:/Users/|/home/|(?:[A-Za-z]:|/mnt/[a-z]|/[a-z])[\\/]+Users[\\/]+)[\w.-]+"#
    )
}

fn replace(text: &mut Cow<'_, str>, pattern: &Regex, with: impl regex::Replacer) {
    if let Cow::Owned(changed) = pattern.replace_all(text, with) {
        *text = Cow::Owned(changed);
    }
}

/// Like [`json`], for a typed value.
pub fn all<T: Serialize + DeserializeOwned>(outside: T) -> serde_json::Result<T> {
    let mut value = serde_json::to_value(outside)?;
    json(&mut value);
    serde_json::from_value(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_are_removed_in_each_usual_spelling() {
        let token = format!("ghp_{}", "a1B2".repeat(9));
        for (text, expected) in [
            (format!("use {token} here"), "use [redacted] here"),
            ("postgres://app:hunter2@db/x".into(), "postgres://app:[redacted]@db/x"),
            ("DB_PASSWORD=s3cretvalue make test".into(), "DB_PASSWORD=[redacted] make test"),
            (r#""apiKey": "abcdefghij""#.into(), r#""apiKey": "[redacted]""#),
            ("Authorization: Bearer abc123def456".into(), "Authorization: Bearer [redacted]"),
            ("run --api-key abcdefgh123 now".into(), "run --api-key [redacted] now"),
            ("https://h/mcp?api_key=abc123def&x=1".into(), "https://h/mcp?api_key=[redacted]&x=1"),
        ] {
            assert_eq!(secrets(&text), expected);
        }
    }

    #[test]
    fn references_to_credentials_stay() {
        for text in ["TOKEN=${GITHUB_TOKEN}", "token = read_token(path)", "the basic steps", "max_tokens: 100000"] {
            assert_eq!(secrets(text), text);
        }
    }

    #[test]
    fn the_name_of_a_task_is_no_assignment() {
        for text in ["npm run token:rotate-v2", "bin/rails db:password:reset-2fa", "mise run api-key:generate-v1"] {
            assert_eq!(secrets(text), text);
        }
        assert_eq!(name("command:token:rotate-v2"), "command:token:rotate-v2");
        assert_eq!(secrets("make API_TOKEN=abc12345 deploy"), "make API_TOKEN=[redacted] deploy");
        assert_eq!(name("API_TOKEN=abc12345"), "API_TOKEN=[redacted]");
        assert_eq!(secrets("-H X-Api-Token:abc12345"), "-H X-Api-Token:[redacted]");
    }

    #[test]
    fn a_home_folder_is_hidden_but_a_folder_named_users_is_not() {
        assert_eq!(prose("see /Users/kim/notes.md"), "see ~/notes.md");
        assert_eq!(snippet(r"cd C:\Users\kim\app"), r"cd [redacted]\app");
        assert_eq!(prose("app/Users/kim/a.php"), "app/Users/kim/a.php");
    }
}
