//! The only way by which a log's own words get into a report.

use crate::redact::{self, MARK};
use crate::secrets::{SHORTEST_RANDOM_WORD, looks_random};
use crate::{regex, words};

/// In characters: room for an error line or a sentence, and not for a paste.
pub const LONGEST_QUOTE: usize = 160;

/// Redacts before it cuts, since half a credential is no longer recognised as one.
pub fn quote(text: &str) -> String {
    words::clip(&crate::text::squeeze(&scrub(text)), LONGEST_QUOTE)
}

/// What somebody typed, without credentials, addresses, home folders and control characters.
pub fn scrub(text: &str) -> String {
    let text = without_identity(&redact::snippet(text));
    let spoken = regex!(
        r"(?i)((?:password|passphrase|passwd|secret|token|api key)(?: is| was|:) +|(?:^| )(?:-u|--user) +[^ :]+:|(?:mysql|mysqldump|mariadb|sshpass) (?:[^|;&]* )?-p ?)[^\s\[]\S*"
    );
    let text = spoken.replace_all(&text, format!("${{1}}{MARK}"));
    // `redact` keeps values that look like code; in a session they are what somebody really typed.
    let assigned = regex!(
        r#"((?i-u:[\w-]*(?:secret|token|passw(?:or)?d|[_-]pass|pwd|api_?key|_key|credentials?))=)(?:"[^"]*"|'[^']*'|[^\s$]\S*)"#
    );
    let text = assigned.replace_all(&text, format!("${{1}}{MARK}"));
    let text =
        regex!(&format!("[A-Za-z0-9+_=-]{{{SHORTEST_RANDOM_WORD},}}")).replace_all(&text, |found: &regex::Captures| {
            if looks_random(&found[0]) { MARK.to_owned() } else { found[0].to_owned() }
        });
    regex!(r"\x1b\[[0-9;]*[A-Za-z]|[\p{Cc}&&\S]").replace_all(&text, "").into_owned()
}

/// Takes out e-mail addresses and home folders, also as harnesses spell those in their own folder names.
pub fn without_identity(text: &str) -> String {
    let address = regex!(r"[\w.%+-]+@[\w-]+(?:\.[\w-]+)*\.\p{L}{2,}");
    let home = regex!(
        r"(?:/var)?/(?:Users|home)/[^/\s]+|(?-u:\B)/root(?-u:\b)|(?-u:\B)(?:[A-Z]-)?-(?:Users|home)-[^/\s]+|^(?:Users|home)-[^/\s]+"
    );
    home.replace_all(&address.replace_all(text, MARK), MARK).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_addresses_and_homes_are_taken_out() {
        for (text, expected) in [
            ("mail kim.lee@example.org now", "mail [redacted] now"),
            ("open /home/kim/notes and /root/.ssh", "open [redacted]/notes and [redacted]/.ssh"),
            ("in /tmp/claude/-Users-kim-work-app/x", "in /tmp/claude/[redacted]/x"),
            ("no, the password is hunter", "no, the password is [redacted]"),
            ("PGPASSWORD=plain psql", "PGPASSWORD=[redacted] psql"),
            ("curl -u kim:opensesame host", "curl -u kim:[redacted] host"),
            ("use 9f8a7b6c5d4e3f2a1b0c9d8e7f6a5b4c", "use [redacted]"),
            (
                "\x1b[31mTestCheckpointRestoresVersion2Files\x1b[0m\n in pkg@1.2.3",
                "TestCheckpointRestoresVersion2Files in pkg@1.2.3",
            ),
        ] {
            assert_eq!(quote(text), expected);
        }
    }

    #[test]
    fn a_token_at_the_cut_leaves_no_half() {
        let quoted = quote(&format!("{} ghp_{}", "a ".repeat(72), "Zz".repeat(18)));
        assert!(!quoted.contains("ghp_") && quoted.chars().count() <= LONGEST_QUOTE + 1, "{quoted}");
    }
}
