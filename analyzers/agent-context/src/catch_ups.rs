//! Commits that only catch up with a check or a generator, which the change before them forgot.

use apex_commands::{Gate, Purpose, Reached};
use apex_history::{Commit, History};
use apex_model::words::count;
use apex_model::{Evidence, path, regex, text};

/// One or two may be chance.
const SEVERAL: usize = 3;
const MANY: usize = 10;
const CITED: usize = 2;
/// A longer subject tells of more than catching up.
const LONGEST_SUBJECT: usize = 60;

pub fn of_gate<'a>(history: &'a History, gate: &Gate) -> Vec<&'a Commit> {
    let by_purpose = match gate.purpose {
        Purpose::Format => Some(regex!(
            r"^(\w+(\(\S+\))?: )?((fix|run|apply) (the )?(code )?)?(format|fmt|formatting|formatter)( (code|files|fix\w*|issues?|errors?))?\W*( \(#\d+\))?$"
        )),
        Purpose::Types => Some(regex!(r"\bfix\w*:? (the )?(type ?check|type errors?|types$)")),
        _ => None,
    };
    let tasks = gate
        .reach
        .through
        .iter()
        .map(Reached::name)
        .map(path::without_extension)
        .filter(|name| name.contains(['-', ':', '_']));
    let names: Vec<String> = gate
        .tool
        .filter(|tool| tool.purpose != Purpose::Test)
        .map(|tool| tool.name())
        .into_iter()
        .chain(tasks)
        .map(str::to_lowercase)
        .collect();
    let is_catch_up = |commit: &&Commit| {
        let subject = commit.subject.to_lowercase();
        let mends = regex!(r"\b(fix\w*|run|appl\w+|satisfy|address|resolve|appease)\b").is_match(&subject)
            && names.iter().any(|name| text::has_word(&subject, name));
        let is_in_area = commit.changes.iter().any(|change| path::is_within(&change.path, &gate.area));
        subject.len() <= LONGEST_SUBJECT
            && is_in_area
            && (mends || by_purpose.is_some_and(|words| words.is_match(&subject)))
    };
    history.in_window().filter(|commit| !commit.is_bot).filter(is_catch_up).collect()
}

/// The commits that change nothing but these generated files.
pub fn of_outputs<'a>(history: &'a History, outputs: &[&str]) -> Vec<&'a Commit> {
    let is_catch_up = |commit: &&Commit| {
        !commit.touched.is_empty() && commit.touched.iter().all(|file| outputs.contains(&file.as_str()))
    };
    history.work().filter(is_catch_up).collect()
}

/// An impact and its reason, with what the catch-ups add.
pub fn raise((impact, why): (u8, &str), catch_ups: &[&Commit], history: Option<&History>) -> (u8, String) {
    match history.filter(|_| catch_ups.len() >= SEVERAL) {
        Some(history) => {
            let added = if catch_ups.len() >= MANY { 2 } else { 1 };
            (
                impact + added,
                format!("{why} {} only caught up with it {}.", count(catch_ups.len(), "commit"), history.since()),
            )
        }
        None => (impact, why.to_owned()),
    }
}

pub fn cite(catch_ups: &[&Commit]) -> Vec<Evidence> {
    catch_ups.iter().take(CITED).map(|commit| commit.cite("A commit that caught up with it")).collect()
}
