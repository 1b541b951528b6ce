//! Who made a commit: a person, automation, or a coding agent.

use apex_model::{Agent, regex};

/// Addresses and trailers, never first names. `175728472+Copilot` is the reviewer, whose suggestions people accept.
const AGENT_MARKS: [(Agent, &[&str]); 9] = [
    (
        Agent::ClaudeCode,
        &[
            "noreply@anthropic.com",
            "claude-session:",
            "generated with [claude code]",
            "claude[bot]",
            "anthropic-code-agent[bot]",
        ],
    ),
    (Agent::Copilot, &["copilot-swe-agent[bot]", "198982749+copilot@", "223556219+copilot@", "agent-logs-url:"]),
    (Agent::Codex, &["noreply@openai.com", "codex@openai.com"]),
    (Agent::Cursor, &["cursoragent@cursor.com", "made-with: cursor", "made with [cursor]", "made with cursor"]),
    (Agent::Devin, &["devin-ai-integration[bot]"]),
    (Agent::Jules, &["google-labs-jules[bot]"]),
    (Agent::Amp, &["amp@ampcode.com", "amp-thread-id:"]),
    (Agent::OpenCode, &["noreply@opencode.ai"]),
    (Agent::Aider, &["aider@aider.chat", "noreply@aider.chat"]),
];

/// The agent that the author line or a trailer names. Unmarked does not mean human.
pub fn agent(name: &str, email: &str, message: &str) -> Option<Agent> {
    let trailer = regex!(
        r"^[^A-Za-z]*(?i-u:co-authored-by:|assisted-by:|claude-session:|agent-logs-url:|made-with:|made with (?:\[cursor\]|cursor[.\r ]*$)|amp-thread-id:|generated with \[)"
    );
    let may_be_trailer = |line: &&str| line.contains([':', '[']) || line.to_ascii_lowercase().contains("cursor");
    let trailers = message.lines().filter(may_be_trailer).filter(|line| trailer.is_match(line));
    let signed = [name, email].into_iter().chain(trailers).collect::<Vec<_>>().join("\n").to_lowercase();
    AGENT_MARKS.iter().find(|(_, marks)| marks.iter().any(|mark| signed.contains(mark))).map(|(agent, _)| *agent)
}

/// Dependency updates, releases and other scheduled jobs. An agent's own account is no bot.
pub fn is_bot(name: &str, email: &str) -> bool {
    let bot = regex!(
        r"(?i-u)\[bot\]|(^|[ ._+-])(bot|robot|dependabot|renovate|github[ -]actions?|weblate|semantic-release)($|[ @._-])"
    );
    (bot.is_match(name) || bot.is_match(email) || email == "action@github.com") && agent(name, email, "").is_none()
}

/// Scheduled jobs often commit under a person's or a company's name, and only the subject gives them away.
pub fn is_automated(subject: &str) -> bool {
    regex!(r"(?i-u)^([a-z]+(\([ -(*-~]*\))?: )?(auto-?(update|generated?|format|commit)|automat(ed|ic) (update|commit|sync))\b|has signed the CLA|^\[pre-commit\.ci\]").is_match(subject)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_agent_is_known_by_its_address_in_a_trailer() {
        let by = |message| agent("Kim", "kim@example.com", message);
        assert_eq!(by("Fix\n\nCo-Authored-By: Opus <NoReply@Anthropic.com>"), Some(Agent::ClaudeCode));
        assert_eq!(by("Fix\n\nCo-authored-by: Claude Monet <claude@example.com>"), None);
        assert_eq!(by("Fix\n\nCo-authored-by: Copilot <175728472+Copilot@users.noreply.github.com>"), None);
        assert_eq!(by("Fix\n\nMade with [Cursor](https://cursor.com)"), Some(Agent::Cursor));
        assert_eq!(by("Page the list\n\nMade with cursor pagination in mind"), None);
        assert_eq!(by("Stop sending mail to noreply@anthropic.com"), None);
    }

    #[test]
    fn automation_is_a_bot_and_an_agent_is_not() {
        assert!(is_bot("renovate[bot]", "x@example.com"));
        assert!(!is_bot("copilot-swe-agent[bot]", "x@example.com"));
        assert!(!is_bot("Kim Abbot", "abbot@example.com"));
    }
}
