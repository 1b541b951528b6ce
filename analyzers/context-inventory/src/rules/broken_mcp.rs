use apex_commands::calls;
use apex_files::formats::{entries, strings};
use apex_model::Agent;
use apex_model::rule::prelude::*;
use serde_json::Value;

use crate::facts::{Config, Facts, action_type, has_personal_path};

pub const INFO: RuleInfo = RuleInfo {
    id: "broken-mcp",
    subcategory: Subcategory::BrokenConfiguration,
    summary: "An MCP server cannot start as it is set up, or its file does not parse.",
    why: "The agent works without those tools, and instructions that rely on them fail.",
    example: "The MCP server `docs` in `.mcp.json` runs `tools/docs.js`, which does not exist",
};

pub fn check(facts: &Facts) -> Vec<Problem> {
    let mut found = Vec::new();
    for config in &facts.configs {
        found.extend(config.syntax_error(&INFO).filter(|_| config.is_mcp()));
        let (data, who) = (config.data(), config.agent.label());
        let (read, unread) = keys(config);
        for (server, settings) in entries(&data[unread])
            .filter(|(server, _)| data[read][server].is_null() && !is_in_project_file(facts, config, server))
        {
            let remedy = if config.is_mcp() {
                format!("Rename {} to {}", code(unread), code(read))
            } else {
                "Move the servers to `.mcp.json`".to_owned()
            };
            found.push(problem(
                config,
                (server, settings),
                &format!("is under {}, which {who} does not read there", code(unread)),
                remedy,
            ));
        }
        for (server, settings) in
            entries(&data[read]).filter(|(_, settings)| settings["disabled"] != true && settings["enabled"] != false)
        {
            found.extend(
                fault(facts, config, settings)
                    .map(|(wrong, remedy)| problem(config, (server, settings), &wrong, remedy.to_owned())),
            );
        }
    }
    found
}

/// The key under which the file's agent looks for servers, and the one that people write by mistake.
fn keys(config: &Config) -> (&'static str, &'static str) {
    match config.agent {
        Agent::ClaudeCode if !config.is_mcp() => ("", "mcpServers"),
        Agent::ClaudeCode | Agent::Cursor => ("mcpServers", "servers"),
        Agent::Copilot if config.file.path.starts_with(".vscode") => ("servers", "mcpServers"),
        Agent::Codex => ("mcp_servers", "mcpServers"),
        _ => ("mcpServers", ""),
    }
}

fn is_in_project_file(facts: &Facts, config: &Config, server: &str) -> bool {
    config.agent == Agent::ClaudeCode && facts.files.data(".mcp.json")["mcpServers"][server].is_object()
}

fn fault(facts: &Facts, config: &Config, settings: &Value) -> Option<(String, &'static str)> {
    let is_shared = facts.is_committed(&config.file.path);
    if config.agent == Agent::ClaudeCode
        && settings["url"].is_string()
        && settings["type"].is_null()
        && settings["command"].is_null()
    {
        return Some(("has a `url` and no `type`, so Claude Code skips it".to_owned(), "Add `\"type\": \"http\"`"));
    }
    let words: Vec<&str> = strings(&settings["command"]).chain(strings(&settings["args"])).collect();
    // A container or another host has folders of its own.
    let is_remote = words.first().is_some_and(|program| matches!(*program, "ssh" | "docker" | "podman"));
    if settings["cwd"].as_str().is_some_and(has_personal_path) && is_shared {
        return Some((
            "has its `cwd` in one person's home folder (under `/Users/` or `/home/`), so it starts for nobody else"
                .to_owned(),
            "Delete its `cwd`, or make it relative to the repository",
        ));
    }
    if words.iter().any(|word| has_personal_path(word)) && is_shared && !is_remote {
        return Some((
            "needs a path in one person's home folder (under `/Users/` or `/home/`), so it works for nobody else"
                .to_owned(),
            "Make the path relative to the repository, or start the program from `PATH`",
        ));
    }
    let line = words.iter().map(|word| format!("'{}'", word.replace('\'', ""))).collect::<Vec<_>>().join(" ");
    let call =
        calls(&line).into_iter().next().filter(|_| settings["cwd"].is_null() && !line.contains("--directory"))?;
    let (script, _) = facts.script(&call, "").filter(|(script, _)| {
        !facts.files.exists(script) && !path::extension(script).is_empty() && call.launcher() != "npx"
    })?;
    Some((format!("runs {}, which does not exist", code(&script)), "Correct its path, or delete the server"))
}

fn problem(config: &Config, (server, settings): (&str, &Value), wrong: &str, remedy: String) -> Problem {
    let name = code(&config.file.path);
    INFO.problem("mcp", server, format!("The MCP server {} in {name} {wrong}", code(server)))
        .gather(
            &config.file.path,
            format!("{{count}} MCP servers in {name} cannot start"),
            "The broken ones are {subjects}.",
            format!("Repair or delete the {{count}} servers in {name}"),
        )
        .cite(config.cite(settings, format!("{} {wrong}. {remedy}", code(server))).about(server))
        .impact(5, "Its tools are missing from every session.")
        .effort(1, "One setting.")
        .action(action_type(config.file), remedy, "Then start a session, and check that the server connects.")
}
