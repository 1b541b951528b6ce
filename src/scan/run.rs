//! One scan: takes the snapshot, runs the analyzers and adopts the team's reports.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use anyhow::Result;
use apex_files::Location;
use apex_model::scan::ScanIdentity;
use apex_model::{Availability, EvidenceType, ScanRecord, StoredReport, answers, isolated};
use apex_workspace::{Analyzer, Prepared, Scan, Workspace};
use jiff::Timestamp;
use rayon::prelude::*;
use tracing::info;

use super::reviews::Reviews;
use super::{accept, adopt, programs};
use crate::external::Program;
use crate::scan::progress::Progress;
use crate::scan::results::Results;
use crate::settings::Settings;
use crate::snapshot::{OtherInputs, Snapshot};
use crate::store::team::{self, TeamReports};
use crate::store::{self};

pub struct Scanned {
    pub record: ScanRecord,
    pub reports: Vec<StoredReport>,
    /// The content of `snapshot.json`.
    pub snapshot: String,
    pub warnings: Vec<String>,
}

/// The analyzers that the settings choose.
pub fn chosen<'a>(analyzers: &'a [Box<dyn Analyzer>], settings: &Settings) -> Vec<&'a dyn Analyzer> {
    analyzers.iter().map(Box::as_ref).filter(|analyzer| settings.analyzers.contains(&analyzer.name())).collect()
}

/// The workspace has the parts that the chosen analyzers need.
pub fn run(
    analyzers: &[Box<dyn Analyzer>],
    workspace: &Workspace,
    settings: &Settings,
    team_reports: &mut TeamReports,
    now: Timestamp,
    progress: &Progress,
) -> Result<Scanned> {
    let (chosen, scan) = (chosen(analyzers, settings), Scan { workspace, now, offline: settings.offline });
    let prepared: Vec<_> =
        chosen.iter().map(|analyzer| progress.during(analyzer.name(), || prepare(*analyzer, &scan))).collect();
    let programs: Vec<Program> =
        settings.external.iter().map(|named| Program::find(named, &workspace.location.root)).collect();
    let reviews = Reviews::read(&workspace.location, settings, team_reports)?;
    let other_inputs = OtherInputs {
        built_in: &settings.analyzers,
        external: programs.iter().map(|program| (program.name(), program.hash())).collect(),
        settings: settings.revision(),
        models: settings.skills.models(),
        outside: outside(&chosen, &prepared, team_reports)?.into_iter().chain(reviews.revisions()?).collect(),
    };
    let snapshot = Snapshot::take(workspace, other_inputs, now)?;
    let document = store::to_json(&snapshot.document)?;

    let mut results = Results::new(&scan, settings, &snapshot.scan_id);
    let (built_in, external) = std::thread::scope(|scope| {
        let external = scope.spawn(|| programs::run_all(&programs, &scan, &document, progress));
        let analyze = |(analyzer, prepared): (&&dyn Analyzer, _)| {
            progress.during(analyzer.name(), || results.analyze(*analyzer, prepared))
        };
        let built_in: Vec<_> = chosen.par_iter().zip(prepared).with_max_len(1).map(analyze).collect();
        (built_in, external.join().unwrap_or_default())
    });
    let unchosen = analyzers.iter().filter(|analyzer| !settings.analyzers.contains(&analyzer.name()));
    unchosen.for_each(|analyzer| results.leave_out(analyzer.as_ref()));
    chosen
        .iter()
        .zip(built_in)
        .for_each(|(analyzer, outcome)| results.add(analyzer.name(), analyzer.source(), outcome));
    programs.iter().zip(external).for_each(|(program, outcome)| results.add_external(program, outcome));
    if let Some(analysis) = reviews.analysis(workspace) {
        results.add_review(analysis);
    }
    let Results { mut reports, unavailable, silent, warnings, .. } = results;

    let identity = identify(&workspace.location, now, snapshot);
    let mut record = ScanRecord { unavailable, silent, view: workspace.view(), ..ScanRecord::new(identity) };
    if let Some(analyzer) = chosen.iter().find(|analyzer| analyzer.team().is_some()) {
        let mut adopted = adopt::checked_copies(team_reports, *analyzer, &scan, settings, &mut record.unavailable);
        team::count_sessions_once(&record.scan.scan_id, &reports, &mut adopted);
        reports.extend(adopted);
    } else {
        record.logs_left_out = team_reports.reports.values().map(|report| report.metadata.scan_id.clone()).collect();
    }
    measure_cited(&chosen, &mut reports, &scan);
    add_settings(&mut record, settings, &reports, workspace);
    Ok(Scanned { record, reports, snapshot: document, warnings })
}

fn prepare<'a>(analyzer: &'a dyn Analyzer, scan: &'a Scan) -> Availability<Prepared<'a>> {
    let start = Instant::now();
    let prepared = isolated(|| Ok(answers::aside(|| analyzer.prepare(scan))))?;
    if prepared.revision.as_ref().is_some_and(|revision| revision != crate::snapshot::NONE) {
        info!("{} read its input from outside the repository in {:.0?}", analyzer.name(), start.elapsed());
    }
    Ok(prepared)
}

/// The revision of all that is read outside the repository, each under its analyzer's name.
fn outside(
    chosen: &[&dyn Analyzer],
    prepared: &[Availability<Prepared>],
    team_reports: &mut TeamReports,
) -> Result<BTreeMap<String, String>> {
    let mut outside = BTreeMap::new();
    for (analyzer, prepared) in chosen.iter().zip(prepared) {
        let (name, prepared) = (analyzer.name(), prepared.as_ref().ok());
        outside.extend(prepared.and_then(|prepared| Some((name.to_owned(), prepared.revision.clone()?))));
        if analyzer.team().is_some() {
            let adopted = adopt::drop_replaced(team_reports, prepared.map_or(&[], |prepared| &prepared.contributors))?;
            outside.extend(adopted.map(|revision| (format!("{name}/adopted"), revision)));
        }
    }
    Ok(outside)
}

/// Tells each analyzer of the commits that any report cites for a finding. A merge knows no authors.
fn measure_cited(chosen: &[&dyn Analyzer], reports: &mut [StoredReport], scan: &Scan) {
    let commits: BTreeSet<String> = (reports.iter().flat_map(|stored| &stored.report.analysis.problems))
        .filter(|problem| problem.accepted.is_none() && problem.quiet.is_none() && !problem.is_past_limit())
        .flat_map(|problem| &problem.evidence)
        .filter(|cited| cited.kind == EvidenceType::GitLog)
        .map(|commit| commit.location.clone())
        .collect();
    for StoredReport { report, .. } in reports {
        if let Some(analyzer) = chosen.iter().find(|analyzer| analyzer.name() == report.metadata.analyzer) {
            analyzer.measure_cited(&mut report.analysis, &commits, scan);
        }
    }
}

/// A merge sees neither the settings nor the repository, and its rules must obey both.
fn add_settings(record: &mut ScanRecord, settings: &Settings, reports: &[StoredReport], workspace: &Workspace) {
    let disabled = settings.rules.iter().filter(|(_, rule)| rule.enabled == Some(false));
    record.rules_disabled = disabled.map(|(id, _)| id.clone()).collect();
    record.review_gates = settings.review_gates;
    record.prices = settings.prices.clone();
    record.rule_impacts = settings.rules.iter().filter_map(|(id, rule)| Some((id.clone(), rule.impact?))).collect();
    let facts = reports.iter().flat_map(|stored| &stored.report.analysis.facts);
    let cited = facts.filter(|fact| fact.kind.is_need()).map(|fact| &fact.evidence[..]);
    record.acceptances = accept::around(cited, &settings.accept, &workspace.files);
}

fn identify(location: &Location, now: Timestamp, snapshot: Snapshot) -> ScanIdentity {
    let git = location.git.as_ref().ok();
    ScanIdentity {
        scan_id: snapshot.scan_id,
        repository: location.name(),
        generated_at: now,
        apex_version: crate::build::VERSION.to_owned(),
        commit: git.and_then(|git| git.head()).map(|id| id.to_string()),
        remote: git.and_then(|git| git.remote()).map(|remote| format!("https://{}/{}", remote.host, remote.path)),
        folder: location.folder.clone(),
        snapshot: Some(snapshot.inputs),
    }
}

#[cfg(test)]
mod tests {
    use crate::registry;

    use apex_model::Reason;
    use apex_model::Source;
    use apex_model::rule::RuleInfo;
    use apex_workspace::testing::TestRepo;

    use apex_workspace::Needs;

    use super::*;

    struct Panics;

    impl Analyzer for Panics {
        fn name(&self) -> &'static str {
            "source-code"
        }
        fn source(&self) -> Source {
            Source::SourceCode
        }
        fn needs(&self) -> Needs {
            Needs::default()
        }
        fn rules(&self) -> Vec<&'static RuleInfo> {
            Vec::new()
        }
        fn prepare<'a>(&'a self, _: &'a Scan) -> Prepared<'a> {
            Prepared::new(|| panic!("text from the repository"))
        }
    }

    #[test]
    fn an_analyzer_that_panics_is_unavailable_and_the_others_finish() {
        let repo = TestRepo::with(&[("a.py", "")]);
        let settings = Settings { analyzers: registry::names(), ..Settings::default() };
        let analyzers: Vec<Box<dyn Analyzer>> = vec![Box::new(Panics), Box::new(apex_git_history::GitHistory)];

        let Scanned { record, reports, .. } = run(
            &analyzers,
            &repo.open(),
            &settings,
            &mut TeamReports::default(),
            Timestamp::UNIX_EPOCH,
            &Progress::new(false),
        )
        .unwrap();
        assert_eq!(reports.iter().map(|stored| stored.file.as_str()).collect::<Vec<_>>(), ["reports/git-history.json"]);
        let gap = record.unavailable.iter().find(|gap| gap.source == Source::SourceCode).unwrap();
        assert_eq!(gap.reason, Reason::Crashed);
        assert!(!gap.detail.contains("text from the repository"));
    }
}
