//! Ties a run to the change that it checked. GitHub names no pull request for a fork's run, so the branch does.

use std::collections::HashMap;

use crate::authors::Author;
use crate::records::{Fork, Pull, Run};

/// A proposed change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change<'a> {
    Pull(u64),
    /// The repository and branch of a pull request that was not read.
    Branch(Option<&'a str>, &'a str),
}

pub struct Changes<'a> {
    by_branch: HashMap<&'a str, Vec<&'a Pull>>,
    default_branch: &'a str,
}

impl<'a> Changes<'a> {
    pub fn new(pulls: &'a [Pull], default_branch: &'a str) -> Self {
        let mut by_branch: HashMap<&str, Vec<&Pull>> = HashMap::new();
        pulls.iter().for_each(|pull| by_branch.entry(&pull.head.branch).or_default().push(pull));
        Self { by_branch, default_branch }
    }

    /// `None` for a run that checks no person's or agent's proposal.
    pub fn of(&self, run: &'a Run) -> Option<Change<'a>> {
        let is_proposal = run.event == "pull_request";
        if !is_proposal && (run.event != "push" || self.is_on_default_branch(run)) {
            return None;
        }
        let fork = name(&run.head_repository);
        // A branch's name is used again, so the run belongs to the first pull request that closed after it.
        let pull = (self.by_branch.get(run.head_branch.as_str()).into_iter().flatten())
            .filter(|pull| fork.zip(name(&pull.head.repo)).is_none_or(|(a, b)| a == b))
            .filter(|pull| pull.closed_at.is_none_or(|closed| closed >= run.created_at))
            .min_by_key(|pull| pull.created_at);
        match pull {
            Some(pull) => (Author::of(pull) != Author::Automation).then_some(Change::Pull(pull.number)),
            None if run.actor.as_ref().map(Author::of_account) == Some(Author::Automation) => None,
            None => is_proposal.then_some(Change::Branch(fork, &run.head_branch)),
        }
    }

    pub fn is_on_default_branch(&self, run: &Run) -> bool {
        run.event == "push" && run.head_branch == self.default_branch
    }

    /// A run that passed on a later attempt is listed as a success, and hides the failure before it.
    pub fn needs_jobs(&self, run: &'a Run) -> bool {
        (run.has_failed() || (run.has_passed() && run.run_attempt > 1))
            && (self.is_on_default_branch(run) || run.event == "merge_group" || self.of(run).is_some())
    }
}

fn name(fork: &Option<Fork>) -> Option<&str> {
    fork.as_ref()?.full_name.as_deref()
}
