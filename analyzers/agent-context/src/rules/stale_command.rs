use apex_commands::Manifest;
use apex_guides::references::{DeadCommand, Guide};
use apex_model::rule::prelude::*;

use crate::editing;
use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "stale-command",
    subcategory: Subcategory::StaleDocs,
    summary: "An instruction runs a script, task, target or package that the repository does not declare.",
    why: "The command fails, and the agent must guess another or skip the step.",
    example: "`CLAUDE.md` tells agents to run `pnpm run test:evals`, and there is no `test:evals`",
};

pub fn check(facts: &Facts) -> Vec<Problem> {
    let in_guide =
        |guide| facts.checker().dead_commands(guide).into_iter().map(move |dead| problem(facts, guide, &dead));
    facts.guides.iter().flat_map(in_guide).collect()
}

fn problem(facts: &Facts, guide: &Guide, dead: &DeadCommand) -> Problem {
    let DeadCommand { mention, wanted, manifest, removal, .. } = dead;
    let (line, successor, detail) = (dead.line(), dead.successor(), dead.proof());
    let (name, guide_name) = (code(&wanted.name), code(guide.name()));
    let action = match successor {
        Some(new) => format!("Change {name} to {}", code(new)),
        None => format!("Replace {name} with a command that exists, or delete the line"),
    };
    let closest = manifest
        .and_then(|manifest| closest(manifest, &wanted.name))
        .map_or(String::new(), |task| format!(" The closest that exists is {}.", code(task)));
    // The word before the name keeps the edit out of the prose on the same line.
    let lead = mention.call.words.windows(2).find(|pair| pair[1] == wanted.name).map(|pair| &pair[0]);
    let edit = lead.zip(successor).and_then(|(lead, new)| {
        editing::replace(facts.files, guide.file, line, &format!("{lead} {}", wanted.name), &format!("{lead} {new}"))
    });
    let scope = guide.scope_name();
    INFO.problem(
        "command",
        &wanted.name,
        format!(
            "{guide_name} tells agents to run {}, and there is no {name}",
            code(&apex_model::words::clip(&mention.call.text, 60))
        ),
    )
    .dead_reference(Subject::Task(dead.task.clone()), dead.reference())
    .gather(
        guide.scope(),
        format!("{scope} gives {{count}} commands that do not exist"),
        "The repository does not declare {subjects}.",
        "Correct or delete {subjects}",
    )
    .describe(format!("{detail}."))
    .cite(guide.file.quote(line, &wanted.name, detail))
    .cite_all(removal.iter().map(|removed| removed.commit.cite(format!("{name} left {}", code(&removed.file)))))
    .impact(guide.impact(), guide.file.when_loaded())
    .effort(if successor.is_some() { 1 } else { 2 }, "An edit to each cited line.")
    .action(
        ActionType::AddDocs,
        action,
        format!(
            "Use the command that does this job now, or drop the line.{closest}{}",
            editing::regenerate(guide.file)
        ),
    )
    .example_fix(successor.map(|new| format!("{} → {new}", wanted.name)))
    .edit(edit)
}

fn closest<'a>(manifest: &'a Manifest, name: &str) -> Option<&'a str> {
    let scored = manifest.tasks.iter().map(|task| (strsim::sorensen_dice(&task.name, name), task.name.as_str()));
    scored.filter(|(score, _)| *score >= 0.5).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, task)| task)
}
