//! Picks, from the tail of a failed job's log, the few lines that say what went wrong.

use apex_model::{redact, regex, words};

/// The failed step is followed only by clean-up, which is far shorter than this.
const TAIL_BYTES: usize = 256 << 10;
const MOST_LINES: usize = 3;
const LONGEST_LINE: usize = 160;

pub fn excerpt(log: &str) -> Option<String> {
    let tail = &log[log.ceil_char_boundary(log.len().saturating_sub(TAIL_BYTES))..];
    let noise = regex!(r"(?m)^\u{FEFF}?[0-9-]{10}T[0-9:.]+Z ?|\x1B\[[0-9;?]*[A-Za-z]|\r");
    // Before it is cut into lines, since a private key spans many.
    let plain = redact::snippet(&noise.replace_all(tail, ""));
    let lines: Vec<&str> = plain.lines().collect();
    let end = lines.iter().rposition(|line| line.starts_with("##[error]")).map_or(lines.len(), |at| at + 1);
    let opening = lines[..end].iter().rposition(|line| line.starts_with("##[group]Run "));
    // A step opens with a group that repeats its script and its variables.
    let start = opening.map_or(0, |at| {
        lines[at..end].iter().position(|line| line.starts_with("##[endgroup]")).map_or(at, |length| at + length)
    });
    let output: Vec<&str> = lines[start..end]
        .iter()
        .map(|line| line.strip_prefix("##[error]").unwrap_or(line).trim())
        .filter(|line| !line.is_empty() && !regex!(r"^(##\[|Process completed with exit code)").is_match(line))
        .collect();
    let complaint = regex!(
        r"(?i)(^|[\s\[:])(error|fail(ed|ure)?|fatal|panic(ked)?)([\s\]:\[!]|$)|Error:|^\S+:[0-9]+:([0-9]+:)? |would reformat|^diff in "
    );
    let is_complaint = |line: &&str| complaint.is_match(line) && !regex!(r"\b0 (failed|errors?)").is_match(line);
    let mut chosen: Vec<&str> = output.iter().copied().filter(is_complaint).take(MOST_LINES).collect();
    if chosen.is_empty() {
        chosen = output[output.len().saturating_sub(MOST_LINES)..].to_vec();
    }
    let chosen: Vec<String> = chosen.iter().map(|line| words::clip(line, LONGEST_LINE)).collect();
    (!chosen.is_empty()).then(|| chosen.join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stamped(lines: &[&str]) -> String {
        lines.iter().fold("\u{FEFF}".to_owned(), |log, line| format!("{log}2025-05-01T10:00:00.1234567Z {line}\r\n"))
    }

    #[test]
    fn only_the_failed_steps_own_complaints_are_quoted() {
        let log = stamped(&[
            "error: an earlier step, which went on",
            "##[group]Run make lint || echo failed",
            "env: ERROR: none",
            "##[endgroup]",
            "checking error_codes.py",
            "\x1b[31msrc/a.py:3:1: F401 unused import\x1b[0m",
            "##[error]Process completed with exit code 1.",
            "Post job cleanup: fatal: no such key",
        ]);
        assert_eq!(excerpt(&log).as_deref(), Some("src/a.py:3:1: F401 unused import"));
    }

    #[test]
    fn without_a_complaint_the_last_lines_stand() {
        let log = stamped(&["a", "b", "c", "DB_PASSWORD=hunter22", "##[error]Process completed with exit code 2."]);
        assert_eq!(excerpt(&log).as_deref(), Some("b\nc\nDB_PASSWORD=[redacted]"));
        assert_eq!(excerpt(""), None);
    }
}
