//! The agent-runs analyzer: what do the records of unattended runs say, and can they be believed?
//!
//! PlanGate's RunEvidence records are found (`find`), checked by themselves (`shape`) and against their task folders
//! (`task`, `binding`), and the valid ones are added up (`section`).
//!
//! This crate is internal to apex. Its interface changes without notice.

mod binding;
mod facts;
mod find;
mod record;
mod rules;
pub mod section;
mod shape;
mod task;
mod verdict;

use std::path::PathBuf;

use apex_model::rule::RuleInfo;
use apex_model::{Analysis, Availability, Source};
use apex_workspace::{Analyzer, Contribution, Needs, Prepared, Scan};

use facts::Facts;
use find::Found;

pub use find::verify_file;
pub use record::Note;
pub use task::Task;
pub use verdict::{Status, Verdict, verify};

pub const NAME: &str = "agent-runs";

pub struct AgentRuns {
    log_paths: Vec<PathBuf>,
}

impl AgentRuns {
    pub fn new(log_paths: Vec<PathBuf>) -> Self {
        Self { log_paths }
    }
}

impl Analyzer for AgentRuns {
    fn name(&self) -> &'static str {
        NAME
    }

    fn source(&self) -> Source {
        Source::AgentLogs
    }

    fn needs(&self) -> Needs {
        Needs { commands: true, context: true, ..Needs::default() }
    }

    fn rules(&self) -> Vec<&'static RuleInfo> {
        rules::infos()
    }

    fn prepare<'a>(&'a self, scan: &'a Scan) -> Prepared<'a> {
        let exported = find::exported(&self.log_paths, &scan.workspace.files);
        let revision = exported.revision();
        Prepared::new(move || contributions(scan, &exported)).having_read(revision)
    }
}

fn contributions(scan: &Scan, exported: &Found) -> Availability<Vec<Contribution>> {
    let found = [&find::committed(&scan.workspace.files), exported];
    if found.iter().all(|found| found.runs.is_empty() && found.gaps.is_empty()) {
        return Ok(Vec::new());
    }
    let facts = Facts::new(scan.workspace, found.iter().flat_map(|found| &found.runs));
    let mut analysis = Analysis { problems: rules::check_all(&facts), ..Analysis::default() };
    analysis.scope.measure("run_records", facts.runs.len());
    analysis.scope.gaps = found.iter().flat_map(|found| found.gaps.clone()).collect();
    analysis.section = serde_json::to_value(section::build(&facts)).ok().filter(|_| !facts.runs.is_empty());
    Ok(vec![Contribution { contributor: None, tools: vec!["plangate".to_owned()], analysis }])
}
