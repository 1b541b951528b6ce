//! The files that an agent read or searched, with a tool or through the shell.

use std::borrow::Cow;

use apex_model::regex;

use crate::checkout::is_absolute;
use crate::session::{Action, Outcome, ToolUse};

pub struct Look<'a> {
    /// As written, from the folder in which the tool ran. In the shell it may be any argument, so check that it exists.
    pub path: Cow<'a, str>,
    pub is_search: bool,
}

pub fn looks(tool: &ToolUse) -> Vec<Look<'_>> {
    match &tool.action {
        Action::Read(_) | Action::Search(_) if !matches!(tool.outcome, Outcome::Succeeded | Outcome::Unknown) => {
            Vec::new()
        }
        Action::Read(path) => vec![Look { path: path.into(), is_search: false }],
        Action::Search(path) => vec![Look { path: path.into(), is_search: true }],
        Action::Run(script) if matches!(tool.outcome, Outcome::Succeeded | Outcome::Unknown | Outcome::Failed) => {
            in_shell(&script.text)
        }
        _ => Vec::new(),
    }
}

fn in_shell(script: &str) -> Vec<Look<'_>> {
    let words = regex!(r#"(?:[^ \t'"]|'[^']*'|"(?:[^"\\]|\\.)*")+"#);
    let (mut found, mut folder) = (Vec::new(), String::new());
    for command in crate::shell::commands(script) {
        let (program, rest) = command.split_once(' ').unwrap_or((command, ""));
        let arguments = words.find_iter(rest).map(|word| word.as_str().trim_matches(['\'', '"']));
        let mut plain = arguments.take_while(|word| !word.starts_with('>')).filter(|word| !word.starts_with('-'));
        let (is_search, skipped) = match program {
            "cd" => {
                folder = plain.next().map_or("~".to_owned(), |target| below(&folder, target).into_owned());
                continue;
            }
            "cat" | "nl" | "head" | "tail" | "bat" | "less" | "Get-Content" => (false, 0),
            "sed" if rest.starts_with("-n") => (false, 1),
            "grep" | "rg" | "ag" | "awk" => (true, 1),
            _ => continue,
        };
        let paths =
            plain.skip(skipped).filter(|word| word.contains(['.', '/']) || word.starts_with(char::is_alphabetic));
        found.extend(paths.map(|path| Look { path: below(&folder, path), is_search }));
    }
    found
}

fn below<'a>(folder: &str, path: &'a str) -> Cow<'a, str> {
    if folder.is_empty() || is_absolute(path) || path.starts_with('~') {
        path.into()
    } else {
        format!("{folder}/{path}").into()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn reads_and_searches_are_told_from_writes_and_patterns() {
        for (script, expected) in [
            ("nl -ba src/a.py | sed -n '1,80p'", "read src/a.py"),
            ("cd web && sed -n 1,9p a.ts; head -n 5 /tmp/b", "read web/a.ts, read /tmp/b"),
            ("rg -n 'a.py|b; cat c.py' src/d.py", "search src/d.py"),
            ("sed -i s/a/b/ a.py && cat > b.py <<EOF\ncat c.py\nEOF", ""),
            ("git commit -m 'cat a.py'", ""),
        ] {
            let shown =
                |look: &super::Look| format!("{} {}", if look.is_search { "search" } else { "read" }, look.path);
            assert_eq!(Vec::from_iter(super::in_shell(script).iter().map(shown)).join(", "), expected, "{script}");
        }
    }
}
