//! The context-inventory analyzer: what exists for agents, who loads it, and when.
//!
//! This crate is internal to apex. Its interface changes without notice.

mod facts;
mod hook_code;
mod hooks;
pub mod inventory;
mod permissions;
mod rules;
mod upkeep;

use apex_model::rule::RuleInfo;
use apex_model::{Analysis, Availability, Problem, Source};
use apex_workspace::change::{ChangeSet, Earlier};
use apex_workspace::{Analyzer, Needs, Prepared, Scan, Workspace};

use facts::Facts;

pub struct ContextInventory;

impl Analyzer for ContextInventory {
    fn name(&self) -> &'static str {
        "context-inventory"
    }

    fn source(&self) -> Source {
        Source::ContextInventory
    }

    fn needs(&self) -> Needs {
        Needs { context: true, history: true, ..Needs::default() }
    }

    fn rules(&self) -> Vec<&'static RuleInfo> {
        rules::infos()
    }

    fn check(&self, change: &ChangeSet) -> Option<Availability<Vec<Problem>>> {
        Some(broken_by(change))
    }

    fn prepare<'a>(&'a self, scan: &'a Scan) -> Prepared<'a> {
        Prepared::one_report(|| analyze(scan))
    }
}

fn analyze(scan: &Scan) -> Availability<Analysis> {
    let context = scan.workspace.context()?;
    let mut analysis = Analysis { problems: rules::check_all(&Facts::collect(scan.workspace)?), ..Analysis::default() };
    let inventory = inventory::build(scan.workspace, context, &analysis.problems);
    analysis.scope.measure("context_files", inventory.files.len());
    analysis.scope.skipped = context.skipped.clone();
    analysis.context_inventory = serde_json::to_value(inventory).ok();
    Ok(analysis)
}

/// Only an edit to a context file, or the removal of what one names, can break it.
fn broken_by(change: &ChangeSet) -> Availability<Vec<Problem>> {
    let (after, context) = (&change.after, change.after.context()?);
    if after.files.since_commit().removed.is_empty() && change.files.keys().all(|file| context.get(file).is_none()) {
        return Ok(Vec::new());
    }
    let mut problems = rules::broken(&Facts::collect(after)?);
    if !problems.is_empty() {
        let analyze = |before: &Workspace| Ok(Earlier::of(&rules::broken(&Facts::collect(before)?), &before.files));
        let earlier = change.earlier("context-inventory", analyze)?;
        problems.retain(|problem| !change.had(&earlier, problem));
    }
    Ok(problems)
}
