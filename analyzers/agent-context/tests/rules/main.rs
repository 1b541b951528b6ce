//! Each rule fires on its case, and stays quiet on the nearest ones.

mod commands;
mod coverage;
mod paths;
mod statements;

use apex_agent_context::AgentContext;
use apex_workspace::testing::TestRepo;

const NONE: [&str; 0] = [];

fn subjects(repo: &TestRepo, rule: &str) -> Vec<String> {
    repo.subjects(&AgentContext, rule)
}

/// The subjects of `rule` in a repository of these files and this `AGENTS.md`.
fn with_guide(files: &[(&str, &str)], guide: &str, rule: &str) -> Vec<String> {
    subjects(&TestRepo::with(&[files, &[("AGENTS.md", guide)]].concat()), rule)
}
