//! The source-code analyzer: can an agent find its way, and check its work?
//!
//! This crate is internal to apex. Its interface changes without notice.

mod changes;
mod facts;
mod needs;
mod rules;
mod usage;

use apex_files::Role;
use apex_model::Problem;
use apex_model::rule::RuleInfo;
use apex_model::{Analysis, Availability, Source};
use apex_workspace::change::ChangeSet;
use apex_workspace::{Analyzer, Needs, Prepared, Scan, heat};

use facts::Facts;

pub struct SourceCode;

impl Analyzer for SourceCode {
    fn name(&self) -> &'static str {
        "source-code"
    }

    fn source(&self) -> Source {
        Source::SourceCode
    }

    fn needs(&self) -> Needs {
        Needs::ALL
    }

    fn rules(&self) -> Vec<&'static RuleInfo> {
        rules::infos()
    }

    fn rules_about_changes(&self) -> Vec<&'static RuleInfo> {
        changes::infos()
    }

    fn check(&self, change: &ChangeSet) -> Option<Availability<Vec<Problem>>> {
        Some(changes::check(change))
    }

    fn prepare<'a>(&'a self, scan: &'a Scan) -> Prepared<'a> {
        Prepared::one_report(|| analyze(scan))
    }
}

fn analyze(scan: &Scan) -> Availability<Analysis> {
    let ranked = heat::ranking(scan.workspace);
    let facts = Facts::collect(scan.workspace, &ranked)?;
    let (problems, needs) = rayon::join(|| rules::check_all(&facts), || needs::collect(&facts));
    let mut analysis = Analysis { problems, facts: needs, ..Analysis::default() };
    heat::add_to(&mut analysis, &ranked, scan.workspace);
    if let Some(history) = facts.history {
        let weighed = analysis.problems.iter().filter_map(|problem| problem.weigh_by.as_ref());
        analysis.activity = weighed.map(|file| (file.clone(), history.activity(file))).collect();
    }
    let scope = &mut analysis.scope;
    scope.skipped = [
        facts.files.skipped(),
        facts.sources.skipped.clone(),
        facts.unparsable.clone(),
        facts.commands.skipped.clone(),
    ]
    .concat();
    scope.measure("files_skipped", scope.skipped.len());
    scope.measure("files_seen", facts.files.under(facts.files.scanned_folder()).len());
    scope.measure("files_parsed", facts.sources.all().len() - facts.unparsable.len());
    for (metric, role) in [
        ("source_files", Role::Source),
        ("test_files", Role::Test),
        ("generated_files", Role::Generated),
        ("vendored_files", Role::Vendored),
    ] {
        scope.measure(metric, facts.files.with_role(role).count());
    }
    Ok(analysis)
}
