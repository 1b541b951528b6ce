use apex_commands::Call;
use apex_sessions::shell::{is_plumbing, typed};

use super::prelude::*;
use super::recurring_setup_error;
use crate::setup::{self, SetupError};

pub const INFO: RuleInfo = RuleInfo {
    id: "failed-then-working-command",
    subcategory: Subcategory::MissingCommands,
    summary: "A command fails on set-up, and a variant of it then works.",
    why: "Each session pays for the same discovery, because the form that works is not where agents look first.",
    example: "In 4 sessions a command failed because `pytest` is not on the path, until the agent found the form that works",
};

/// An agent finds the working form within a few tries, or turns to something else.
const MOST_TRIES: usize = 6;
/// This many of a command's first words say how it is started, whatever it is given.
const OPENING_WORDS: usize = 3;

pub fn observe(stretch: &Stretch) -> Vec<Seen> {
    let recovery = |(at, (run, error)): (usize, &(Run, Option<SetupError>))| {
        let error = error.as_ref()?;
        let later = &stretch.runs[at + 1..stretch.runs.len().min(at + 1 + MOST_TRIES)];
        let (remedy, worked) = remedy(error, later)?;
        let is_same_turn = stretch.after(run.event).any(|next| next.id == worked.id);
        Some(Seen::of_error(error, run).mended_by(Some(remedy)).until(is_same_turn.then_some(worked)))
    };
    stretch.runs.iter().enumerate().filter_map(recovery).collect()
}

/// The same job done another way, or done again after a step that prepares it.
fn remedy<'a>(error: &SetupError, later: &[(Run<'a>, Option<SetupError>)]) -> Option<(String, &'a Event)> {
    let prepares = regex!(r"(?-u:\b)(?:install|sync|ci|up|start|trust|allow|activate|setup|bootstrap|use)(?-u:\b)");
    let mut preparation = None;
    for (run, _) in later.iter().filter(|(run, error)| error.is_none() && run.seems_to_have_worked()) {
        for call in run.script.calls() {
            if is_same_job(error.call, call) {
                let is_changed = call.text.split(' ').any(|word| error.call.text.split(' ').all(|old| old != word));
                let remedy = match preparation {
                    Some(step) => Some(format!("{step} && {}", call.text)),
                    None => (is_changed || error.key.starts_with("flag:")).then(|| call.text.clone()),
                };
                return Some((remedy?, run.event));
            }
            if !is_plumbing(call) && prepares.is_match(&call.text) {
                preparation = Some(&call.text);
            }
        }
    }
    None
}

/// It starts the same program, or one by nearly its name, on everything that the failed call was given.
fn is_same_job(failed: &Call, other: &Call) -> bool {
    let family = |word: &str| path::name(word).trim_end_matches(|c: char| c.is_ascii_digit() || c == '.').to_owned();
    let is_target = |word: &&String| !word.starts_with('-');
    let starts_it = typed(other)
        .take_while(|word| !matches!(*word, "install" | "add"))
        .any(|word| family(word) == family(failed.program()));
    starts_it
        && (!is_plumbing(other) || is_plumbing(failed))
        && !other.arguments().iter().any(|word| word == "--version" || word == "--help")
        && failed.arguments().iter().filter(is_target).all(|target| other.words.contains(target))
}

pub fn review(facts: &Facts, observation: &mut Observation) -> Option<Review> {
    let review = recurring_setup_error::review(facts, observation)?;
    let remedies = observation.sightings.iter().filter_map(|seen| seen.remedy.as_deref());
    let opening = |remedy: &str| remedy.split(' ').take(OPENING_WORDS).collect::<Vec<_>>().join(" ");
    let openings: Vec<String> = remedies.map(opening).collect();
    let gives_it = |text: &str| openings.iter().any(|opening| text.contains(opening));
    let written = facts.last_told(gives_it);
    let evidence =
        facts.instruction(gives_it, "", "Already starts the command in the way that worked").into_iter().collect();
    Some(Review { addressed_at: review.addressed_at.max(addressed(written).addressed_at), evidence, ..review })
}

pub fn judge(case: &Case, _: &[Case]) -> Option<Problem> {
    let (fault, advice) = setup::explain(case.recurring()?.key);
    let best = case.best_remedy();
    let then = |remedy: &Option<String>| remedy.as_deref().map_or("a variant".to_owned(), code);
    let title =
        format!("In {} a command failed because {fault}, until the agent found the form that works", case.sessions());
    let (action, how) = match (case.review.evidence.first(), best) {
        (Some(line), _) => (
            format!("Say at {} why the command needs this form", code(&line.location)),
            format!(
                "The working form is there, and agents still try another first. Add that otherwise {fault}, or make the plain form work."
            ),
        ),
        (None, Some(_)) => (
            format!("Give the form that worked in {}", case.guide()),
            format!(
                "Put it beside the other commands, without any argument that served one session only. Add that otherwise {fault}."
            ),
        ),
        (None, None) => {
            (format!("Say in {} {advice}", case.guide()), "The cited sessions have the form that worked.".to_owned())
        }
    };
    let problem = INFO
        .problem(case.kind(), case.name(), title)
        .describe(format!("Agents failed first and then recovered in {}.", case.spread()))
        .cite_all(case.evidence(|seen| format!("A command failed, and {} then worked", then(&seen.remedy))))
        .impact(by_spread(case, 6), format!("The same detour was taken in {}.", case.sessions()))
        .effort(1, "One line in the guide.")
        .action(ActionType::AddDocs, action, how)
        .example_fix(best.map(str::to_owned));
    // For a task that does not exist, the instruction that names it is the cause.
    let problem = if case.kind() == "command" { problem.symptom() } else { problem };
    Some(Problem { group: format!("{}:{}", INFO.id, case.key), ..problem })
}
