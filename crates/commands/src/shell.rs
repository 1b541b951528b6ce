//! Splits shell text into the programs that it would start.

use apex_files::Files;
use apex_model::{path, redact, regex};
use apex_syntax::{nesting, syntax_tree};
use serde::{Deserialize, Serialize};
use tree_sitter::{Node, TreeCursor};

/// Scripts in manifests and guides are far shorter; longer ones are data.
const LONGEST_SCRIPT: usize = 200_000;
const DEEPEST_SCRIPT: i64 = 100;
/// The grammar takes memory in the square of a pipeline's length.
const MOST_PIPES: usize = 2000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Call {
    /// The program and its arguments, unquoted, after any wrappers such as `npx` or `uv run`.
    pub words: Vec<String>,
    /// The wrappers' own words.
    pub wrappers: Vec<String>,
    /// As written, on one line.
    pub text: String,
    /// Its line in the script, from 0.
    pub line: usize,
    /// Where earlier `cd`s lead, from the script's folder. `None` when that cannot be known.
    pub folder: Option<String>,
    /// Whether `|| true` or the like keeps it from failing the script.
    pub may_fail: bool,
}

/// Programs that start another one: their words, and their flags that take a value.
const WRAPPERS: &[(&[&str], &[&str])] = &[
    (
        &["uv", "run"],
        &[
            "--with",
            "--group",
            "--extra",
            "--package",
            "--python",
            "-p",
            "--project",
            "--directory",
            "--only-group",
            "--env-file",
            "--resolution",
        ],
    ),
    (&["uvx"], &["--with", "--from", "--python", "-p"]),
    (&["poetry", "run"], &[]),
    (&["pdm", "run"], &[]),
    (&["pipenv", "run"], &[]),
    (&["pipx", "run"], &["--spec"]),
    (&["python", "-m"], &[]),
    (&["python3", "-m"], &[]),
    (&["coverage", "run"], &["--source"]),
    (&["npx"], &["-p", "--package"]),
    (&["bunx"], &[]),
    (&["npm", "exec"], &[]),
    (&["pnpm", "exec"], &[]),
    (&["pnpm", "dlx"], &[]),
    (&["yarn", "dlx"], &[]),
    (&["bundle", "exec"], &[]),
    (&["go", "tool"], &[]),
    (&["mise", "exec"], &[]),
    (&["mise", "x"], &[]),
    (&["cross-env"], &[]),
    (&["dotenv"], &["-e"]),
    (&["env"], &["-u"]),
    (&["sudo"], &["-u"]),
    (&["time"], &[]),
    (&["xvfb-run"], &[]),
    (&["timeout"], &["-s", "--signal", "-k", "--kill-after"]),
    (&["nice"], &["-n"]),
    (&["exec"], &[]),
    (&["corepack"], &[]),
    (&["yarn", "exec"], &[]),
    (&["composer", "exec"], &[]),
    (&["pixi", "run"], &["-e", "--environment"]),
    (&["devbox", "run"], &[]),
    (&["nix", "develop"], &[]),
    (&["uv", "tool", "run"], &["--with", "--from", "--python", "-p"]),
];

impl Call {
    /// The program's name, without its folder or version.
    pub fn program(&self) -> &str {
        let name = path::name(self.words.first().map_or("", String::as_str));
        name.split_once('@').map_or(name, |(name, _)| name)
    }

    pub fn arguments(&self) -> &[String] {
        self.words.get(1..).unwrap_or(&[])
    }

    pub fn has_flag(&self, flags: &[&str]) -> bool {
        self.arguments().iter().any(|word| flags.contains(&word.split('=').next().unwrap_or(word)))
    }

    /// The values of these flags, written as `--flag value` or `--flag=value`.
    pub fn values<'a>(&'a self, flags: &'a [&str]) -> impl Iterator<Item = &'a str> {
        let words = || self.wrappers.iter().chain(&self.words).map(String::as_str);
        words().zip(words().skip(1).chain([""])).filter_map(|(word, next)| {
            let (flag, value) = word.split_once('=').unwrap_or((word, next));
            (flags.contains(&flag) && !value.is_empty()).then_some(value)
        })
    }

    /// The program as typed, before any wrapper is taken off.
    pub fn launcher(&self) -> &str {
        self.wrappers.first().map_or(self.program(), String::as_str)
    }
}

/// Like [`calls`], for a script of the repository's: those are met again and again.
pub fn calls_in(files: &Files, script: &str) -> Vec<Call> {
    // Once a command is split into words, a secret among them can no longer be told from a task's name.
    files.cache().remember(("calls", script), || calls(&redact::secrets(script)))
}

pub fn calls(script: &str) -> Vec<Call> {
    // Placeholders and template expressions are not shell, and become variables.
    let script = regex!(r"\$?\{\{.*?\}\}|<[A-Za-z][^<>\n]*>").replace_all(script, "$${_}");
    let bytes = script.as_bytes();
    let fits = bytes.len() <= LONGEST_SCRIPT
        && nesting(bytes) <= DEEPEST_SCRIPT
        && memchr::memchr_iter(b'|', bytes).count() <= MOST_PIPES;
    let Some(tree) = fits.then(|| syntax_tree(bytes, &tree_sitter_bash::LANGUAGE.into())).flatten() else {
        return Vec::new();
    };

    let mut found = Vec::new();
    // One folder for the script, and one more for each open subshell, with where it ends.
    let mut folders = vec![(usize::MAX, Some(String::new()))];
    let (mut pending, mut cursor) = (vec![tree.root_node()], tree.walk());
    while let Some(node) = pending.pop() {
        folders.retain(|(end, _)| *end > node.start_byte());
        let folder = || folders.last().and_then(|(_, folder)| folder.clone());
        match node.kind() {
            "subshell" | "command_substitution" => folders.push((node.end_byte(), folder())),
            "command" => {
                let call = call(node, &script, folder(), &mut cursor);
                if let Some((_, folder)) = folders.last_mut().filter(|_| matches!(call.program(), "cd" | "pushd")) {
                    let target = call
                        .arguments()
                        .first()
                        .filter(|target| !target.contains(['$', '~']) && !target.starts_with(['/', '-']));
                    *folder = folder.as_ref().zip(target).map(|(folder, target)| path::child(folder, target));
                }
                found.extend((!call.words.is_empty()).then_some(call));
                // Only a substitution puts one command inside another.
                if !node.has_error() && !script[node.byte_range()].contains(['(', '`']) {
                    continue;
                }
            }
            _ => {}
        }
        let first_child = pending.len();
        pending.extend(node.named_children(&mut cursor));
        pending[first_child..].reverse();
    }
    found
}

fn call<'t>(node: Node<'t>, script: &str, folder: Option<String>, cursor: &mut TreeCursor<'t>) -> Call {
    let word = |node: Node| {
        let raw = &script[node.byte_range()];
        let unquoted = raw.contains(['\'', '"', '\\']).then(|| shlex::split(raw)).flatten();
        unquoted.filter(|words| words.len() == 1).map_or_else(|| raw.to_owned(), |words| words.concat())
    };
    let mut words: Vec<String> = node
        .child_by_field_name("name")
        .into_iter()
        .chain(node.children_by_field_name("argument", cursor))
        .map(word)
        .collect();
    let is_swallowed = regex!(r"^[^\n;#]*\|\|\s*(true|:|exit 0|echo\s[^;&\n]*)[ \t]*($|[\n;#)])");
    let wrappers = words.drain(..wrapper_length(&words)).collect();
    Call {
        words,
        wrappers,
        text: apex_model::text::squeeze(&script[node.byte_range()].replace("\\\n", " ")),
        line: node.start_position().row,
        folder,
        may_fail: is_swallowed.is_match(&script[node.end_byte()..]),
    }
}

/// How many leading words belong to wrappers.
fn wrapper_length(words: &[String]) -> usize {
    let starts_with = |at: usize, wrapper: &[&str]| {
        words.len() > at + wrapper.len() && words[at..].iter().zip(wrapper).all(|(a, b)| a == b)
    };
    let mut at = 0;
    while let Some((wrapper, valued)) = WRAPPERS.iter().find(|(wrapper, _)| starts_with(at, wrapper)) {
        let mut next = at + wrapper.len();
        if matches!(wrapper[0], "mise" | "nix") {
            next += words[next..].iter().position(|word| matches!(&**word, "--" | "-c" | "--command")).unwrap_or(0);
        }
        while let Some(option) = words.get(next).filter(|word| word.starts_with('-') || word.contains('=')) {
            next += 1 + usize::from(valued.contains(&option.as_str()));
        }
        // Its first plain word is the time that it allows.
        next += usize::from(wrapper[0] == "timeout");
        if next >= words.len() {
            break;
        }
        at = next;
    }
    at
}

pub fn in_folder(folder: &str, command: &str) -> String {
    if folder.is_empty() { command.to_owned() } else { format!("cd {folder} && {command}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(script: &str) -> Vec<String> {
        let shown = calls(script).into_iter().filter(|call| call.program() != "cd");
        shown.map(|call| format!("{}:{}", call.folder.as_deref().unwrap_or("?"), call.words.join("|"))).collect()
    }

    #[test]
    fn wrappers_quotes_and_comments_are_taken_off() {
        assert_eq!(summary("CI=1 uv run --group dev python -m pytest -k 'a b' # all"), [":pytest|-k|a b"]);
    }

    #[test]
    fn a_cd_lasts_until_its_subshell_ends() {
        assert_eq!(summary("(cd web && npm test)\nmake\ncd $DIR; make"), ["web:npm|test", ":make", "?:make"]);
    }

    #[test]
    fn a_command_inside_another_is_found() {
        assert_eq!(summary("wc $(ls) `pwd`").len(), 3);
    }

    #[test]
    fn a_here_document_holds_no_commands() {
        assert_eq!(summary("cat <<EOF\nmake gone\nEOF\n"), [":cat"]);
    }
}
