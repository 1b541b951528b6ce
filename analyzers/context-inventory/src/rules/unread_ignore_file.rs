use apex_model::Agent;
use apex_model::rule::prelude::*;

use crate::facts::Facts;
use crate::permissions::guards;

pub const INFO: RuleInfo = RuleInfo {
    id: "unread-ignore-file",
    subcategory: Subcategory::BrokenConfiguration,
    summary: "An ignore file that its agent does not read is all that keeps the agent from secrets.",
    why: "The file looks like a guard, and the agent reads what it lists all the same.",
    example: "Claude Code does not read `.claudeignore`, so it does not hide `.env`",
};

const UNREAD: [(Agent, &str); 2] = [(Agent::ClaudeCode, ".claudeignore"), (Agent::Codex, ".codexignore")];
const NAMED_PATTERNS: usize = 3;

pub fn check(facts: &Facts) -> Vec<Problem> {
    let in_use = UNREAD.iter().filter(|(agent, _)| facts.is_in_use(*agent));
    in_use.filter_map(|(agent, file)| problem(facts, *agent, file)).collect()
}

fn problem(facts: &Facts, agent: Agent, file: &str) -> Option<Problem> {
    let text = facts.files.text(file)?;
    // A hook can enforce the list.
    let enforcer = regex!(r"(claude|codex)-?ignore");
    if facts.context.own().any(|other| !other.is_prose() && enforcer.is_match(other.text())) {
        return None;
    }
    // Build output and dependencies are kept out of searches by `.gitignore`; only secrets need a guard.
    let is_secret = regex!(
        r"(?i)(^|[/*])\.env(rc|[.*]|$)|secret|credential|\.(pem|key|p12|pfx|keystore|jks|tfvars|tfstate)$|id_rsa"
    );
    let is_denied = |pattern: &str| {
        let mut rules = facts.claude_settings().flat_map(|config| guards(config.data()));
        agent == Agent::ClaudeCode && rules.any(|rule| rule.tool == "Read" && rule.covers_path(pattern))
    };
    let patterns = text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.starts_with(['#', '!']));
    let open: Vec<(&str, usize)> = patterns
        .filter(|(line, _)| is_secret.is_match(line) && !line.contains("example") && !is_denied(line))
        .collect();
    let (first, line) = *open.first()?;
    let (name, who, listed) =
        (code(file), agent.label(), code_list(open.iter().map(|(pattern, _)| pattern), NAMED_PATTERNS));
    let problem = INFO
        .problem("ignore-file", file, format!("{who} does not read {name}, so it does not hide {listed}"))
        .cite(Evidence::line_about(file, &text, line, first, format!("No setting keeps {who} from reading this")))
        .impact(6, "A secret that the agent opens goes to the model and into the session's log.");
    if agent != Agent::ClaudeCode {
        let how = "Codex has no ignore file. Keep the secrets outside the work tree, or deny their paths in its sandbox settings.";
        return Some(problem.effort(3, "Moving the secrets.").action(
            ActionType::ConfigureTools,
            format!("Stop relying on {name}"),
            how,
        ));
    }
    let rule = |(pattern, _): &(&str, usize)| {
        let inside = if pattern.ends_with('/') { "**" } else { "" };
        format!("\"Read({pattern}{inside})\"")
    };
    let rules: Vec<String> = open.iter().map(rule).collect();
    let problem = problem
        .effort(1, "One list.")
        .action(
            ActionType::ConfigureTools,
            "Add `Read` rules for the secrets to `permissions.deny` in `.claude/settings.json`",
            format!("A denied file cannot be edited either, so narrow a pattern that takes in a template such as `.env.example`. Then delete {name}."),
        )
        .example_fix(format!("\"permissions\": {{\"deny\": [{}]}}", rules.join(", ")));
    Some(problem)
}
