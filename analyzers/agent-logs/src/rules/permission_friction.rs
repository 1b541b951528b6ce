use apex_commands::{Call, Purpose, Tool};

use super::prelude::*;

pub const INFO: RuleInfo = RuleInfo {
    id: "permission-friction",
    subcategory: Subcategory::BrokenConfiguration,
    summary: "A permission rule keeps denying a routine command.",
    why: "An agent that may not run the checks hands over work that it could not verify.",
    example: "A permission rule denied `npm run test` in 4 sessions",
};

pub fn observe(stretch: &Stretch) -> Vec<Seen> {
    let denied = |run: &Run| {
        // In a chain, the rule may have been after any part.
        let mut calls = run.script.calls().iter().filter(|call| !matches!(call.program(), "cd" | "head" | "tail"));
        let call = calls.next().filter(|_| calls.next().is_none())?;
        let command = routine(stretch.facts, call, &stretch.checkout.folder_of_call(run, call)?)?;
        Some(Seen::new(format!("denied:{command}"), run.event).quoting(&call.text))
    };
    stretch
        .runs
        .iter()
        .filter(|(run, _)| run.tool.outcome == Outcome::Denied)
        .filter_map(|(run, _)| denied(run))
        .collect()
}

/// Checks and builds, and git's commands that only read. Denying a deploy or a push is the rule doing its job.
fn routine(facts: &Facts, call: &Call, folder: &str) -> Option<String> {
    if let Some((manifest, task)) = facts.task(call, folder) {
        let is_check = regex!(
            r"^(?:tests?|spec|lint|check|type-?check|fmt|format|build|vet)(?:[:_-](?:unit|all|ci|check|types))?$"
        );
        return is_check.is_match(&task.name).then(|| facts.commands.command_for(facts.files, manifest, &task.name));
    }
    match (call.program(), call.arguments().first().map(String::as_str)) {
        ("git", Some(reads @ ("status" | "diff" | "log" | "show"))) => Some(format!("git {reads}")),
        _ => Tool::of(call).filter(|tool| tool.purpose != Purpose::Freshness).map(|tool| tool.command.to_owned()),
    }
}

pub fn review(facts: &Facts, observation: &mut Observation) -> Option<Review> {
    let command = key_name(observation);
    let program = command.split(' ').next()?;
    let lines = |text: &str| text.lines().filter(|line| line.contains(program)).map(str::to_owned).collect::<Vec<_>>();
    let changed = facts.settings.iter().filter_map(|file| {
        let today = lines(&facts.files.text(&file.file)?);
        file.since(|text| lines(text) == today)
    });
    // A command that the guide forbids is denied on purpose.
    facts.prohibitions.iter().all(|ban| !command.starts_with(ban.command)).then(|| addressed(changed.max()))
}

pub fn judge(case: &Case, _: &[Case]) -> Option<Problem> {
    let (command, named) = (case.recurring()?.name(), code(case.name()));
    let problem = INFO
        .problem("denied", command, format!("A permission rule denied {named} in {}", case.sessions()))
        .describe(format!("It was denied by a rule, not by a person, in {}.", case.spread()))
        .cite_all(case.evidence(|_| format!("A rule denied {named}")))
        .impact(by_spread(case, 5), format!("A routine command was out of reach in {}.", case.sessions()))
        .effort(1, "One line in the agent's settings.")
        .action(
            ActionType::ConfigureTools,
            format!("Allow {named} in the agent's settings"),
            "Add it to the allow list that the repository shares, and narrow any deny rule that covers it. If it is denied on purpose, say in the guide what to run instead.",
        );
    Some(problem)
}
