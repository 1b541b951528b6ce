//! Each rule fires on its case, and stays quiet on the nearest ones.

mod reading;
mod rework;
mod unwritten;

use apex_git_history::GitHistory;
use apex_workspace::testing::TestRepo;

const NONE: [&str; 0] = [];

fn subjects(repo: &TestRepo, rule: &str) -> Vec<String> {
    repo.subjects(&GitHistory, rule)
}

/// One commit a day that touches `files`.
fn repeat<'a>(repo: &'a TestRepo, times: usize, files: &[&str], message: &str) -> &'a TestRepo {
    (0..times).fold(repo, |repo, _| repo.wait_days(1).touch(files).commit(message))
}

/// Whether each of a rule's problems is a finding, and not only a mark.
fn speaks(repo: &TestRepo, rule: &str) -> Vec<bool> {
    repo.problems(&GitHistory, rule).iter().map(|problem| problem.quiet.is_none()).collect()
}
