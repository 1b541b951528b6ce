//! The git-history analyzer: where does work go wrong?
//!
//! This crate is internal to apex. Its interface changes without notice.

mod derived;
mod facts;
mod links;
mod rules;

use std::collections::BTreeSet;

use apex_files::git::ObjectId;
use apex_history::{Commit, History};
use apex_model::rule::RuleInfo;
use apex_model::{Analysis, Availability, Problem, Reason, Source};
use apex_workspace::change::ChangeSet;
use apex_workspace::{Analyzer, Needs, Prepared, Remedy, Scan, heat};

use facts::Facts;
use rules::companion_left_out;

pub struct GitHistory;

impl Analyzer for GitHistory {
    fn name(&self) -> &'static str {
        "git-history"
    }

    fn source(&self) -> Source {
        Source::GitHistory
    }

    fn needs(&self) -> Needs {
        Needs::ALL
    }

    fn rules(&self) -> Vec<&'static RuleInfo> {
        rules::infos()
    }

    fn rules_about_changes(&self) -> Vec<&'static RuleInfo> {
        vec![&companion_left_out::INFO]
    }

    fn check(&self, change: &ChangeSet) -> Option<Availability<Vec<Problem>>> {
        Some(change.after.history().map(|history| companion_left_out::check(change, history)))
    }

    fn prepare<'a>(&'a self, scan: &'a Scan) -> Prepared<'a> {
        Prepared::one_report(|| analyze(scan))
    }

    fn remedy(&self, reason: Reason) -> Option<Remedy> {
        (reason == Reason::Unreadable).then_some(Remedy { advice: "See what git says.", command: Some("git fsck") })
    }

    fn measure_cited(&self, analysis: &mut Analysis, commits: &BTreeSet<String>, scan: &Scan) {
        let Ok(history) = scan.workspace.history() else { return };
        // The commit that broke a guide is often older than the window, though its author is still at work.
        let ids: BTreeSet<ObjectId> = commits.iter().filter_map(|id| id.parse().ok()).collect();
        let cited = history.all().iter().filter(|commit| ids.contains(&commit.id));
        let cited: BTreeSet<usize> = cited.map(|commit| commit.author).collect();
        analysis.scope.measure("commit_authors_impacted", cited.intersection(&authors(history)).count());
    }
}

/// The people who committed in the window.
fn authors(history: &History) -> BTreeSet<usize> {
    history.in_window().filter(|commit| !commit.is_bot).map(|commit| commit.author).collect()
}

fn analyze(scan: &Scan) -> Availability<Analysis> {
    let facts = Facts::collect(scan.workspace)?;
    let mut analysis = Analysis { problems: rules::check_all(&facts), ..Analysis::default() };
    let history = facts.history;
    heat::add_to(&mut analysis, &heat::ranking(scan.workspace), scan.workspace);
    let worked = history.worked_files().filter(|file| facts.files.is_scanned(file));
    analysis.activity = worked.map(|file| (file.to_owned(), history.activity(file))).collect();
    analysis.scope.gaps = history.gaps.clone();
    let in_window = |wanted: fn(&Commit) -> bool| history.in_window().filter(|commit| wanted(commit)).count();
    for (metric, value) in [
        ("commits_in_window", in_window(|_| true)),
        ("commits_analyzed", facts.work.len()),
        ("merge_commits", in_window(|commit| commit.is_merge)),
        ("bot_commits", in_window(|commit| commit.is_bot)),
        ("fix_commits", in_window(|commit| commit.is_work() && commit.is_fix())),
        ("agent_commits", in_window(|commit| commit.is_work() && commit.agent.is_some())),
        ("authors_seen", authors(history).len()),
    ] {
        analysis.scope.measure(metric, value);
    }
    Ok(analysis)
}
