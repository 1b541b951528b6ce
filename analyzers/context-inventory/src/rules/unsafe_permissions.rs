use apex_files::formats::items;
use apex_model::Agent;
use apex_model::rule::prelude::*;

use crate::facts::{Config, Facts};
use crate::permissions::{Rule, guards, rules};

pub const INFO: RuleInfo = RuleInfo {
    id: "unsafe-permissions",
    subcategory: Subcategory::UnsafeConfiguration,
    summary: "A committed setting lets an agent run anything, or merge, publish and deploy, without asking.",
    why: "It applies to everyone who trusts the repository, so one injected instruction can run those commands on their machines, with their credentials.",
    example: "`.claude/settings.json` lets Claude Code run any command without asking",
};

/// An agent's setting, as a JSON pointer, and the values of it that allow everything.
const ALLOWS_ANYTHING: [(Agent, &str, &[&str]); 3] = [
    (Agent::ClaudeCode, "/permissions/allow", &["Bash", "Bash(*)", "Bash(*:*)", "Bash(:*)"]),
    (Agent::Codex, "/sandbox_mode", &["danger-full-access"]),
    (Agent::GeminiCli, "/tools/allowed", &["run_shell_command", "ShellTool"]),
];

/// Commands that change what others share, and that nothing on the machine can undo.
#[rustfmt::skip]
const IRREVERSIBLE: [&str; 24] = [
    "gh pr merge", "gh repo delete", "gh release create", "gh release delete", "git push --force", "git push -f",
    "npm publish", "pnpm publish", "cargo publish", "wrangler delete", "wrangler deploy", "vercel deploy",
    "fly deploy", "firebase deploy", "railway up", "supabase db push", "terraform apply", "terraform destroy",
    "pulumi up", "kubectl apply", "kubectl delete", "aws s3 rm", "gcloud run deploy", "sudo",
];
/// Teams allow these for routine work, and know that they can do more. Only a rule that names the command counts.
const ROUTINE: [&str; 7] = ["git", "git push", "gh", "gh pr", "npm", "pnpm", "cargo"];
/// Many teams allow these on purpose, so they are named only beside an irreversible command.
const RISKY: [&str; 5] = ["git push", "git reset", "gh api", "rm", "curl"];
const NAMED_COMMANDS: usize = 3;

pub fn check(facts: &Facts) -> Vec<Problem> {
    let committed = facts
        .configs
        .iter()
        .filter(|config| facts.is_committed(&config.file.path) && config.data()["sandbox"]["enabled"] != true);
    committed
        .filter_map(|config| Some(for_personal_file(config, anything(config).or_else(|| irreversible(config))?)))
        .collect()
}

/// The permissions in a personal file are its owner's business. The mistake was to commit it.
fn for_personal_file(config: &Config, problem: Problem) -> Problem {
    let file = &config.file.path;
    if !file.ends_with(".local.json") {
        return problem;
    }
    let how = "It holds one person's approvals. Copy what the team should share to `.claude/settings.json`.";
    problem
        .effort(1, "One command.")
        .action(ActionType::ConfigureTools, format!("Take {} out of git", code(file)), how)
        .example_fix(format!("git rm --cached {file} && echo {file} >> .gitignore"))
}

fn anything(config: &Config) -> Option<Problem> {
    let (setting, entry) = ALLOWS_ANYTHING.iter().filter(|(agent, ..)| *agent == config.agent).find_map(
        |(_, pointer, unsafe_values)| {
            Some((
                pointer[1..].replace('/', "."),
                items(config.data().pointer(pointer)?)
                    .iter()
                    .find(|entry| unsafe_values.iter().any(|value| *entry == value))?,
            ))
        },
    )?;
    let value = entry.as_str()?;
    let (name, who) = (code(&config.file.path), config.agent.label());
    let outcome = match config.agent {
        Agent::Codex => "outside its sandbox",
        _ if guards(config.data()).any(|rule| rule.tool == "Bash") => "without asking, but for the few that it lists",
        _ => "without asking",
    };
    let problem = INFO
        .problem("permissions", &config.file.path, format!("{name} lets {who} run any command {outcome}"))
        .cite(config.cite(entry, format!("{} has {}", code(&setting), code(value))))
        .impact(6, "It holds for every contributor and every session.")
        .effort(2, "Listing the routine commands.")
        .action(
            ActionType::ConfigureTools,
            format!("Take {} out of {name}", code(value)),
            "Allow the repository's routine commands by name, and leave wider trust to each person's own settings.",
        );
    Some(problem)
}

fn irreversible(config: &Config) -> Option<Problem> {
    let settings = config.data();
    // A team that guards some commands, by rule or by hook, has drawn its line.
    let guards_shell = |group: &serde_json::Value| {
        group["matcher"].as_str().is_none_or(|tools| tools.contains("Bash") || matches!(tools, "" | "*" | ".*"))
    };
    if guards(settings).any(|rule| rule.tool == "Bash")
        || items(&settings["hooks"]["PreToolUse"]).iter().any(guards_shell)
    {
        return None;
    }
    let allowing = |commands: &[&'static str], is_counted: fn(&str) -> bool| -> Vec<(Rule, &str)> {
        let with_command = |rule| {
            let (start, is_open) = shell_command(&rule).filter(|(start, _)| is_counted(start))?;
            let begins = |long: &str, short: &str| {
                long.strip_prefix(short).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
            };
            let exact = commands.iter().find(|command| start == **command);
            let command = exact.or_else(|| commands.iter().find(|command| is_open && begins(command, start)))?;
            Some((rule, *command))
        };
        rules(settings, "allow").filter_map(with_command).collect()
    };
    let worst = allowing(&IRREVERSIBLE, |start| !ROUTINE.contains(&start));
    let mut commands: Vec<&str> = worst.iter().map(|(_, command)| *command).collect();
    commands.sort_unstable();
    commands.dedup();
    commands.first()?;
    let all: Vec<(Rule, &str)> = worst.into_iter().chain(allowing(&RISKY, |start| RISKY.contains(&start))).collect();
    let name = code(&config.file.path);
    let title = format!(
        "{name} lets Claude Code run {} without asking, and denies no command",
        code_list(commands, NAMED_COMMANDS)
    );
    let asked: Vec<String> = all.iter().map(|(rule, _)| format!("\"{}\"", rule.text)).collect();
    let problem = INFO
        .problem("permissions", &config.file.path, title)
        .cite_all(
            all.iter()
                .map(|(rule, command)| config.cite(rule.at, format!("{} approves {}", code(rule.text), code(command)))),
        )
        .impact(5, "It holds for every contributor and every session.")
        .effort(1, "Moving a few lines.")
        .action(
            ActionType::ConfigureTools,
            format!("Move {} from `permissions.allow` to `permissions.ask`", count(all.len(), "rule")),
            "Claude Code then asks before each. Allow the harmless subcommands by name.",
        )
        .example_fix(format!("\"ask\": [{}]", asked.join(", ")));
    Some(problem)
}

/// The words that a shell rule allows, without a launcher such as `npx`, and whether any others may follow.
fn shell_command<'a>(rule: &Rule<'a>) -> Option<(&'a str, bool)> {
    let found = regex!(r"^(?:(?:npx|pnpx|bunx|pnpm (?:exec|dlx)) )?([\w -]*\w)([: ]?\*)?$").captures(rule.argument)?;
    (rule.tool == "Bash").then_some((found.get(1)?.as_str(), found.get(2).is_some()))
}
