//! The agent-context analyzer: is what agents are told true, and enough?
//!
//! This crate is internal to apex. Its interface changes without notice.

mod facts;
mod rules;

use apex_core::analyzer::{Analyzer, Availability, Scan};
use apex_core::model::{Analysis, Source};
use apex_core::repo::Needs;
use apex_core::rule::RuleInfo;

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

    fn analyze(&self, scan: &Scan) -> Availability<Analysis> {
        let facts = Facts::collect(scan.repo)?;
        let mut analysis = Analysis { insights: rules::check_all(&facts), ..Analysis::default() };
        analysis.scope.measure("instruction_files", facts.context.instructions().count());
        Ok(analysis)
    }
}
