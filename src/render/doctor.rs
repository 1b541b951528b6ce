//! What `apex doctor` prints.

use anstyle::AnsiColor;
use apex_model::words::slug;

use super::one_line;
use super::style::{BOLD, DIM};
use crate::doctor::{Check, State};

pub fn text(checks: &[Check]) -> String {
    let mut text = String::new();
    for Check { name, state, problems } in checks {
        let style = match state {
            State::Ok => AnsiColor::Green.on_default(),
            State::Partial | State::Unavailable => AnsiColor::Yellow.on_default(),
            State::Absent => DIM,
        };
        let note = if *state == State::Absent { " (optional; this repository has no such evidence)" } else { "" };
        text += &format!("{style}{:11}{style:#} {BOLD}{}{BOLD:#}{DIM}{note}{DIM:#}\n", slug(state), one_line(name));
        for problem in problems {
            text += &format!("{:12}{}\n", "", one_line(&problem.gap.detail));
            text.extend(problem.fix.map(|fix| format!("{:12}{}\n", "", fix.advice)));
            text.extend(
                problem.fix.and_then(|fix| fix.command).map(|command| format!("{:12}{BOLD}$ {command}{BOLD:#}\n", "")),
            );
        }
    }
    text
}
