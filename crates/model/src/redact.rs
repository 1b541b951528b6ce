//! Keeps credentials and home folders out of text from outside. It is applied where that text is quoted.

use std::borrow::Cow;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::lazy_regex::Regex;
pub use crate::secrets::{is_secret_name, issued_token};
use crate::{regex, secrets};

pub const MARK: &str = "[redacted]";

/// Replaces every credential in `text` with the mark.
pub fn secrets(text: &str) -> Cow<'_, str> {
    let mut found = secrets::find(text);
    if found.is_empty() {
        return Cow::Borrowed(text);
    }
    found.sort_by_key(|range| range.start);
    let (mut redacted, mut done) = (String::new(), 0);
    for range in found {
        if range.start >= done {
            redacted.extend([&text[done..range.start], MARK]);
        }
        done = done.max(range.end);
    }
    Cow::Owned(redacted + &text[done..])
}

pub fn has_secret(text: &str) -> bool {
    !secrets::find(text).is_empty()
}

/// For quoted text: credentials and home folders both become the mark.
pub fn snippet(text: &str) -> String {
    let mut text = secrets(text);
    replace_home_folders(&mut text, &format!("${{1}}{MARK}"));
    text.into_owned()
}

/// For quoted text inside a sentence: a home folder becomes `~`.
pub fn prose(text: &str) -> String {
    let mut text = secrets(text);
    replace_home_folders(&mut text, "${1}~");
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

fn replace_home_folders(text: &mut Cow<'_, str>, with: &str) {
    if (text.contains("Users") || text.contains("/home/"))
        && let Cow::Owned(changed) = home_folder().replace_all(text, with)
    {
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
            (
                "pg://app:MadeUp9!@db/x https://u:ab/c@d9@h/x".into(),
                "pg://app:[redacted]@db/x https://u:[redacted]@h/x",
            ),
            ("DB_PASS=plain SECRET_KEY_BASE=a$9x12 go".into(), "DB_PASS=[redacted] SECRET_KEY_BASE=[redacted] go"),
            ("GH_TOKEN_PROD='made up words' go".into(), "GH_TOKEN_PROD='[redacted]' go"),
            ("curl -s -u kim:madeup host".into(), "curl -s -u kim:[redacted] host"),
            ("Authorization: token madeupvalue".into(), "Authorization: token [redacted]"),
            (r#""Authorization": "Bearer abc123def""#.into(), r#""Authorization": "Bearer [redacted]""#),
            ("https://hooks.slack.com/services/T0/B0/madeup12".into(), "https://hooks.slack.com/services/[redacted]"),
        ] {
            assert_eq!(secrets(&text), expected);
        }
    }

    #[test]
    fn references_to_credentials_stay() {
        for text in [
            "TOKEN=${GITHUB_TOKEN} DB_PASS=$PASS API_KEY=<yours>",
            "token = read_token(path2)",
            "the basic steps",
            "max_tokens: 100000",
            "TOKEN_FILE=/run/token1 AUTH_ENABLED=true BYPASS=level2 PATH=/opt/node20 author: kim1234",
            "http://localhost:3000/@vite/client and pg://app:${PASSWORD}@db",
            "docker run -u 1000:1000 app; mysql -p shop; test:auth:e2e-v2",
        ] {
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
        assert_eq!(prose("/home/ნინო/a and /home/Արամ/b"), "~/a and ~/b");
        assert_eq!(snippet(r"cd C:\Users\kim\app"), r"cd [redacted]\app");
        assert_eq!(prose("app/Users/kim/a.php"), "app/Users/kim/a.php");
    }
}
