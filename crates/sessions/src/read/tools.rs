//! The harnesses' names for tools, and the words with which they report a result.

use apex_model::regex;

use super::json::Json;
use crate::session::{Action, Outcome, Script, ToolUse};

/// Longer shell text is a file that is being written.
const LONGEST_SCRIPT: usize = 4000;
/// For harnesses that say how many tokens or lines they cut, and not how many bytes.
const BYTES_PER_TOKEN: f64 = 4.0;
const BYTES_PER_LINE: f64 = 60.0;

const PATH_FIELDS: [&str; 9] = [
    "file_path",
    "filePath",
    "path",
    "absolute_path",
    "dir_path",
    "target_file",
    "targetFile",
    "target_directory",
    "relativeWorkspacePath",
];

pub fn describe(tool: &str, input: &Json) -> ToolUse {
    // Some harnesses store the arguments as JSON inside a string.
    let decoded = input.as_str().and_then(|text| super::json::record(text.as_bytes()));
    let input = decoded.as_ref().unwrap_or(input);
    let path = || input.first_of(&PATH_FIELDS).map(str::to_owned);
    let action = match tool.to_ascii_lowercase().trim_end_matches("_v2") {
        "bash"
        | "shell"
        | "powershell"
        | "exec_command"
        | "shell_command"
        | "local_shell"
        | "run_shell_command"
        | "run_terminal_cmd"
        | "run_terminal_command" => script(input).map(Action::Run),
        "read" | "view" | "read_file" | "readfile" => path().map(Action::Read),
        "grep" | "glob" | "ls" | "list" | "list_dir" | "list_directory" | "grep_search" | "search_file_content" => {
            path().map(Action::Search)
        }
        "edit" | "multiedit" | "write" | "create" | "write_file" | "replace" | "strreplace" | "edit_file"
        | "search_replace" | "delete" => path().map(|path| Action::Edit(vec![path])),
        "apply_patch" | "applypatch" | "patch" => {
            let patch = input.first_of(&["input", "patch", "patchText"]).unwrap_or(input.str());
            let files = regex!(r"(?m)^\*\*\* (?:(?:Update|Add|Delete) File|Move to): (.+)$").captures_iter(patch);
            Some(Action::Edit(files.map(|found| found[1].trim().to_owned()).collect()))
        }
        "skill" | "activate_skill" => {
            input.first_of(&["skill", "name", "command"]).map(|name| Action::Skill(name.to_owned()))
        }
        _ => None,
    };
    let is_run = matches!(action, Some(Action::Run(_)));
    let folder = input.first_of(&["workdir", "cwd", "working_directory", "dir_path", "directory"]).filter(|_| is_run);
    let is_escalated = input["sandbox_permissions"] == "require_escalated"
        || input["with_escalated_permissions"].is_true()
        || input["dangerouslyDisableSandbox"].is_true();
    ToolUse { action: action.unwrap_or_default(), folder: folder.map(local_path), is_escalated, ..ToolUse::default() }
}

/// A folder may be written as a `file://` address.
pub fn local_path(written: &str) -> String {
    let Some(address) = written.strip_prefix("file://") else { return written.to_owned() };
    let decoded = percent_encoding::percent_decode_str(address).decode_utf8_lossy();
    regex!(r"^/([A-Za-z]:)").replace(&decoded, "$1").into_owned()
}

fn script(input: &Json) -> Option<Script> {
    let words: Vec<&str> = input["command"].items().iter().map(Json::str).collect();
    let text = match words[..] {
        [] => input.first_of(&["command", "cmd"])?.to_owned(),
        [_, "-c" | "-lc" | "-Command", script] => script.to_owned(),
        _ => words.join(" "),
    };
    Some(Script::new(text[..text.floor_char_boundary(LONGEST_SCRIPT)].to_owned()))
}

/// Markers count only at the start of a result: agents also read and print logs.
pub fn outcome(is_error: bool, output: &str) -> Outcome {
    let output = output.trim_start().trim_start_matches("<tool_use_error>").trim_start_matches("Error: ");
    if !is_error {
        let is_open = regex!(
            r"^Command (?:(?:is running in|running in|moved to) background|did not complete within|timed out|was manually backgrounded)"
        );
        return if is_open.is_match(output) { Outcome::Unknown } else { Outcome::Succeeded };
    }
    let markers = [
        (
            regex!(
                r"^(?:The user doesn't want to|The user rejected|(?:exec command|patch) rejected by user|\[Operation Cancelled\] Reason: User)"
            ),
            Outcome::Refused,
        ),
        (
            regex!(
                r"(?s)^(?:Permission to use .* has been denied|Permission for this action (?:was|has been) denied|Tool execution denied by policy|The user has specified a rule|Permission denied and could not request|(?:[[:word:]]+ failed[^`]*)?`[^\n]*` rejected: )"
            ),
            Outcome::Denied,
        ),
        (
            regex!(
                r"^(?:(?:File|Path|Directory) does not exist|Path .+ does not exist|File not found|Could not read file because no file|ENOENT: no such file or directory, (?:open|stat|scandir)|Unknown skill|Skill .+ not found|Skill not found)"
            ),
            Outcome::NotFound,
        ),
        (
            regex!(
                r"^(?:Sibling tool call errored|Cancelled: parallel|\[Request interrupted|Tool execution aborted|Command was cancelled|aborted by user|\[Operation Cancelled\]|PreToolUse:|Hook PreToolUse|Denied by preToolUse hook)"
            ),
            Outcome::Cancelled,
        ),
    ];
    markers.iter().find(|(marker, _)| marker.is_match(output)).map_or(Outcome::Failed, |(_, outcome)| *outcome)
}

pub fn outcome_of_exit(code: i64) -> Outcome {
    if code == 0 { Outcome::Succeeded } else { Outcome::Failed }
}

/// What a person typed when refusing a call.
pub fn feedback(output: &str) -> Option<&str> {
    let (_, said) = output.split_once("the user said:\n").or_else(|| output.split_once("the following feedback: "))?;
    said.split("\n\nNote: The user's next message").next()
}

/// The size in bytes that an output had before its harness cut it.
pub fn full_size(output: &str) -> u64 {
    let note = regex!(
        r"(?x-u) Output\ too\ large[a-z\ ]*\ \(([0-9.]+)\ ?(KB|MB)\) | \[([0-9]+)\ (characters|lines)\ truncated\]
        | ([0-9]+)\ (tokens|chars)\ truncated | Output\ too\ large\.\ Showing\ first\ ([0-9,]+)"
    );
    let is_cut = regex!(r" truncated|Output too large").is_match(output);
    let Some(found) = is_cut.then(|| note.captures(output)).flatten() else { return output.len() as u64 };
    let mut parts = found.iter().skip(1).flatten().map(|part| part.as_str());
    let amount: f64 = parts.next().and_then(|amount| amount.replace(',', "").parse().ok()).unwrap_or(0.0);
    let shown = output.len() as f64;
    (match parts.next() {
        Some("KB") => amount * 1024.0,
        Some("MB") => amount * 1024.0 * 1024.0,
        Some("tokens") => shown + amount * BYTES_PER_TOKEN,
        Some("lines") => shown + amount * BYTES_PER_LINE,
        Some(_) => shown + amount,
        None => shown,
    }) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_marker_counts_only_at_the_start_of_an_error() {
        assert_eq!(outcome(true, "<tool_use_error>File does not exist.</tool_use_error>"), Outcome::NotFound);
        assert_eq!(outcome(true, "Exit code 1\nFile does not exist."), Outcome::Failed);
        assert_eq!(outcome(false, "File does not exist."), Outcome::Succeeded);
        assert_eq!(outcome(false, "Command running in background with ID: b1"), Outcome::Unknown);
    }

    #[test]
    fn a_cut_output_has_its_first_size() {
        assert_eq!(full_size("<persisted-output>\nOutput too large (2KB). Full output saved"), 2048);
        assert_eq!(full_size("a [900 characters truncated] b"), 930);
        assert_eq!(full_size("plain"), 5);
    }
}
