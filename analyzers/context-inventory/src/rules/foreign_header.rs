use apex_guides::{Category, ContextFile, Trigger};
use apex_model::Agent;
use apex_model::rule::prelude::*;

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "foreign-header",
    subcategory: Subcategory::BrokenConfiguration,
    summary: "A rule or subagent is scoped with a header key that its agent does not read there.",
    why: "The agent skips the key without a warning.",
    example: "Claude Code ignores `globs` in `.claude/rules/api.md`, so it loads in every session",
};

struct MixUp {
    agent: Agent,
    category: Category,
    /// A part of the path of the files that it applies to.
    folder: &'static str,
    own: &'static str,
    foreign: &'static [&'static str],
    /// How the file loads without its own key. With any other trigger, the foreign key does no harm.
    triggers: &'static [Trigger],
    outcome: &'static str,
}

#[rustfmt::skip]
const MIX_UPS: [MixUp; 4] = [
    MixUp { agent: Agent::ClaudeCode, category: Category::Rule, folder: ".claude/rules/", own: "paths", foreign: &["globs", "applyTo", "fileMatchPattern"], triggers: &[Trigger::Always], outcome: "loads in every session" },
    MixUp { agent: Agent::Cursor, category: Category::Rule, folder: ".cursor/rules/", own: "globs", foreign: &["paths", "applyTo", "fileMatchPattern"], triggers: &[Trigger::Description, Trigger::Manual], outcome: "is not attached to those files" },
    MixUp { agent: Agent::Copilot, category: Category::Rule, folder: ".github/instructions/", own: "applyTo", foreign: &["globs", "paths"], triggers: &[Trigger::Description, Trigger::Manual], outcome: "is not attached to those files" },
    MixUp { agent: Agent::ClaudeCode, category: Category::Subagent, folder: ".claude/agents/", own: "tools", foreign: &["allowed-tools", "allowedTools", "allowed_tools"], triggers: &[Trigger::Description], outcome: "may use every tool" },
];

pub fn check(facts: &Facts) -> Vec<Problem> {
    let mix_ups = || MIX_UPS.iter().filter(|mix_up| facts.is_in_use(mix_up.agent));
    facts.written_here().filter_map(|file| mix_ups().find_map(|mix_up| problem(file, mix_up))).collect()
}

/// Whether this rule has something to say about the file.
pub fn applies_to(file: &ContextFile) -> bool {
    MIX_UPS.iter().any(|mix_up| foreign_key(file, mix_up).is_some())
}

fn foreign_key(file: &ContextFile, mix_up: &MixUp) -> Option<&'static str> {
    let load = file.load(mix_up.agent)?;
    let is_there = file.category == mix_up.category
        && [&file.path].into_iter().chain(&file.aliases).any(|place| place.contains(mix_up.folder));
    // A rule that is meant for every file loses nothing by always loading.
    let is_meant = |key: &str| {
        load.trigger == Trigger::Always
            && (file.front.is_on("alwaysApply")
                || file.front.globs(key).iter().any(|glob| matches!(glob.as_str(), "*" | "**" | "**/*")))
    };
    let key = mix_up.foreign.iter().find(|key| !file.front.globs(key).is_empty() && !is_meant(key))?;
    (is_there && mix_up.triggers.contains(&load.trigger) && !file.front.has(mix_up.own)).then_some(key)
}

fn problem(file: &ContextFile, mix_up: &MixUp) -> Option<Problem> {
    let key = foreign_key(file, mix_up)?;
    let MixUp { own, outcome, .. } = mix_up;
    let (name, who) = (code(&file.path), mix_up.agent.label());
    let line = file.front.fields.line(&file.front.fields[key]);
    let values = file.front.globs(key).join(",");
    // Cursor reads its header line by line, and takes quotes for part of the glob.
    let setting =
        if mix_up.agent == Agent::Cursor { format!("{own}: {values}") } else { format!("{own}: \"{values}\"") };
    let problem = INFO
        .problem("header", &file.path, format!("{who} ignores `{key}` in {name}, so it {outcome}"))
        .gather(
            mix_up.folder,
            format!("{who} ignores `{key}` in {{count}} files, so each {outcome}"),
            "They are {subjects}.",
            format!("Use `{own}` in the {{count}} headers"),
        )
        .cite(file.quote(line, key, format!("{who} reads `{own}` here. Write {}", code(&setting))))
        .impact(4, format!("It {outcome}, which its author did not intend."))
        .effort(1, "One line in each header.")
        .action(
            ActionType::ConfigureTools,
            format!("Use `{own}` in the header of {name}"),
            "Keep the old key beside it only if another agent reads the same file.",
        );
    Some(problem)
}
