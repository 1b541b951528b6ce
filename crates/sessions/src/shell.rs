//! What a shell command in a log did, beyond its exit code.

use std::sync::LazyLock;

use apex_commands::Call;
use apex_model::regex;
use foldhash::HashSet;

use crate::session::{Outcome, Run};

/// Programs that show or move text and files. An error in their output is one that they quote.
const PLUMBING: &str = "[ awk bat cat cd cp curl cut date diff echo export false fd find gh git grep head jq less ls mkdir mv nl \
    printf pushd popd pwd rg rm sed set sleep sort tail tee test touch tr tree true type uniq wc which xargs";

pub fn is_plumbing(call: &Call) -> bool {
    is_plumbing_program(call.program())
}

/// For one of [`commands`].
pub fn is_plumbing_text(command: &str) -> bool {
    is_plumbing_program(command.split(' ').next().unwrap_or(command))
}

fn is_plumbing_program(program: &str) -> bool {
    static PROGRAMS: LazyLock<HashSet<&str>> = LazyLock::new(|| PLUMBING.split_whitespace().collect());
    PROGRAMS.contains(program)
}

/// A script's commands as text, up to any here-document. Most commands in a log only look at files, and parsing
/// them all would double the time to read it, so this knows only quotes and separators.
pub fn commands(script: &str) -> impl Iterator<Item = &str> {
    let (mut quote, mut previous) = (None, ' ');
    let is_separator = move |c: char| {
        let before = std::mem::replace(&mut previous, c);
        match (quote, c) {
            _ if before == '\\' && quote != Some('\'') => previous = ' ',
            (None, '\'' | '"') => quote = Some(c),
            (None, ';' | '|' | '\n' | '(' | ')') => return true,
            (None, '&') => return before != '>',
            (Some(open), _) if open == c => quote = None,
            _ => {}
        }
        false
    };
    let script = &script[..memchr::memmem::find(script.as_bytes(), b"<<").unwrap_or(script.len())];
    script.split(is_separator).map(str::trim).filter(|command| !command.is_empty())
}

/// The words as they were typed, wrappers included.
pub fn typed(call: &Call) -> impl Iterator<Item = &str> + Clone {
    call.wrappers.iter().chain(&call.words).map(String::as_str)
}

/// What stands before a call's program: its variables and wrappers, as in `CI=1 uv run`.
pub fn prefix(call: &Call) -> &str {
    let program = call.words.first().map_or("", String::as_str);
    let mut places = call.text.match_indices(program).map(|(at, _)| at);
    let is_whole = |at: &usize| {
        let (before, after) = (&call.text[..*at], &call.text[at + program.len()..]);
        (before.is_empty() || before.ends_with(' ')) && (after.is_empty() || after.starts_with(' '))
    };
    places.find(is_whole).map_or("", |at| call.text[..at].trim_end())
}

impl<'a> Run<'a> {
    /// The calls that do the command's work.
    pub fn work(&self) -> impl Iterator<Item = &'a Call> + use<'a> {
        self.script.calls().iter().filter(|call| !is_plumbing(call))
    }

    /// A quick guess at whether [`Self::work`] has any call.
    pub fn may_do_work(&self) -> bool {
        self.was_started() && !commands(&self.script.text).all(is_plumbing_text)
    }

    /// Whether the exit code may be that of a later part, as with `| tail`.
    pub fn hides_its_status(&self) -> bool {
        self.tool.outcome == Outcome::Unknown || self.script.text.contains(['|', ';', '\n'])
    }

    pub fn may_have_failed(&self) -> bool {
        self.was_started() && (self.tool.outcome == Outcome::Failed || self.hides_its_status())
    }

    pub fn failed(&self) -> bool {
        let sign = regex!(
            r"(?m-u)^[ \t]*(?:--- FAIL|FAIL|ERROR|E  |Traceback |panic:|fatal:|npm (?:ERR!|error)|make: \*\*\*|\w*[Ee]rror(?:\[\w+\])?:|\w+ ERROR )|\b[1-9][0-9]* (?:failed|errors?)\b|BUILD FAIL|: (?:command )?not found"
        );
        self.tool.outcome == Outcome::Failed || (self.may_have_failed() && sign.is_match(&self.tool.output))
    }

    pub fn worked(&self) -> bool {
        self.tool.outcome == Outcome::Succeeded && !self.failed()
    }

    /// It worked, or its exit code was not logged and what it printed shows no failure.
    pub fn seems_to_have_worked(&self) -> bool {
        let has_ended = self.tool.outcome == Outcome::Unknown && !self.tool.output.trim().is_empty();
        self.worked() || has_ended && !self.failed() && !self.tool.output.starts_with("Command ")
    }
}
