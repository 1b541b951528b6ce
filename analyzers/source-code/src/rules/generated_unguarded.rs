use apex_commands::Writer;
use apex_guides::Section;

use apex_files::{Role, has_generated_header};
use apex_history::Commit;
use apex_model::rule::prelude::*;

use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "generated-unguarded",
    subcategory: Subcategory::GeneratedNoise,
    summary: "A committed file is written by a task and nothing marks it, or a generated file is edited by hand.",
    why: "An agent edits the output, and the next run of the generator undoes its work.",
    example: "`schema.json` is written by `task schema`, and nothing marks it as generated",
};

/// One may be an emergency.
const FEWEST_HAND_EDITS: usize = 2;

pub fn check(facts: &Facts) -> Vec<Problem> {
    let unmarked =
        facts.commands.writers(facts.files).into_iter().filter_map(|(file, writer)| unmarked(facts, &file, writer));
    unmarked.chain(facts.files.with_role(Role::Generated).filter_map(|file| hand_edited(facts, &file.path))).collect()
}

fn unmarked(facts: &Facts, file: &str, Writer { command, task }: Writer) -> Option<Problem> {
    facts
        .files
        .get(file)
        .filter(|found| found.is_tracked && matches!(found.role, Role::Source | Role::Other | Role::Doc))?;
    let content = facts.files.text(file)?.to_lowercase();
    let head: String = content.lines().take(25).chain(content.lines().rev().take(3)).collect();
    let is_marked = head.contains("generated")
        || head.contains("do not edit")
        || facts.context.names(path::name(file))
        || command.rsplit(' ').next().is_some_and(|task| task.contains([':', '-']) && facts.context.names(task))
        || facts.context.names(&command);
    let changed_at = facts.history.and_then(|history| history.last_change(file)).map(|commit| commit.time);
    let is_live = facts.history.is_none_or(|history| changed_at >= Some(history.start));
    let (name, command) = (code(file), code(&command));
    let sentence = format!("{name} is generated: never edit it, run {command}.");
    (!is_marked && is_live).then(|| {
        INFO.problem("generated", file, format!("{name} is written by {command}, and nothing marks it as generated"))
            .resting_on_commit_at(changed_at)
            .having_searched(&[Input::Guides])
            .gather(
                "unmarked",
                "{count} committed files are generated, and nothing marks them",
                "Tasks write {subjects}.",
                "Say which files are generated, and by which command",
            )
            .cite(
                Evidence::file(file, "No header, `.gitattributes` entry or guide says that it is generated")
                    .about(file),
            )
            .cite_all(facts.quote(&task.file, task.line, "", format!("This task writes {name}")))
            .impact(4, "It looks like any other file.")
            .quiet_unless(facts.context.main_guide().is_some())
            .effort(1, "One sentence.")
            .action(
                ActionType::AddRule,
                format!("Say in {} that {name} is generated", code(facts.context.main_guide_path())),
                "Also mark it `linguist-generated` in `.gitattributes`.",
            )
            .edit(facts.context.add_line(facts.files, facts.context.main_guide_path(), Section::Generated, &sentence))
            .example_fix(sentence)
    })
}

/// A fix that changes nothing but a generated file cannot have come from its source.
fn hand_edited(facts: &Facts, file: &str) -> Option<Problem> {
    let is_by_hand = |commit: &&Commit| {
        commit.changes.len() == 1
            && commit.is_fix()
            && !regex!(r"(?i)gen|sync|update|rebuild|compile|lock|stale|drift").is_match(&commit.subject)
    };
    let edits: Vec<&Commit> = facts.history?.work_on(file).into_iter().filter(is_by_hand).collect();
    // Generated workflows and settings are often taken over on purpose.
    let is_edited = apex_files::is_code(file)
        && !facts.context.names(path::name(file))
        && edits.len() >= FEWEST_HAND_EDITS
        && has_generated_header(&facts.files.text(file)?);
    is_edited.then(|| {
        INFO.problem(
            "generated",
            file,
            format!("{} is generated, and {} changed it alone", code(file), count(edits.len(), "fix")),
        )
        .having_searched(&[Input::Guides])
        .cite(Evidence::file(file, "Its header says that it is generated").about(file))
        .cite_all(edits.iter().map(|commit| commit.cite("Changed without its source")))
        .impact(5, "Those fixes last only until it is generated again.")
        .effort(3, "Moving the fixes, and one CI step.")
        .confidence(Confidence::Medium)
        .action(
            ActionType::ConfigureTools,
            "Move the fixes to its source, and have CI check that it is fresh",
            "Generate it in CI, and fail if `git diff` shows a change.",
        )
    })
}
