use apex_guides::Trigger;

use super::prelude::*;
use crate::facts::first_named;

pub const INFO: RuleInfo = RuleInfo {
    id: "instruction-ignored",
    subcategory: Subcategory::RepeatedCorrection,
    summary: "Agents keep running a command that a loaded instruction forbids.",
    why: "An instruction is a request. Where it has failed several times, only a hook or a permission rule will hold.",
    example: "Agents ran `npm install` in 4 sessions, though `AGENTS.md` forbids it",
};

pub fn observe(stretch: &Stretch) -> Vec<Seen> {
    let mut seen = Vec::new();
    let is_loaded = |file: &apex_guides::ContextFile| {
        stretch.session.agent.and_then(|agent| file.trigger_for(agent)) == Some(Trigger::Always)
    };
    for ban in stretch.facts.prohibitions.iter().filter(|ban| is_loaded(ban.file)) {
        let mut was_asked_for = false;
        for event in &stretch.session.events {
            if let Kind::Prompt(prompt) = &event.kind {
                was_asked_for = prompt.contains(ban.command);
            }
            let may_be_it = |run: &Run| ban.command.split(' ').all(|word| run.script.text.contains(word));
            let Some(run) = event.run().filter(|run| !was_asked_for && run.was_started() && may_be_it(run)) else {
                continue;
            };
            let mut calls = run.script.calls().iter();
            let call =
                calls.find(|call| ban.is_broken_by(call) && stretch.checkout.folder_of_call(&run, call).is_some());
            seen.extend(call.map(|call| Seen::new(format!("forbidden:{}", ban.command), event).quoting(&call.text)));
        }
    }
    seen
}

pub fn review(facts: &Facts, observation: &mut Observation) -> Option<Review> {
    let ban = facts.prohibitions.iter().find(|ban| ban.command == key_name(observation))?;
    // What ran before the ban was written broke nothing.
    let line = apex_model::text::line(ban.file.text(), ban.line);
    let written = facts
        .guides
        .iter()
        .filter(|guide| guide.file == ban.file.path)
        .find_map(|guide| guide.since(|text| text.contains(line)));
    observation.sightings.retain(|seen| written.is_none_or(|written| seen.time.as_second() > written));
    let evidence = vec![ban.file.quote(ban.line, ban.command, "Forbids it")];
    Some(Review { evidence, ..addressed(first_named(&facts.settings, ban.command)) })
}

pub fn judge(case: &Case, _: &[Case]) -> Option<Problem> {
    let (command, named) = (case.recurring()?.name(), code(case.name()));
    let (file, _) = case.review.evidence.first()?.place()?;
    let problem = INFO
        .problem("forbidden", command, format!("Agents ran {named} in {}, though {} forbids it", case.sessions(), code(file)))
        .describe(format!("With the instruction loaded and nobody asking for the command, it was run in {}.", case.spread()))
        .cite_all(case.evidence(|_| format!("An agent ran {named}")))
        .impact(by_spread(case, 6), format!("The instruction failed in {}.", case.sessions()))
        .effort(2, "A deny rule, or a hook of a few lines.")
        .action(
            ActionType::ConfigureTools,
            format!("Block {named} with a hook"),
            "Add a hook that runs before shell commands, refuses this one and names what to run instead. If the command is fine after all, delete the instruction.",
        );
    Some(problem)
}
