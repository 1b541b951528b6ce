use apex_commands::{Call, in_folder};
use apex_model::digest::sha256_hex;
use apex_sessions::shell::prefix;

use super::prelude::*;
use super::{sandbox_denial, shell_mismatch};
use crate::{checks, lint};

pub const INFO: RuleInfo = RuleInfo {
    id: "recurring-detour",
    subcategory: Subcategory::MissingCommands,
    summary: "A program fails in several sessions, and works once it is started in another folder or in another way.",
    why: "Each session pays for the same discovery, because the form that works is not where agents look first.",
    example: "`go` failed in 4 sessions until agents started it with `mise exec`",
};

const FOLDER: &str = "in another folder";
/// Enough of a hash to tell a repository's errors apart.
const SHAPE_LENGTH: usize = 8;

pub fn observe(stretch: &Stretch) -> Vec<Seen> {
    let unexplained =
        stretch.runs.iter().filter(|(run, error)| error.is_none() && stretch.is_work(run) && run.may_have_failed());
    unexplained.filter_map(|(run, _)| detour(stretch, run)).collect()
}

fn detour(stretch: &Stretch, run: &Run) -> Option<Seen> {
    let line = error_line(run)?;
    let (failed, shape) = (run.work().last()?, shape(line));
    let from = stretch.checkout.folder_of_call(run, failed)?;
    let mut preparation = None;
    // After an edit, it may be the code that changed the outcome.
    for next in stretch.after(run.event).take_while(|next| next.tool().is_some_and(|tool| tool.edited().is_empty())) {
        let Some(next) = next.run().filter(Run::was_started) else { continue };
        let Some(call) = next.work().find(|call| is_same_job(failed, call)) else {
            let prepares = regex!(r"(?-u:\b)(?:install|sync|build|generate|codegen|migrate|bootstrap|setup)(?-u:\b)");
            let step = || next.work().find(|call| prepares.is_match(&opening(call, 3)));
            preparation = (prepares.is_match(&next.script.text) && next.worked()).then(step).flatten().or(preparation);
            continue;
        };
        // It got as far as the code, if tests then fail.
        let has_started = next.seems_to_have_worked() || checks::has_failed_tests(&next.tool.output);
        if !has_started || next.tool.output.lines().any(|other| other.trim() == line) {
            continue;
        }
        let to = stretch.checkout.folder_of_call(&next, call)?;
        let added = |word: &&str| !failed.text.split(' ').any(|old| old.split('=').next() == Some(word));
        let mut flags =
            call.arguments().iter().filter_map(|word| word.split('=').next()).filter(|word| word.starts_with('-'));
        let hash = &sha256_hex(&shape)[..SHAPE_LENGTH];
        // A wrong folder or toolchain has many messages and one remedy. For the rest, both must agree.
        let change = match (start(call).filter(|new| Some(new) != start(failed).as_ref()), preparation) {
            _ if to != from => FOLDER.to_owned(),
            (Some(start), _) => format!("with {start}"),
            (None, Some(step)) => format!("{hash} after {}", opening(step, 3)),
            (None, None) => format!("{hash} with {}", flags.find(added)?),
        };
        let worked = format!("{} {}", prefix(call), opening(call, usize::MAX));
        let worked =
            preparation.map_or(String::new(), |step| format!("{} && ", step.text)) + &in_folder(&to, worked.trim());
        let seen = Seen::new(format!("detour:{} {change}", failed.program()), run.event);
        return Some(seen.quoting(line).mended_by(Some(worked)).until(Some(next.event)));
    }
    None
}

/// The first line that reads as an error, unless the code is at fault or another rule explains it.
fn error_line<'a>(run: &Run<'a>) -> Option<&'a str> {
    let sign = regex!(
        r"(?i-u)\b(?:error|fatal|cannot|can't|could not|couldn't|unable to|not found|no such|does not|doesn't|unknown|unsupported|invalid|missing|requires|no \w+ (?:\w+ )?found)\b|ERR[_!]|[a-z](?:Error|Exception)\b"
    );
    let output = &run.tool.output;
    // Behind a pipe, only an output that is nothing but a short complaint shows a failure.
    let is_terse = || output.trim().lines().nth(2).is_none();
    let line =
        (is_terse() || run.failed()).then(|| output.lines().map(str::trim).find(|line| sign.is_match(line)))??;
    let is_about_code = regex!(r"\.[a-z]{1,4}(?::[0-9]+[:,]|\([0-9]+,)|^error\[E[0-9]|AssertionError").is_match(line)
        || checks::has_failed_tests(output)
        || !lint::complaints(output).is_empty();
    // After a failed `cd`, the program may never have started.
    let is_from_cd = line.contains("cd:");
    (!is_about_code && !is_from_cd && sandbox_denial::denial(run).is_none() && shell_mismatch::fault(run).is_none())
        .then_some(line)
}

/// An error without what differs from one time to the next: paths, numbers and quoted names.
fn shape(line: &str) -> String {
    regex!(r#""[^"]*"|'[^']*'|`[^`]*`|[^ ]*[/\\0-9][^ ]*"#).replace_all(line, "_").into_owned()
}

fn is_same_job(failed: &Call, other: &Call) -> bool {
    let is_query = other.arguments().iter().any(|word| matches!(word.as_str(), "--version" | "--help"));
    // A runner's second word is the same for all of its tasks.
    let words = if failed.arguments().first().is_some_and(|word| word == "run") { 3 } else { 2 };
    !is_query && opening(failed, words) == opening(other, words)
}

/// The program and its subcommands, without the flags and paths that served one session.
fn opening(call: &Call, most: usize) -> String {
    let is_general = |word: &&String| regex!(r"^(?:[a-z][a-z:-]*|\./\.\.\.)$").is_match(word);
    let general = call.arguments().iter().take_while(is_general).map(String::as_str);
    Vec::from_iter([call.program()].into_iter().chain(general).take(most)).join(" ")
}

/// The wrapper that starts a call, or else the first variable that is set for it.
fn start(call: &Call) -> Option<String> {
    let is_name = |word: &&str| !word.contains('=') && !word.starts_with('-');
    let wrapper = Vec::from_iter(call.wrappers.iter().map(String::as_str).take_while(is_name).take(2)).join(" ");
    let variable = || regex!(r"(?:^| )([A-Z][A-Z0-9_]*)=").captures(prefix(call)).map(|found| found[1].to_owned());
    let is_incidental = matches!(call.launcher(), "env" | "time" | "timeout");
    if wrapper.is_empty() || is_incidental { variable() } else { Some(wrapper) }
}

/// The program, and the words that say what changed.
fn parts(name: &str) -> Option<(&str, &str, &str)> {
    let (program, change) = name.split_once(' ')?;
    let found = regex!(r"(with|after) (.+)$").captures(change).map(|found| found.extract::<2>().1);
    Some(found.map_or((program, FOLDER, ""), |[how, what]| (program, how, what)))
}

pub fn review(facts: &Facts, observation: &mut Observation) -> Option<Review> {
    let (program, how, what) = parts(key_name(observation))?;
    let gives_it = |line: &str| {
        apex_model::text::has_word(line, program) && line.contains(if how == FOLDER { "cd " } else { what })
    };
    Some(addressed(facts.last_told(gives_it)))
}

pub fn judge(case: &Case, _: &[Case]) -> Option<Problem> {
    let (program, how, what) = parts(case.recurring()?.name())?;
    let named = code(program);
    let change = if how == FOLDER { FOLDER.to_owned() } else { format!("{how} {}", code(what)) };
    // A flag's value is not kept, so the example would lack it.
    let example = case
        .best_remedy()
        .filter(|_| !what.starts_with('-'))
        .map_or(String::new(), |worked| format!(", as in {}", code(worked)));
    let rule = if how == FOLDER { "from the folder of the project that it is for".to_owned() } else { change.clone() };
    let then =
        |remedy: &Option<String>| remedy.as_deref().map_or(String::new(), |worked| format!(": {}", code(worked)));
    let problem = INFO
        .problem("detour", case.name(), format!("{named} failed in {} until agents ran it {change}", case.sessions()))
        .describe(format!("With no edit in between, it failed and then ran in {}.", case.spread()))
        .cite_all(case.evidence(|seen| format!("It failed, and then ran {change}{}", then(&seen.remedy))))
        .impact(by_spread(case, 5), format!("The same detour was taken in {}.", case.sessions()))
        .effort(1, "One line in the guide.")
        .action(
            ActionType::AddDocs,
            format!("Say in {} to run {named} {rule}", case.guide()),
            "Put the line beside the other commands. Better still, make the plain form work.",
        )
        .example_fix(format!("- Run {named} {rule}{example}."));
    Some(problem)
}
