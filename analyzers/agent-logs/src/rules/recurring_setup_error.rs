use apex_commands::Manifest;
use apex_model::text::has_word;

use super::prelude::*;
use crate::facts::first_named;
use crate::setup;

pub const INFO: RuleInfo = RuleInfo {
    id: "recurring-setup-error",
    subcategory: Subcategory::Unreproducible,
    summary: "The same missing tool, flag, service or variable stops several sessions.",
    why: "Every new session starts without what the last one learned, and an agent that cannot run a check tends to skip it.",
    example: "Commands failed in 6 sessions because `DATABASE_URL` is not set",
};

pub fn observe(stretch: &Stretch) -> Vec<Seen> {
    let errors = stretch.runs.iter().filter_map(|(run, error)| Some((run, error.as_ref()?)));
    errors.map(|(run, error)| Seen::of_error(error, run)).collect()
}

pub fn review(facts: &Facts, observation: &mut Observation) -> Option<Review> {
    observation.subject = setup::subject(observation, facts.commands);
    let (kind, subject) = observation.key.split_once(':')?;
    let applies = match kind {
        "command" => {
            // That another package declares it does not help where it was run.
            let is_elsewhere = |manifest: &Manifest| matches!(&observation.subject, Some(Subject::Task(task)) if *task != manifest.task_id(subject));
            facts.commands.own().all(|manifest| is_elsewhere(manifest) || manifest.task(subject).is_none())
        }
        "build-tag" => facts.files.is_folder(subject) && facts.files.is_scanned(subject),
        // The project's own module was missing because it was not written yet, or on another branch.
        "module" => facts.files.named(&format!("{subject}.py")).is_empty(),
        _ => true,
    };
    let term = setup::term(&observation.key);
    let time = match kind {
        "command" => facts.guides.iter().filter_map(|guide| guide.since(|text| !has_word(text, term))).max(),
        "build-tag" => facts.last_told(|line| line.contains(term) && line.contains(path::name(subject))),
        "service" => {
            let name = observation.subject.as_ref().map_or(term, Subject::name);
            facts
                .last_told(|line| has_word(line, term) || line.to_lowercase().contains(name))
                .max(first_named(&facts.task_files, term))
        }
        _ => facts.last_told(|line| has_word(line, term)).max(first_named(&facts.task_files, term)),
    };
    let declaring = facts
        .commands
        .own()
        .filter(|manifest| matches!(&observation.subject, Some(Subject::Task(task)) if task.runner == manifest.runner));
    let elsewhere = declaring.filter_map(|manifest| {
        let (task, command) = (manifest.task(subject)?, facts.commands.command_for(facts.files, manifest, subject));
        Some(Evidence::setting(&task.file, task.line, format!("It is declared here, so {} works", code(&command))))
    });
    applies.then(|| Review { evidence: elsewhere.take(1).collect(), ..addressed(time) })
}

pub fn judge(case: &Case, _: &[Case]) -> Option<Problem> {
    let (fault, advice) = setup::explain(case.recurring()?.key);
    let problem = INFO
        .problem(case.kind(), case.name(), format!("Commands failed in {} because {fault}", case.sessions()))
        .describe(format!("The same error came up in {}.", case.spread()))
        .cite_all(case.evidence(|_| format!("A command failed because {fault}")))
        .impact(by_spread(case, 6), format!("It stopped a command in {}.", case.sessions()))
        .effort(2, "A line in the guide, or a step in the set-up.")
        .action(
            ActionType::AddDocs,
            format!("Say in {} {advice}", case.guide()),
            "Put it beside the commands that need it. Better still, let the task or a session-start hook take care of it.",
        );
    Some(Problem { group: format!("{}:{}", INFO.id, case.key), ..problem }.symptom())
}
