//! Who wrote a pull request: a person, automation, or a coding agent.

use apex_model::{Agent, regex};

use crate::records::{Pull, User};

/// Each agent's accounts, the prefix of its branches, and what it signs a description with.
const MARKS: [(Agent, &[&str], &str, &[&str]); 6] = [
    (Agent::Copilot, &["copilot", "copilot-swe-agent[bot]"], "copilot/", &[]),
    (
        Agent::ClaudeCode,
        &["claude[bot]", "anthropic-code-agent[bot]"],
        "claude/",
        &["generated with [claude code]", "noreply@anthropic.com"],
    ),
    (Agent::Codex, &["chatgpt-codex-connector[bot]"], "codex/", &["noreply@openai.com", "codex@openai.com"]),
    (
        Agent::Cursor,
        &["cursor[bot]"],
        "cursor/",
        &["cursoragent@cursor.com", "made-with: cursor", "made with [cursor]", "made with cursor"],
    ),
    (Agent::Devin, &["devin-ai-integration[bot]"], "devin/", &[]),
    (Agent::Jules, &["google-labs-jules[bot]"], "jules/", &[]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Author {
    Agent(Agent),
    /// Dependency updates, releases and the like.
    Automation,
    /// A person, or an agent that left no mark.
    Unmarked,
}

impl Author {
    pub fn of(pull: &Pull) -> Self {
        let body = pull.body.to_lowercase();
        let is_own_branch = |prefix: &str| {
            // People named Claude, Devin or Jules put their names before their branches too.
            let login = pull.user.as_ref().map_or(String::new(), |user| user.login.to_lowercase());
            pull.head.branch.starts_with(prefix) && !login.contains(prefix.trim_end_matches('/'))
        };
        let marked = MARKS.iter().find(|(_, _, prefix, signatures)| {
            is_own_branch(prefix) || signatures.iter().any(|mark| body.contains(mark))
        });
        match (pull.user.as_ref().map_or(Self::Unmarked, Self::of_account), marked) {
            (Self::Unmarked, Some((agent, ..))) => Self::Agent(*agent),
            (author, _) => author,
        }
    }

    pub fn of_account(user: &User) -> Self {
        let login = user.login.to_lowercase();
        // Many bots run on ordinary accounts.
        let is_named_as_bot = regex!(r"[a-z]Bot$|(?i:(^|[_-])((ro)?bot|automation)$|[_-]ci$|^(dependabot|renovate))")
            .is_match(&user.login);
        match MARKS.iter().find(|(_, accounts, ..)| accounts.contains(&login.as_str())) {
            Some((agent, ..)) => Self::Agent(*agent),
            None if user.is_bot() || is_named_as_bot => Self::Automation,
            None => Self::Unmarked,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn author(login: &str, branch: &str, body: &str) -> Author {
        let at = "2025-01-01T00:00:00Z";
        let pull = json!({"number": 1, "user": {"login": login}, "head": {"ref": branch}, "body": body, "created_at": at, "updated_at": at});
        Author::of(&serde_json::from_value(pull).unwrap())
    }

    #[test]
    fn an_agent_is_known_by_its_account_its_branch_or_its_signature() {
        assert_eq!(author("Copilot", "fix", ""), Author::Agent(Agent::Copilot));
        for footer in ["Made with [Cursor](https://cursor.com)", "Made with Cursor"] {
            assert_eq!(author("kim", "fix", &format!("Fix\r\n\r\n{footer}\r\n")), Author::Agent(Agent::Cursor));
        }
        assert_eq!(author("kim", "codex/fix", ""), Author::Agent(Agent::Codex));
        assert_eq!(author("kim", "fix", "Fix\n\n🤖 Generated with [Claude Code](x)"), Author::Agent(Agent::ClaudeCode));
    }

    #[test]
    fn namesakes_mentions_and_automation_are_no_agents() {
        assert_eq!(author("devin-kim", "devin/fix", ""), Author::Unmarked);
        assert_eq!(author("kim", "fix", "Stop mailing noreply@anthropic.com"), Author::Unmarked);
        assert_eq!([author("Talbot", "fix", ""), author("ShopBot", "fix", "")], [Author::Unmarked, Author::Automation]);
        assert_eq!(author("dependabot[bot]", "claude/bump", ""), Author::Automation);
    }
}
