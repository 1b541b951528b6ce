use std::collections::BTreeMap;

use apex_commands::{Gate, Purpose, invocations};
use apex_guides::Section;
use apex_history::{Commit, History};
use apex_model::rule::prelude::*;
use tracing::debug;

use crate::catch_ups;
use crate::facts::Facts;

pub const INFO: RuleInfo = RuleInfo {
    id: "ci-gate-unmentioned",
    subcategory: Subcategory::MissingCommands,
    summary: "CI fails changes on a check that no guide or git hook leads to, directly or through a task that runs it.",
    why: "An agent believes that its work is done, and learns otherwise only from a failed build.",
    example: "CI runs `cargo clippy`, and no guide mentions it",
};

/// A check that only some changes meet counts if at least this many of them, and this share, came in the window.
const FEWEST_COMMITS: usize = 3;
const SMALLEST_SHARE: f64 = 0.02;
/// A guide with a longer list than this would be bulk.
const MOST_SHOWN: usize = 6;

pub fn check(facts: &Facts) -> Vec<Problem> {
    if !facts.context.is_complete() || facts.context.main_guide().is_none() {
        return Vec::new();
    }
    let mut by_project: BTreeMap<&str, Vec<(&Gate, Vec<&Commit>)>> = BTreeMap::new();
    for gate in facts.commands.gates.iter().filter(|gate| {
        gate.is_portable() && gate.has_its_inputs(facts.files) && is_quick(facts, gate) && is_met(facts, gate)
    }) {
        let known = by_project.entry(facts.told.project_of(&gate.area)).or_default();
        if facts.told.covers(gate) || facts.told.is_reached(gate, &facts.commands.hooks) {
            debug!("{}:{}: a guide or a git hook leads to `{}`", gate.file, gate.line, gate.command);
        } else if known
            .iter()
            .all(|(known, _)| known.local_command() != gate.local_command() && known.subject() != gate.subject())
        {
            let catch_ups = facts.history.map(|history| catch_ups::of_gate(history, gate)).unwrap_or_default();
            if !is_minor(facts, gate) || catch_ups.len() >= FEWEST_COMMITS {
                known.push((gate, catch_ups));
            }
        }
    }
    let of_project = |(project, mut gates): (&str, Vec<(&Gate, Vec<&Commit>)>)| {
        gates.sort_by_key(|(_, catch_ups)| std::cmp::Reverse(catch_ups.len()));
        show_at_most(MOST_SHOWN, gates.iter().map(|(gate, catch_ups)| problem(facts, gate, project, catch_ups)))
    };
    by_project.into_iter().flat_map(of_project).collect()
}

/// A check of spelling, versions or side files, or another project's program on a few paths. It counts only once it has cost commits.
fn is_minor(facts: &Facts, gate: &Gate) -> bool {
    match gate.tool {
        Some(tool) => regex!(r"^(typos|codespell|cspell|markdownlint.*|yamllint|shellcheck)$").is_match(tool.command),
        None if regex!(r"(?i)version|msrv|licen[sc]e|lock").is_match(&gate.command) => true,
        None => gate.reach.through.is_empty() && !facts.commands.jobs[gate.job].paths.is_empty(),
    }
}

/// An end-to-end suite is run on request. Where no guide gives any tests, another rule says so.
fn is_quick(facts: &Facts, gate: &Gate) -> bool {
    let is_task = || {
        gate.reach.calls.first().is_some_and(|call| {
            invocations(call).iter().any(|task| regex!(r"tests?$|unit|integration").is_match(&task.name))
        })
    };

    gate.purpose != Purpose::Test
        || (gate.tool.is_some() || is_task()) && facts.told.runs_any(Purpose::Test) && !facts.commands.is_slow(gate)
}

/// Whether changes often come where the check looks.
fn is_met(facts: &Facts, gate: &Gate) -> bool {
    let is_own = facts.files.role(&path::child(&gate.area, "package.json")).is_none_or(|role| role.is_own());
    let is_for_project = || facts.commands.jobs[gate.job].paths.is_empty() || !globs(facts, gate).is_empty();
    is_own && if goes_by_work(facts, gate) { oldest_needed_work(facts, gate).is_some() } else { is_for_project() }
}

/// Whether only some changes meet it, and the history is long enough to say how many.
fn goes_by_work(facts: &Facts, gate: &Gate) -> bool {
    let is_for_all = facts.commands.jobs[gate.job].paths.is_empty() && gate.area.is_empty();
    !is_for_all && facts.history.is_some_and(History::is_busy)
}

/// Going back through the work that meets the check, the commit with which it is enough.
fn oldest_needed_work<'a>(facts: &Facts<'a>, gate: &Gate) -> Option<&'a Commit> {
    let history = facts.history.filter(|_| goes_by_work(facts, gate))?;
    let (has_no_filter, globs) = (facts.commands.jobs[gate.job].paths.is_empty(), globs(facts, gate));
    let is_checked = |file: &String| {
        path::is_within(file, &gate.area) && (has_no_filter || globs.iter().any(|glob| glob.is_match(file)))
    };
    let enough = FEWEST_COMMITS.max((SMALLEST_SHARE * history.work().count() as f64).ceil() as usize);
    history.work().filter(|commit| commit.touched.iter().any(is_checked)).nth(enough - 1)
}

/// The paths that start its job, apart from CI's own files.
fn globs(facts: &Facts, gate: &Gate) -> Vec<path::GlobMatcher> {
    let paths = facts.commands.jobs[gate.job].paths.iter().filter(|glob| !glob.starts_with(".github"));
    paths.filter_map(|glob| path::glob(&glob.replace("**.", "**/*."))).collect()
}

fn problem(facts: &Facts, gate: &Gate, project: &str, catch_ups: &[&Commit]) -> Problem {
    let (command, guide) = (code(&gate.local_command()), code(facts.context.guide_for(project)));
    let through = gate
        .tool
        .filter(|tool| !gate.command.contains(tool.name()))
        .map_or(String::new(), |tool| format!(", which runs {}", tool.name()));
    let job = &facts.commands.jobs[gate.job];
    let (name, step) = (code(&job.name), &job.steps[gate.step].name);
    // One tool may check several projects.
    let subject = if project.is_empty() { gate.subject() } else { Subject::Check(gate.local_command()) };
    let (scope, place) =
        if project.is_empty() { ("guide", String::new()) } else { (project, format!(" in {}", code(project))) };
    let is_search = regex!(r"^(git )?(grep|rg) ").is_match(&gate.command);
    let sentence = match gate.purpose {
        _ if is_search => format!("CI fails on its step {}, which runs {command}.", code(step)),
        Purpose::Freshness if !gate.command.contains("check") => {
            format!("Run {command} and commit what it changes; CI fails otherwise.")
        }
        _ if !gate.area.is_empty() => format!("After a change in {}, run {command}.", code(&gate.area)),
        _ if !job.paths.is_empty() => format!("After a change to {}, run {command}.", code_list(&job.paths, 3)),
        _ => format!("Before you finish, run {command}."),
    };
    let base = if gate.area.is_empty() && job.paths.is_empty() {
        (5, "Any change can fail on it.")
    } else {
        (4, "Changes to what it checks can fail on it.")
    };
    let (impact, why) = catch_ups::raise(base, catch_ups, facts.history);
    let content = facts.files.text(&gate.file).unwrap_or_default();
    INFO.problem("check", subject.name(), format!("CI runs {command}, and no guide mentions it")).having_searched(&[Input::Guides, Input::Tasks])
        .about(subject.clone())
        .gather(scope, format!("CI runs {{count}} checks{place} that no guide mentions"), "A change fails CI on {subjects}.", format!("List the {{count}} checks in {guide}"))
        .describe(format!("The {name} job fails a change on this {}.", gate.purpose.noun()))
        .cite(Evidence::line_about(&gate.file, &content, gate.line, &gate.command, format!("The {name} job's {}{through}", gate.purpose.noun())))
        .cite_all(catch_ups::cite(catch_ups))
        .resting_on_commit_at(oldest_needed_work(facts, gate).map(|commit| commit.time))
        .impact(impact, why)
        .effort(1, "One line for each check.")
        .action(ActionType::AddDocs, format!("Add {command} to {guide}"), "List it among the checks to run before a change is done, or add it to a task that the guide already names.")
        .edit(facts.context.add_line(facts.files, facts.context.guide_for(project), Section::Checks, &sentence))
        .example_fix(sentence)
}
