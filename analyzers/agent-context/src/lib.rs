//! The agent-context analyzer: is what agents are told true, and enough?
//!
//! This crate is internal to apex. Its interface changes without notice.

mod checks_run;
mod editing;
mod facts;
mod rules;
mod symbols;
mod toolchains;

use apex_model::rule::RuleInfo;
use apex_model::{Analysis, Availability, Source};
use apex_workspace::{Analyzer, Needs, Prepared, Scan};

use facts::Facts;

pub struct AgentContext;

impl Analyzer for AgentContext {
    fn name(&self) -> &'static str {
        "agent-context"
    }

    fn source(&self) -> Source {
        Source::AgentContext
    }

    fn needs(&self) -> Needs {
        Needs { history: true, context: true, commands: true, ..Needs::default() }
    }

    fn rules(&self) -> Vec<&'static RuleInfo> {
        rules::infos()
    }

    fn prepare<'a>(&'a self, scan: &'a Scan) -> Prepared<'a> {
        Prepared::one_report(|| analyze(scan))
    }
}

fn analyze(scan: &Scan) -> Availability<Analysis> {
    let facts = Facts::collect(scan.workspace)?;
    let mut analysis =
        Analysis { problems: rules::check_all(&facts), facts: checks_run::collect(&facts), ..Analysis::default() };
    analysis.scope.measure("instruction_files", facts.guides.len());
    analysis.scope.measure("path_references", facts.guides.iter().map(|guide| guide.paths.len()).sum());
    analysis.scope.measure("command_references", facts.guides.iter().map(|guide| guide.calls.len()).sum());
    // Most proofs are commits, so missing history means missed findings.
    analysis.scope.gaps = scan.workspace.history().map_or_else(|gap| vec![gap], |history| history.gaps.clone());
    analysis.scope.skipped = facts.commands.skipped.clone();
    Ok(analysis)
}
