use std::collections::BTreeSet;

use apex_model::Agent;
use apex_model::words::slug;

use super::prelude::*;

pub const INFO: RuleInfo = RuleInfo {
    id: "sandbox-denial",
    subcategory: Subcategory::Unreproducible,
    summary: "The agent's sandbox denies a cache, a port or the network that the repository's commands need.",
    why: "Each session runs the command in vain first, and then asks for approval or works around it.",
    example: "Codex's sandbox denied commands a folder outside the repository in 4 sessions",
};

/// A part of each cache's path, and the variable that moves it.
const CACHES: [(&str, &str); 13] = [
    ("go-build", "GOCACHE"),
    ("pkg/mod", "GOMODCACHE"),
    ("Caches/mise", "MISE_CACHE_DIR"),
    (".cache/mise", "MISE_CACHE_DIR"),
    ("golangci-lint", "GOLANGCI_LINT_CACHE"),
    (".cache/uv", "UV_CACHE_DIR"),
    ("Caches/uv", "UV_CACHE_DIR"),
    (".cache/pip", "PIP_CACHE_DIR"),
    (".cache/pre-commit", "PRE_COMMIT_HOME"),
    (".npm/", "npm_config_cache"),
    ("corepack", "COREPACK_HOME"),
    (".gradle/", "GRADLE_USER_HOME"),
    ("sccache", "SCCACHE_DIR"),
];

pub fn observe(stretch: &Stretch) -> Vec<Seen> {
    let Some(agent) = stretch.session.agent else { return Vec::new() };
    let seen = |run: &Run| {
        let (kind, line) = denial(run)?;
        let moves_a_cache = regex!(r"(?-u:\b)(?:[A-Z_]*(?:CACHE|_HOME|TMPDIR)[A-Z_]*|npm_config_cache)=[^ ;]+");
        let is_retry = |next: &Run| {
            let is_changed = next.tool.is_escalated || kind == "files" && moves_a_cache.is_match(&next.script.text);
            is_changed && run.work().any(|call| next.work().any(|other| other.program() == call.program()))
        };
        let retry = stretch.after(run.event).filter_map(Event::run).find(is_retry);
        // Without a retry, only Codex is known to have had a sandbox, and only a cache is sure to be writable without one.
        let is_sure = retry.is_some() || agent == Agent::Codex && (kind == "port" || variable(line).is_some());
        let remedy =
            retry.and_then(|retry| moves_a_cache.find(&retry.script.text)).map(|found| found.as_str().to_owned());
        let seen = Seen::new(format!("sandbox:{} {kind}", slug(agent)), run.event).quoting(&without_hashes(line));
        // The largest measure is cited, and an error says more than a warning.
        let seen = seen.measuring(u64::from(!is_warning(line)));
        is_sure.then(|| seen.mended_by(remedy).until(retry.map(|retry| retry.event)))
    };
    stretch.work.iter().filter_map(seen).collect()
}

fn is_warning(line: &str) -> bool {
    regex!(r"(?i-u)\bwarn(?:ing)?\b").is_match(line)
}

fn without_hashes(line: &str) -> String {
    regex!(r"[0-9a-f]{32,}").replace_all(line, "…").into_owned()
}

/// What was denied, and the line that says so.
pub fn denial<'a>(run: &Run<'a>) -> Option<(&'static str, &'a str)> {
    let denied = regex!(
        r"peration not permitted|ead-only file system|EPERM|EROFS|ould not resolve host|no such host|ENOTFOUND|EAI_AGAIN|failure in name resolution|nodename nor servname|UnknownHostException|dns error"
    );
    let output = &run.tool.output;
    if run.tool.is_escalated || !denied.is_match(output) || run.work().next().is_none() {
        return None;
    }
    let kind = |line: &'a str| match line {
        _ if !regex!(r"permitted|ead-only|EPERM|EROFS").is_match(line) => Some(("network", line)),
        _ if regex!(r"(?-u:\b)(?:listen|bind)(?-u:\b)").is_match(line) => Some(("port", line)),
        _ if regex!(r"(?-u:\b)(?:connect|dial)(?-u:\b)").is_match(line) => Some(("network", line)),
        // Git's own folder is read-only on purpose.
        _ => (line.contains('/') && !line.contains(".git/")).then_some(("files", line)),
    };
    output.lines().filter(|line| denied.is_match(line)).filter_map(kind).min_by_key(|(_, line)| is_warning(line))
}

fn variable(line: &str) -> Option<&'static str> {
    CACHES.iter().find(|(part, _)| line.contains(part)).map(|(_, variable)| *variable)
}

pub fn review(facts: &Facts, observation: &mut Observation) -> Option<Review> {
    let settings: &[&str] = match key_name(observation).split_once(' ')? {
        (_, "files") => &["writable_roots", "shell_environment_policy", "allowWrite"],
        _ => &["network_access", "allowLocalBinding", "allowedDomains"],
    };
    let set = settings.iter().filter_map(|setting| crate::facts::first_named(&facts.settings, setting)).max();
    Some(addressed(set.max(facts.last_told(|line| line.to_lowercase().contains("sandbox")))))
}

pub fn judge(case: &Case, _: &[Case]) -> Option<Problem> {
    let (agent, kind) = case.recurring()?.name().split_once(' ')?;
    let agent = *Agent::ALL.iter().find(|known| slug(known) == agent)?;
    let what = match kind {
        "files" => "a folder outside the repository",
        "port" => "a local port",
        _ => "the network",
    };
    let quotes = case.sightings.iter().filter_map(|(seen, _)| seen.snippet.as_deref());
    let were_set = CACHES.iter().map(|(_, variable)| *variable).filter(|variable| {
        case.sightings.iter().any(|(seen, _)| seen.remedy.as_ref().is_some_and(|set| set.starts_with(variable)))
    });
    let variables: BTreeSet<&str> = quotes.filter_map(variable).chain(were_set).collect();
    let moved = |form: fn(&str, String) -> String| {
        let each =
            variables.iter().map(|name| form(name, format!("/tmp/agent-{}", name.to_lowercase().replace('_', "-"))));
        Vec::from_iter(each).join(", ")
    };
    let (action, how, text) = match (agent, kind) {
        (Agent::Codex, "files") if !variables.is_empty() => (
            format!("Set {} for Codex in `.codex/config.toml`", code_list(&variables, 3)),
            "The sandbox may write below `/tmp`, so a cache there works for everyone.",
            format!(
                "[shell_environment_policy]\nset = {{ {} }}",
                moved(|name, folder| format!("{name} = \"{folder}\""))
            ),
        ),
        (Agent::Codex, "port" | "network") => (
            "Allow the network for Codex in `.codex/config.toml`".to_owned(),
            "This opens all of the network to its commands. If that is too much, say in the guide which commands need approval.",
            "[sandbox_workspace_write]\nnetwork_access = true".to_owned(),
        ),
        (Agent::ClaudeCode, "port") => (
            "Allow local ports in `.claude/settings.json`".to_owned(),
            "Add this to the sandbox's settings.",
            r#"{ "sandbox": { "network": { "allowLocalBinding": true } } }"#.to_owned(),
        ),
        _ => (
            format!("Say in {} how to get past the sandbox", case.guide()),
            "Name the commands that need it, so that agents do not try in vain first.",
            match case.best_remedy() {
                Some(variable) => format!("- In a sandbox, put {} before build and test commands.", code(variable)),
                None => format!("- Commands that need {what} fail in the sandbox. Ask to run them outside it."),
            },
        ),
    };
    let then = |remedy: &Option<String>| {
        remedy.as_deref().map_or(String::new(), |set| format!(", and the agent then set {}", code(set)))
    };
    let problem = INFO
        .problem(
            "sandbox",
            case.name(),
            format!("{}'s sandbox denied commands {what} in {}", agent.label(), case.sessions()),
        )
        .describe(format!("The denial came up in {}.", case.spread()))
        .cite_all(case.evidence(|seen| format!("A command was denied {what}{}", then(&seen.remedy))))
        .impact(by_spread(case, 5), format!("It hindered a command in {}.", case.sessions()))
        .effort(1, "One setting, or one line in the guide.")
        .action(ActionType::ConfigureTools, action, how)
        .example_fix(text);
    Some(problem)
}
