//! What single calls add to a session's record: the checks that they ran, the files that they read and edited.

use apex_commands::{Purpose, Tool};
use apex_files::Role;
use apex_model::path;
use apex_model::sessions::{FileReads, Usage};
use apex_sessions::session::{EventId, Run};
use apex_sessions::shell;

use crate::checks::{Check, has_failed_tests};
use crate::facts::Stretch;
use crate::lint;

/// The programs that start a repository's own tasks.
const RUNNERS: [&str; 23] = [
    "npm", "pnpm", "yarn", "bun", "turbo", "deno", "make", "just", "task", "mise", "cargo", "uv", "poetry", "pdm",
    "poe", "tox", "nox", "gradlew", "mvnw", "gradle", "mvn", "rake", "composer",
];

/// A program stands among this many words, after its variables and wrappers.
const LEADING_WORDS: usize = 5;

#[derive(Debug)]
pub enum Deed {
    EditedCode,
    Ran { command: Box<str>, failed: bool },
    Read { file: Box<str>, bytes: u64 },
}

impl Deed {
    pub fn add_to(self, usage: &mut Usage) {
        match self {
            Self::EditedCode => usage.edited_code = true,
            Self::Ran { command, failed } => {
                if failed {
                    usage.failed.insert(command.to_string());
                }
                usage.ran.insert(command.into());
            }
            Self::Read { file, bytes } => match usage.reads.binary_search_by(|read| read.path.as_str().cmp(&file)) {
                Ok(at) => {
                    usage.reads[at].reads += 1;
                    usage.reads[at].bytes += bytes;
                }
                Err(at) => usage.reads.insert(at, FileReads { path: file.into(), reads: 1, bytes }),
            },
        }
    }
}

pub fn deeds(stretch: &Stretch) -> Vec<(EventId, Deed)> {
    let mut deeds = Vec::new();
    let is_code = |file: String| match stretch.facts.files.role(&file) {
        Some(role) => matches!(role, Role::Source | Role::Test),
        // It has been moved or removed since, or lives on another branch.
        None => stretch.facts.code_extensions.contains(path::extension(&file)),
    };
    // The last edit, because a fork's first ones are replays.
    let mut edits = stretch.session.events.iter().rev().filter_map(|event| Some((event, event.tool()?)));
    let edit =
        edits.find(|(_, tool)| tool.edited().iter().filter_map(|file| stretch.checkout.place(tool, file)).any(is_code));
    deeds.extend(edit.map(|(event, _)| (event.id, Deed::EditedCode)));
    for looked in stretch.looks.iter().filter(|looked| !looked.look.is_search) {
        let read = |file: &str| (looked.event.id, Deed::Read { file: file.into(), bytes: looked.bytes });
        deeds.extend(looked.file.as_deref().map(read));
    }
    for run in stretch.work.iter().filter(|run| may_run_a_check(run)) {
        let placed = run.work().filter_map(|call| Some((call, stretch.checkout.folder_of_call(run, call)?)));
        let checks: Vec<Check> = placed.filter_map(|(call, folder)| Check::of(stretch.facts, call, &folder)).collect();
        for check in &checks {
            let failed = has_failed(run, check, checks.len() == 1);
            deeds.push((run.event.id, Deed::Ran { command: check.command.as_str().into(), failed }));
        }
    }
    deeds
}

/// Saves parsing a command that starts neither a task nor a known tool.
fn may_run_a_check(run: &Run) -> bool {
    shell::commands(&run.script.text).filter(|command| !shell::is_plumbing_text(command)).any(|command| {
        let is_run = |tool: &&Tool| tool.subcommand().is_none_or(|subcommand| command.contains(subcommand));
        let mut programs = command.split(' ').take(LEADING_WORDS).map(path::name);
        programs.any(|program| RUNNERS.contains(&program) || Tool::by_program(program).iter().any(is_run))
    })
}

/// In a chain of checks, the output tells which one failed.
fn has_failed(run: &Run, check: &Check, is_alone: bool) -> bool {
    let shows_it = || match check.purpose {
        Some(Purpose::Lint | Purpose::Types) => {
            lint::complaints(&run.tool.output).iter().any(|found| !found.is_warning)
        }
        Some(Purpose::Test) => has_failed_tests(&run.tool.output),
        _ => false,
    };
    run.may_have_failed() && (is_alone && run.failed() || shows_it())
}
