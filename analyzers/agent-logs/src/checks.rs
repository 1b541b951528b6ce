//! The checks that sessions run, by the names under which they are counted.

use apex_commands::{Call, Purpose, Tool};
use apex_model::regex;

use crate::facts::Facts;

/// Each kind of check, with its name in keys and the names that its task usually has.
const KINDS: [(Purpose, &str, &[&str]); 4] = [
    (Purpose::Lint, "lint", &["lint", "clippy", "vet"]),
    (Purpose::Format, "format", &["fmt", "format"]),
    (Purpose::Types, "type-check", &["typecheck", "type-check", "check-types", "types", "tsc", "mypy"]),
    (Purpose::Test, "test", &["test", "tests", "spec"]),
];

/// One of the repository's tasks as it is typed at the root, or a well-known tool.
pub struct Check {
    pub command: String,
    pub purpose: Option<Purpose>,
}

impl Check {
    pub fn of(facts: &Facts, call: &Call, folder: &str) -> Option<Self> {
        match facts.task(call, folder) {
            Some((manifest, task)) => Some(Self {
                command: facts.commands.command_for(facts.files, manifest, &task.name),
                purpose: purpose_of_task(&task.name),
            }),
            None => Tool::of(call).map(|tool| Self { command: tool.command.to_owned(), purpose: Some(tool.purpose) }),
        }
    }
}

pub fn purpose_of_task(name: &str) -> Option<Purpose> {
    let is_it = |usual: &&str| name == *usual || name.split([':', '-', '_']).any(|part| part == *usual);
    KINDS.iter().find(|(.., names)| names.iter().any(is_it)).map(|(purpose, ..)| *purpose)
}

pub fn kind_name(purpose: Purpose) -> Option<&'static str> {
    KINDS.iter().find(|(own, ..)| *own == purpose).map(|(_, name, _)| *name)
}

pub fn purpose_named(kind: &str) -> Option<Purpose> {
    KINDS.iter().find(|(_, name, _)| *name == kind).map(|(purpose, ..)| *purpose)
}

/// How to run a kind of check here: by the task that is named for it, or else as CI does.
pub fn command_for(facts: &Facts, purpose: Purpose) -> Option<String> {
    let (.., names) = KINDS.iter().find(|(own, ..)| *own == purpose)?;
    let by_task = facts.commands.own().filter(|manifest| manifest.folder.is_empty()).find_map(|manifest| {
        let task = names.iter().find_map(|name| manifest.task(name))?;
        Some(facts.commands.command_for(facts.files, manifest, &task.name))
    });
    let mut gates = facts.commands.gates.iter().filter(|gate| gate.purpose == purpose && gate.is_portable());
    by_task.or_else(|| gates.next().map(|gate| gate.local_command()))
}

/// Whether an output shows tests that ran and failed.
pub fn has_failed_tests(output: &str) -> bool {
    regex!(
        r"(?m-u)^[ \t]*(?:--- FAIL: |FAILED [!-~]+::|test result: FAILED|Tests?:? +[1-9][0-9]* failed|[1-9][0-9]* failing$)|\b[1-9][0-9]* failed(?:,| in )|Tests run: [0-9]+, Failures: [1-9]|tests? completed, [1-9][0-9]* failed|examples?, [1-9][0-9]* failures?"
    )
    .is_match(output)
}
