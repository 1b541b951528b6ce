use apex_history::Commit;
use apex_model::Agent;
use apex_model::rule::prelude::*;

use crate::facts::Facts;
use crate::first_guide;

pub const INFO: RuleInfo = RuleInfo {
    id: "no-entry-point",
    subcategory: Subcategory::MissingCommands,
    summary: "Commits show that an agent works here, and no guide loads for it.",
    why: "Every session starts by working out how to build and check the project, and some get it wrong.",
    example: "Claude Code worked on 14 commits here, and no guide loads for it",
};

/// One or two commits may be a visitor's.
const FEWEST_COMMITS: usize = 3;

pub fn check(facts: &Facts) -> Vec<Problem> {
    let Some(history) = facts.history else { return Vec::new() };
    let has_guide = facts.context.main_guide().is_some();
    // Where these two look is not documented, so any guide may serve them.
    let is_unguided = |agent: &Agent| {
        if matches!(agent, Agent::Devin | Agent::Jules) {
            !has_guide
        } else {
            facts.context.always_loaded(*agent).is_empty()
        }
    };
    let commits: Vec<&Commit> =
        history.work().filter(|commit| commit.agent.as_ref().is_some_and(is_unguided)).collect();
    // The team keeps its guides out of git on purpose, or has one under a name that another rule corrects.
    let is_private = ["CLAUDE.md", "AGENTS.md"].iter().any(|name| facts.files.is_ignored(name));
    let is_misnamed =
        facts.files.all().iter().any(|file| file.path != "AGENTS.md" && file.path.eq_ignore_ascii_case("AGENTS.md"));
    if commits.len() < FEWEST_COMMITS || is_private || is_misnamed || !facts.files.scanned_folder().is_empty() {
        return Vec::new();
    }
    let mut agents: Vec<&str> = commits.iter().filter_map(|commit| commit.agent).map(Agent::label).collect();
    agents.sort_unstable();
    agents.dedup();
    let title = format!(
        "{} worked on {} here, and no guide loads for {}",
        apex_model::words::list(&agents, 3),
        count(commits.len(), "commit"),
        if agents.len() == 1 { "it" } else { "them" }
    );
    let problem = INFO
        .problem("entry-point", "root", title)
        .having_searched(&[Input::Guides])
        .cite_all(commits.iter().take(FEWEST_COMMITS).map(|commit| {
            commit.cite(format!("One of the {} commits, by {}", commits.len(), commit.agent.map_or("", Agent::label)))
        }))
        .impact(5, format!("{} by agents {}.", count(commits.len(), "commit"), history.since()))
        .effort(1, "One short file.");
    let problem = match facts
        .context
        .main_guide()
        .filter(|guide| guide.path != ".cursorrules" || facts.files.exists("AGENTS.md"))
    {
        Some(guide) if facts.files.exists("AGENTS.md") => problem.action(
            ActionType::ConfigureTools,
            format!("Point the agent at {}", code(&guide.path)),
            "Name the guide in that agent's settings; it does not look for this file by itself.",
        ),
        // A symlink would start the guide's relative links from the wrong folder.
        Some(guide) if guide.path.contains('/') => problem
            .action(
                ActionType::CreateContext,
                format!("Add an `AGENTS.md` that points at {}", code(&guide.path)),
                "Nearly every agent reads `AGENTS.md`.",
            )
            .example_fix(format!("Read {} before you start: it applies to every agent.", code(&guide.path))),
        Some(guide) => problem
            .action(
                ActionType::CreateContext,
                format!("Link `AGENTS.md` to {}", code(&guide.path)),
                "Nearly every agent reads `AGENTS.md`.",
            )
            .example_fix(format!("ln -s {} AGENTS.md", guide.path)),
        None => {
            let guide = Some(first_guide::draft(facts)).filter(|text| !text.is_empty());
            problem
                .action(
                    ActionType::CreateContext,
                    "Add an `AGENTS.md` with the commands that check a change",
                    "Keep it to what an agent cannot guess.",
                )
                .edit(
                    guide
                        .clone()
                        .filter(|_| facts.files.get("AGENTS.md").is_none())
                        .map(|text| Edit::create("AGENTS.md", text)),
                )
                .example_fix(guide)
        }
    };
    vec![problem]
}
