use super::prelude::*;

pub use super::tasks::review;

pub const INFO: RuleInfo = RuleInfo {
    id: "noisy-command",
    subcategory: Subcategory::SlowFeedback,
    summary: "One of the repository's own tasks floods the agent's context.",
    why: "The harness cuts such output, so the agent misses the part that matters, or runs the task again to filter it.",
    example: "`mise run dup` printed about 100 KB in 6 sessions, more than an agent is shown",
};

/// In bytes. Claude Code shows no more of a command's output than this, and the others about as much.
const FLOOD: u64 = 30_000;
/// Any test run is long now and then, when much fails. A noisy task is long as a rule.
const SMALLEST_SHARE: f64 = 1.0 / 3.0;

pub fn observe(stretch: &Stretch) -> Vec<Seen> {
    let shows_all = |run: &&Run| !regex!(r"\||>\s*[^&\s]").is_match(&run.script.text) && run.tool.output_bytes > 0;
    let measured = |run: &Run| {
        let is_alone = || run.script.calls().iter().filter(|call| call.program() != "cd").count() == 1;
        let task = stretch.sole_task(run).filter(|_| is_alone())?;
        let bytes = run.tool.output_bytes;
        Some(Seen::new(format!("output:{task}"), run.event).measuring(bytes).free_unless(bytes >= FLOOD))
    };
    stretch.runs.iter().map(|(run, _)| run).filter(shows_all).filter_map(measured).collect()
}

pub fn judge(case: &Case, _: &[Case]) -> Option<Problem> {
    let flooded = case.only(|seen| seen.measures.iter().any(|bytes| *bytes >= FLOOD));
    let (command, named) = (flooded.recurring()?.name(), code(case.name()));
    let floods = || case.measures().filter(|bytes| *bytes >= FLOOD);
    let (times, runs) = (floods().count(), case.measures().count());
    if (times as f64) < SMALLEST_SHARE * runs as f64 {
        return None;
    }
    let size = |bytes: u64| format!("{} KB", apex_model::words::thousands(bytes / 1024));
    let usual = size(median(floods()));
    let problem = INFO
        .problem(
            "output",
            command,
            format!("{named} printed about {usual} in {}, more than an agent is shown", flooded.sessions()),
        )
        .describe(format!("{times} of its {runs} unfiltered runs overflowed, in {}.", flooded.spread()))
        .cite_all(
            flooded.evidence(|seen| format!("It printed {}", size(seen.measures.iter().copied().max().unwrap_or(0)))),
        )
        .impact(by_spread(&flooded, 5), format!("Its result was cut off in {}.", flooded.sessions()))
        .effort(2, "A change to one task.")
        .action(
            ActionType::ConfigureTools,
            format!("Make {named} print a summary"),
            "Print only the failures and totals, and put the full output in a file or behind a flag.",
        );
    Some(problem)
}
