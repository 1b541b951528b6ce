use std::collections::BTreeMap;

use apex_model::digest::sha256_hex;

use super::prelude::*;

pub const INFO: RuleInfo = RuleInfo {
    id: "repeated-warning",
    subcategory: Subcategory::SlowFeedback,
    summary: "The same warning turns up in the output of most sessions' builds and tests.",
    why: "It is read again with every run, and pushes the result out of what `head` and `tail` show.",
    example: "The same warning was printed in 137 runs of 16 sessions",
};

/// A warning costs little each time, so it must be nearly everywhere.
const SMALLEST_SHARE: f64 = 1.0 / 3.0;
/// That printed the warning.
const FEWEST_RUNS: usize = 30;
const HASH_LENGTH: usize = 12;

pub fn observe(stretch: &Stretch) -> Vec<Seen> {
    let warning = regex!(
        r"(?m)^(?:[^ \n]+:[0-9]+(?::[0-9]+)?: |\(node:[0-9]+\) (?:\[[A-Z0-9]+\] )?)(?:warning|[A-Za-z]+Warning): (.+)$"
    );
    let mut seen = Vec::new();
    for run in stretch.work.iter().filter(|run| run.tool.output.contains("arning: ")) {
        let lines: BTreeMap<&str, &str> = warning
            .captures_iter(&run.tool.output)
            .map(|found| found.extract())
            .map(|(line, [message])| (message, line))
            .collect();
        for (message, line) in lines {
            let key = format!("warning:{}", &sha256_hex(message)[..HASH_LENGTH]);
            // The run itself was not wasted.
            seen.push(Seen::new(key, run.event).quoting(line).measuring(line.len() as u64).free_unless(false));
        }
    }
    seen
}

/// The compiler's flag that turns a warning off.
fn flag(line: &str) -> Option<String> {
    regex!(r"\[-W([a-z0-9-]+)\]").captures(line).map(|found| format!("-Wno-{}", &found[1]))
}

pub fn review(facts: &Facts, observation: &mut Observation) -> Option<Review> {
    let flag = observation.sightings.iter().find_map(|seen| flag(seen.snippet.as_deref()?));
    let variable = if facts.files.exists("go.mod") { "CGO_CFLAGS" } else { "CFLAGS" };
    let time = flag.as_ref().and_then(|flag| crate::facts::first_named(&facts.task_files, flag));
    // Setting the variable replaces the default flags.
    Some(Review { command: flag.map(|flag| format!("{variable}=\"-O2 -g {flag}\"")), ..addressed(time) })
}

pub fn judge(case: &Case, _: &[Case]) -> Option<Problem> {
    let runs = case.recurring()?.measures().count();
    if runs < FEWEST_RUNS || case.share() < SMALLEST_SHARE {
        return None;
    }
    let problem = INFO
        .problem(
            "warning",
            case.name(),
            format!("The same warning was printed in {} of {}", count(runs, "run"), case.sessions()),
        )
        .describe(format!("It came up in {}.", case.spread()))
        .cite_all(case.evidence(|seen| format!("It was printed in {}", count(seen.measures.len(), "run"))))
        .impact(2, "It costs a few lines each time.")
        .effort(2, "A fix to one line, or one setting.")
        .action(
            ActionType::ConfigureTools,
            "Fix or silence the warning",
            "Fix it if the code is yours. Otherwise turn off this one warning where the tasks set their environment.",
        )
        .example_fix(case.review.command.clone());
    Some(problem)
}
