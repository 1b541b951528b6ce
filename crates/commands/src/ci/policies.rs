//! What actions in CI ask of a pull request besides its code: its title, its description, a sign-off.

use apex_files::formats::{entries, items};
use apex_model::{Regex, regex};
use serde_json::Value;

use super::github::can_fail_a_change;
use super::workflow::Workflow;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Demand {
    ConventionalTitle,
    ConventionalCommits,
    SignOff,
    ChangelogEntry,
    /// The description must not hold these words.
    Without(String),
}

#[derive(Clone, Debug)]
pub struct Policy {
    pub demand: Demand,
    pub file: String,
    pub line: usize,
}

/// Each demand, with the actions that make it and the input by which a general one does.
fn known() -> [(Demand, &'static Regex, &'static str); 4] {
    [
        (
            Demand::ConventionalTitle,
            regex!(r"(?i)semantic-pull-request|conventional-pr|pr-conventional"),
            "require-conventional-title",
        ),
        (
            Demand::ConventionalCommits,
            regex!(r"(?i)commitlint|action-conventional-commits"),
            "require-conventional-commits",
        ),
        (Demand::SignOff, regex!(r"(?i)[/-]dco\b"), "require-signoff"),
        (Demand::ChangelogEntry, regex!(r"(?i)changelog-(enforcer|check)"), "require-changelog"),
    ]
}

pub fn find(workflows: &[Workflow]) -> Vec<Policy> {
    let mut found = Vec::new();
    for workflow in workflows.iter().filter(|workflow| workflow.data["on"].to_string().contains("pull_request")) {
        let jobs = entries(&workflow.data["jobs"]).map(|(_, job)| job).filter(|job| can_fail_a_change(job));
        for step in jobs.flat_map(|job| items(&job["steps"])).filter(|step| can_fail_a_change(step)) {
            let policy =
                |(demand, value)| Policy { demand, file: workflow.file.clone(), line: workflow.data.line(value) };
            found.extend(demands(step).into_iter().map(policy));
        }
    }
    found
}

/// Each with the value that makes it.
fn demands(step: &Value) -> Vec<(Demand, &Value)> {
    let (action, inputs) = (&step["uses"], &step["with"]);
    let mut found = Vec::new();
    for (demand, actions, input) in known() {
        if action.as_str().is_some_and(|action| actions.is_match(action)) {
            found.push((demand, action));
        } else if inputs[input] == true {
            found.push((demand, &inputs[input]));
        }
    }
    // Only the words that agents add by themselves.
    let signature = regex!(r"(?i)generated with \[?claude code|co-authored-by: *(claude|copilot|cursor)");
    let blocked = entries(inputs).filter(|(name, _)| regex!(r"block|forbid|deny").is_match(name));
    found.extend(
        blocked.filter_map(|(_, value)| {
            Some((Demand::Without(signature.find(value.as_str()?)?.as_str().to_owned()), value))
        }),
    );
    found
}
