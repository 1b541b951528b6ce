//! The agent-context analyzer: is what agents are told true, and enough?
//!
//! This crate is internal to apex. Its interface changes without notice.

mod catch_ups;
mod checks_run;
mod claims;
mod editing;
mod facts;
mod first_guide;
mod harm;
mod kept_search;
mod made_false;
mod model;
mod rules;
mod search;
mod searcher;
mod suites;

use apex_guides::ContextFile;
use apex_model::claim::{Claim, ClaimCounts, GuideClaims};
use apex_model::rule::RuleInfo;
use apex_model::{Analysis, Availability, Problem, Source};
use apex_workspace::Workspace;
use apex_workspace::change::ChangeSet;
use apex_workspace::{Analyzer, Needs, Prepared, Scan};

use facts::Facts;

use crate::claims::Claims;
use crate::model::Model;

pub struct AgentContext;

impl Analyzer for AgentContext {
    fn name(&self) -> &'static str {
        "agent-context"
    }

    fn source(&self) -> Source {
        Source::AgentContext
    }

    fn needs(&self) -> Needs {
        Needs::ALL
    }

    fn rules(&self) -> Vec<&'static RuleInfo> {
        rules::infos()
    }

    fn check(&self, change: &ChangeSet) -> Option<Availability<Vec<Problem>>> {
        Some(made_false::by(change))
    }

    fn prepare<'a>(&'a self, scan: &'a Scan) -> Prepared<'a> {
        Prepared::one_report(|| analyze(scan))
    }
}

/// The lines that a guide needs and no guide has yet, as Markdown. Empty if there are none.
pub fn missing_guide(workspace: &Workspace) -> Availability<String> {
    first_guide::checked(workspace)
}

/// The claims of all guides, and of `also` whatever it is.
pub fn claims(workspace: &Workspace, also: Option<&ContextFile>) -> Availability<Vec<Claim>> {
    let model = Model::read(workspace, also)?;
    Ok(Claims::check(&model).list())
}

fn analyze(scan: &Scan) -> Availability<Analysis> {
    let model = Model::read(scan.workspace, None)?;
    let facts = Facts { model: &model, claims: Claims::check(&model) };
    let without_problems = || {
        let claims = facts.claims.list();
        Analysis {
            facts: checks_run::collect(&facts),
            claims: Some(ClaimCounts::of(&claims)),
            guides: GuideClaims::of(&claims),
            ..Analysis::default()
        }
    };
    let (problems, mut analysis) = rayon::join(|| rules::check_all(&facts), without_problems);
    analysis.problems = problems;
    let always_on = facts.context.agents_in_use.iter().map(|agent| facts.context.always_on_tokens(*agent)).max();
    analysis.scope.measure("always_on_tokens", always_on.unwrap_or(0) as usize);
    analysis.scope.measure("instruction_files", facts.guides.len());
    analysis.scope.measure("path_references", facts.guides.iter().map(|guide| guide.paths.len()).sum());
    analysis.scope.measure("command_references", facts.guides.iter().map(|guide| guide.calls.len()).sum());
    // Most proofs are commits, so missing history means missed findings.
    analysis.scope.gaps = scan.workspace.history().map_or_else(|gap| vec![gap], |history| history.gaps.clone());
    analysis.scope.skipped = facts.commands.skipped.clone();
    Ok(analysis)
}
