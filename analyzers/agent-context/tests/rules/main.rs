//! Each rule fires on its case, and stays quiet on the nearest ones.

mod ci;
mod commands;
mod coverage;
mod effects;
mod generated;
mod paths;
mod statements;
mod symbols;
mod values;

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

/// A workflow that runs these steps on each pull request, each in a job of its own.
fn workflow(jobs: &[&[&str]]) -> String {
    let job = |(number, steps): (usize, &&[&str])| {
        let steps: String = steps.iter().map(|step| format!("      - run: {step}\n")).collect();
        format!("  job{number}:\n    steps:\n{steps}")
    };
    format!("on: pull_request\njobs:\n{}", jobs.iter().enumerate().map(job).collect::<String>())
}

const CI: &str = ".github/workflows/ci.yml";

/// The places that a rule cites in guides.
fn places(repo: &TestRepo, rule: &str) -> Vec<String> {
    let mut places: Vec<String> =
        repo.problems(&AgentContext, rule).iter().map(|found| found.evidence[0].location.clone()).collect();
    places.sort();
    places.dedup();
    places
}
