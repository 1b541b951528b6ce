//! Mistakes in the code of a Claude Code hook: its command line, or the script that it starts.

use apex_model::{regex, text};

/// A message this many lines above an exit says what the exit is for.
const LINES_TO_EXIT: usize = 8;

/// The field of a hook's input that holds what a variable with this word in its name stands for.
const INPUT_FIELDS: [(&str, &str); 6] = [
    ("FILE", ".tool_input.file_path"),
    ("COMMAND", ".tool_input.command"),
    ("PROMPT", ".prompt"),
    ("NAME", ".tool_name"),
    ("OUTPUT", ".tool_response"),
    ("RESULT", ".tool_response"),
];

pub fn input_field(variable: &str) -> &'static str {
    INPUT_FIELDS
        .iter()
        .find(|(word, _)| variable.to_uppercase().contains(word))
        .map_or(".tool_input", |(_, field)| field)
}

pub fn reads_stdin(code: &str) -> bool {
    let read = regex!(
        r#"stdin|STDIN|\$\(cat( -| 2>[^)]*)?( *\|[^)]*)?\)|readFileSync\(0|(^\s*|[(;&] *)jq [^<]*tool_(input|name)"#
    );
    code.lines().any(|line| !is_comment(line) && read.is_match(line))
}

/// A variable that the code takes for its input, and its line. Claude Code sends the input as JSON on stdin.
pub fn unset_variable(code: &str, is_script: bool) -> Option<(&str, usize)> {
    let read = regex!(
        r#"(?:\$\{?|\benv\.|(?:environ|getenv|ENV)(?:\.get)?[(\[]["'])(CLAUDE_(?:TOOL_\w+|FILE(?:_PATHS?|S)?|COMMAND|BASH_COMMAND|(?:USER_)?PROMPT)|TOOL_(?:INPUT\w*|NAME|OUTPUT|RESULT))\b"#
    );
    // A script may get such a plain name from a file that it sources.
    let plain = regex!(r"\$\{?(FILE_PATHS?|FILEPATH|FILE|file_path|file)\b");
    let variable = |line| read.captures(line).or_else(|| plain.captures(line).filter(|_| !is_script));
    let is_assigned = |name: &str| {
        let assigns = |at: usize| {
            let (before, after) = (&code[..at], &code[at + name.len()..]);
            after.starts_with('=') && !after[1..].trim_start_matches(['"', '$', '{']).starts_with(name)
                || regex!(r"\b(read|for) [-\w ]*$").is_match(before.rsplit('\n').next().unwrap_or(""))
        };
        text::find_word(code, name).any(assigns)
    };
    let lines = code.lines().zip(1..).filter(|(line, _)| !is_comment(line));
    let mut reads = lines.filter_map(|(line, number)| Some((variable(line)?.get(1)?.as_str(), number)));
    reads.next().filter(|(name, _)| !is_assigned(name))
}

/// Whether the code may block a tool call by its exit code.
pub fn exits_with_two(code: &str) -> bool {
    code.lines().any(|line| !is_comment(line) && regex!(r"(?i)(exit|return)\w*[ (=]+2\b").is_match(line))
}

/// Whether the code answers in JSON, which can block whatever the exit code.
pub fn prints_decision(code: &str) -> bool {
    regex!(r#"permissionDecision|\bdecision\\?["']? *:|continue\\?["'] *:"#).is_match(code)
}

/// The line on which the code says that it blocks, and exits with 1.
pub fn refusal_with_one(code: &str) -> Option<usize> {
    let says_so = regex!(
        r"(?i)\b(block(ed|ing)?|denied|refus\w+|forbidden|prohibited|not allowed|protected|cannot (edit|commit|push))\b"
    );
    let exit = regex!(r"\bexit[ (]+(\d+)\b");
    let mut message = None;
    for (line, number) in code.lines().zip(1..) {
        if says_so.is_match(line) && !line.to_lowercase().contains("non-block") {
            message = Some(number);
        }
        if let Some(found) = exit.captures(line).filter(|_| !is_comment(line))
            && message.take().is_some_and(|message| number - message <= LINES_TO_EXIT)
            && &found[1] == "1"
        {
            return Some(number);
        }
    }
    None
}

fn is_comment(line: &str) -> bool {
    regex!(r"^\s*(#|//|\* )").is_match(line)
}
