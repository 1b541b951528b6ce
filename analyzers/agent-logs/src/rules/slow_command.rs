use super::prelude::*;

pub const INFO: RuleInfo = RuleInfo {
    id: "slow-command",
    subcategory: Subcategory::SlowFeedback,
    summary: "One of the repository's own tasks is slow by its median.",
    why: "An agent checks its work many times a session. A slow check is waited for each time, timed out, or skipped.",
    example: "`make test` takes agents 4 min 10 s by the median of 31 runs",
};

/// In seconds. The time includes any wait for approval, so only a median counts, and only one above a minute.
const SLOW: u64 = 60;
/// In seconds: Claude Code's default limit for a command.
const TIMEOUT: u64 = 120;

pub fn observe(stretch: &Stretch) -> Vec<Seen> {
    let runs_until_stopped = regex!(r"(?-u:\b)(?:dev|serve|server|start|watch|sleep|preview)(?-u:\b)");
    let measured = |run: &Run| {
        let seconds = run.tool.seconds.filter(|_| !runs_until_stopped.is_match(&run.script.text))?;
        Some(Seen::new(format!("duration:{}", stretch.sole_task(run)?), run.event).measuring(seconds))
    };
    stretch.runs.iter().filter_map(|(run, _)| measured(run)).collect()
}

/// A task that runs several others is the full run, and a guide that gives a part of it has given the faster check.
pub fn review(facts: &Facts, observation: &mut Observation) -> Option<Review> {
    let (manifest, task) = facts.task_named(key_name(observation))?;
    let is_given = |part: &String| {
        let command = facts.commands.command_for(facts.files, manifest, part);
        facts.is_told(|line| apex_model::text::has_word(line, &command))
    };
    let is_full_run = task.needs.len() > 1 && task.scripts.is_empty() && task.needs.iter().any(is_given);
    super::tasks::review(facts, observation).filter(|_| !is_full_run)
}

pub fn judge(case: &Case, _: &[Case]) -> Option<Problem> {
    let slow = case.only(|seen| median(seen.measures.iter().copied()) > SLOW);
    let (command, named) = (slow.recurring()?.name(), code(case.name()));
    let usual = Some(median(case.measures())).filter(|seconds| *seconds > SLOW)?;
    let runs = count(case.measures().count(), "run");
    let total = duration(case.measures().fold(0, u64::saturating_add));
    let problem = INFO
        .problem("duration", command, format!("{named} takes agents {} by the median of {runs}", duration(usual)))
        .describe(format!("It was run in {}. The times include any wait for approval.", case.spread()))
        .cite_all(
            slow.evidence(|seen| format!("It took {}", duration(seen.measures.iter().copied().max().unwrap_or(0)))),
        )
        .impact(if usual > TIMEOUT { 5 } else { 4 }, format!("Agents waited {total} for it in all."))
        .effort(3, "Finding a narrower command, and writing it down.")
        .confidence(Confidence::Medium)
        .action(
            ActionType::AddDocs,
            format!("Give agents a faster check than {named}"),
            format!("Say in {} how to check one file or package, and keep the full run for the end.", case.guide()),
        );
    Some(problem)
}

fn duration(seconds: u64) -> String {
    match (seconds / 60, seconds % 60) {
        (0, seconds) => format!("{seconds} s"),
        (minutes, 0) => format!("{minutes} min"),
        (minutes, seconds) => format!("{minutes} min {seconds} s"),
    }
}
