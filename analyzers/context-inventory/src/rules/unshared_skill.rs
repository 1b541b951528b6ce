use apex_guides::{Category, ContextFile};
use apex_model::Agent;
use apex_model::rule::prelude::*;

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "unshared-skill",
    subcategory: Subcategory::UnreachableContext,
    summary: "The team uses Claude Code, and keeps a skill only in `.agents/skills`, which Claude Code does not read.",
    why: "Claude Code never offers the skill, and does that job without it.",
    example: "Claude Code does not see the skill in `.agents/skills/release`",
};

const SHARED: &str = ".agents/skills";
const CLAUDES: &str = ".claude/skills";
/// A `CLAUDE.md` alone may be a courtesy to visitors, and so may one or two commits.
const FEWEST_COMMITS: usize = 3;

pub fn check(facts: &Facts) -> Vec<Problem> {
    let commits = facts.history.iter().flat_map(|history| history.work());
    let is_used = facts.files.is_folder(".claude")
        || commits.filter(|commit| commit.agent == Some(Agent::ClaudeCode)).count() >= FEWEST_COMMITS;
    // A set-up step may make the links.
    if !is_used || !facts.is_in_use(Agent::ClaudeCode) || facts.files.is_ignored(CLAUDES) || facts.has_skill_installer()
    {
        return Vec::new();
    }
    // A team that keeps separate skills for Claude Code has chosen who gets what.
    let claudes = facts.files.under(CLAUDES);
    if claudes.iter().any(|file| path::name(&file.path) == "SKILL.md") || facts.files.get(CLAUDES).is_some() {
        return Vec::new();
    }
    let guides: Vec<&ContextFile> =
        facts.context.instructions().filter(|file| file.load(Agent::ClaudeCode).is_some()).collect();
    let unseen = facts.written_here().filter(|file| {
        let folder = path::parent(&file.path);
        file.category == Category::Skill
            && path::parent(folder) == SHARED
            && file.load(Agent::ClaudeCode).is_none()
            && !guides
                .iter()
                .any(|guide| guide.text().contains(folder) || path::stem(&guide.path) == path::name(folder))
    });
    unseen.map(|file| problem(file, claudes.is_empty())).collect()
}

fn problem(file: &ContextFile, links_whole_folder: bool) -> Problem {
    let folder = path::parent(&file.path);
    let link = match links_whole_folder {
        true => format!("mkdir -p .claude && ln -s ../{SHARED} {CLAUDES}"),
        false => format!("ln -s ../../{folder} {CLAUDES}/{}", path::name(folder)),
    };
    INFO.problem("skill-link", folder, format!("Claude Code does not see the skill in {}", code(folder)))
        .gather(
            SHARED,
            format!("Claude Code does not see {{count}} skills in `{SHARED}`"),
            "They are {subjects}.",
            format!("Link the {{count}} skills into `{CLAUDES}`"),
        )
        .cite(Evidence::file(
            &file.path,
            format!("Claude Code reads skills only from `{CLAUDES}`, and no link there leads here"),
        ))
        .impact(4, "It is missing from every Claude Code session.")
        .effort(1, "A symlink.")
        .action(
            ActionType::AddSkill,
            format!("Link {} into `{CLAUDES}`", code(folder)),
            "Commit the link, so that all agents read one copy.",
        )
        .example_fix(link)
}
