use apex_commands::Manifest;
use apex_guides::references::{DeadCommand, Guide};
use apex_model::rule::prelude::*;
use apex_model::words::{clip, list};

use crate::claims::{Command, Fault};
use crate::editing;
use crate::facts::Facts;
use crate::harm;

pub const INFO: RuleInfo = RuleInfo {
    id: "stale-command",
    subcategory: Subcategory::StaleDocs,
    summary: "A guide gives a command whose task, package or argument is not there, in the folder where it is run.",
    why: "The command cannot do what it is given for, and the agent must guess another or skip the step.",
    example: "`CLAUDE.md` tells agents to run `pnpm run test:evals`, and there is no `test:evals`",
};

/// In a title.
const COMMAND_LENGTH: usize = 60;
const NAMED_PACKAGES: usize = 3;

pub fn check(facts: &Facts) -> Vec<Problem> {
    let problem = |command: &Command| {
        let (claim, guide) = (&command.claim, command.claim.guide);
        let start = |name: &str, line, outcome: &str| {
            let (impact, why) = harm::of_command(guide, command.mention);
            INFO.problem(
                "command",
                name,
                format!(
                    "{} tells agents to run {}, {outcome}",
                    code(guide.name()),
                    code(&clip(&claim.written, COMMAND_LENGTH))
                ),
            )
            .gather(
                guide.scope(),
                format!("{} gives {{count}} commands that name what is not there", guide.scope_name()),
                "Where they are run, there is no {subjects}.",
                "Correct or delete {subjects}",
            )
            .describe(format!("{}.", claim.reason()))
            .cite(guide.file.quote(line, name, claim.reason()))
            .impact(impact, why)
            .effort(2, "An edit to each cited line.")
        };
        Some(match claim.proof()? {
            Fault::Undeclared(dead) if dead.elsewhere.is_empty() || dead.successor().is_some() => undeclared(
                facts,
                guide,
                dead,
                start(&dead.wanted.name, dead.line(), &format!("and there is no {}", code(&dead.wanted.name))),
            ),
            Fault::Undeclared(dead) => {
                let folders = list(dead.elsewhere.iter().copied().map(folder_name), NAMED_PACKAGES);
                misplaced(facts, dead, start(&dead.wanted.name, dead.line(), &format!("which works only in {folders}")))
            }
            Fault::Argument(name, evidence) => {
                start(name, claim.line(), &format!("and there is no {}", code(name))).cite(evidence.clone()).action(
                    ActionType::AddDocs,
                    format!("Correct {} on line {}", code(name), claim.line()),
                    format!("{}.", evidence.detail),
                )
            }
            Fault::Effect(..) => return None,
        })
    };
    facts.claims.commands.iter().filter_map(problem).collect()
}

fn folder_name(manifest: &Manifest) -> String {
    if manifest.folder.is_empty() { "the root".to_owned() } else { code(&manifest.folder) }
}

fn misplaced(facts: &Facts, dead: &DeadCommand, problem: Problem) -> Problem {
    let (name, packages) = (&dead.wanted.name, dead.elsewhere.iter().take(NAMED_PACKAGES));
    let working: Vec<String> =
        packages.clone().map(|other| facts.commands.command_for(facts.files, other, name)).collect();
    let tasks = packages
        .filter_map(|other| other.task(name))
        .map(|task| facts.quote(&task.file, task.line, "It is declared here"));
    problem
        .about(Subject::Task(dead.task.clone()))
        .cite_all(tasks)
        .effort(1, "An edit to each cited line.")
        .action(
            ActionType::AddDocs,
            format!("Give the command as {}", code_list(&working, NAMED_PACKAGES)),
            "Say where it runs, or add a task at the root that runs it.",
        )
        .example_fix(
            working
                .iter()
                .map(|working| format!("{} → {working}", dead.mention.call.text))
                .collect::<Vec<_>>()
                .join("\n"),
        )
}

fn undeclared(facts: &Facts, guide: &Guide, dead: &DeadCommand, problem: Problem) -> Problem {
    let DeadCommand { wanted, manifest, removal, .. } = dead;
    let (successor, name) = (dead.successor(), code(&wanted.name));
    let action = match successor {
        Some(new) => format!("Change {name} to {}", code(new)),
        None => format!("Replace {name} with a command that exists, or delete the line"),
    };
    let closest = manifest
        .and_then(|manifest| closest(manifest, &wanted.name))
        .map_or(String::new(), |task| format!(" The closest that exists is {}.", code(task)));
    let edit = successor.and_then(|new| edit(facts, guide, dead, new));
    problem
        .dead_reference(Subject::Task(dead.task.clone()), dead.reference())
        .cite_all(
            removal
                .iter()
                .filter_map(|removed| Some(removed.commit()?.cite(format!("{name} left {}", code(&removed.file))))),
        )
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

/// Renames the task in this one command: another on its line may run a namesake in another package.
fn edit(facts: &Facts, guide: &Guide, DeadCommand { mention, wanted, .. }: &DeadCommand, new: &str) -> Option<Edit> {
    let (call, start) = (&mention.call, mention.place.offset);
    let rest = &guide.file.text()[start..mention.place.block.range.end];
    let ends_there = |at: &usize| regex!(r"^[ \t]*($|[\n`&|;#)>]|[0-9]>)").is_match(&rest[at + call.text.len()..]);
    let from = start + rest.match_indices(&call.text).map(|(at, _)| at).find(ends_there).unwrap_or(0);
    // The word before the name keeps the edit out of the command's other words.
    let lead = &call.words.windows(2).find(|pair| pair[1] == wanted.name)?[0];
    let (old, new) = (format!("{lead} {}", wanted.name), format!("{lead} {new}"));
    let tells_of_the_change = editing::places_on_line(guide.file, from, &new).next().is_some();
    editing::replace(facts.files, guide.file, from, &old, &new).filter(|_| !tells_of_the_change)
}

fn closest<'a>(manifest: &'a Manifest, name: &str) -> Option<&'a str> {
    let scored = manifest.tasks.iter().map(|task| (strsim::sorensen_dice(&task.name, name), task.name.as_str()));
    scored.filter(|(score, _)| *score >= 0.5).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, task)| task)
}
