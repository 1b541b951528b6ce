//! Runs the analyzers side by side, and turns what they found into reports.

mod accept;
mod adopt;
mod finish;
mod progress;
pub mod registry;

use anyhow::{Context, Result};
use apex_core::analyzer::{Analyzer, Contribution, Scan, isolated};
use apex_core::digest;
use apex_core::model::{Gap, Reason, Report, ReportMetadata, SCHEMA_VERSION, Source};
use apex_core::repo::{Location, Needs, Repo, ViewOptions};
use jiff::Timestamp;
use rayon::prelude::*;

pub use progress::Progress;

use crate::findings::{ScanIdentity, SourceGap};
use crate::settings::Settings;
use crate::store::team::{self, Shelf};
use crate::store::{ScanRecord, StoredReport};

pub fn run(
    analyzers: &[Box<dyn Analyzer>],
    location: Location,
    settings: &Settings,
    shelf: &mut Shelf,
    now: Timestamp,
    progress: &Progress,
) -> Result<(ScanRecord, Vec<StoredReport>)> {
    let chosen: Vec<&dyn Analyzer> =
        analyzers.iter().map(Box::as_ref).filter(|found| settings.analyzers.contains(&found.name())).collect();
    let needs = chosen.iter().map(|analyzer| analyzer.needs()).fold(Needs::default(), Needs::union);
    let output = settings.out_folder(&location).canonicalize().ok().and_then(|out| location.relative(&out));
    let options = ViewOptions { window: settings.since.clone(), exclude: settings.exclude.clone(), output };
    let root = location.root.display().to_string();
    let repo = progress
        .during("repository", || Repo::build(location, &options, needs))
        .with_context(|| format!("cannot read {root}"))?;

    let scan = Scan { repo: &repo, now, offline: settings.offline };
    chosen.iter().for_each(|analyzer| _ = isolated(|| Ok(analyzer.resolve(&scan))));
    let analyze = |analyzer: &dyn Analyzer| {
        let finish = |part: Contribution| {
            let mut analysis = finish::finish(part.analysis, analyzer.source(), &repo, settings)?;
            analyzer.measure_kept(&mut analysis, &scan);
            Ok(Contribution { analysis, ..part })
        };
        isolated(|| analyzer.contributions(&scan)?.into_iter().map(finish).collect::<Result<Vec<_>, Gap>>())
    };
    let outcomes: Vec<_> =
        chosen.par_iter().map(|analyzer| progress.during(analyzer.name(), || analyze(*analyzer))).collect();

    let mut unavailable = absent_sources(analyzers, &chosen);
    let mut reports = Vec::new();
    for (analyzer, outcome) in chosen.iter().zip(outcomes) {
        match outcome {
            Ok(parts) => reports.extend(parts.into_iter().map(|part| stored(*analyzer, part, &scan))),
            Err(Gap { reason, detail }) => unavailable.push(SourceGap { source: analyzer.source(), reason, detail }),
        }
    }
    reports.iter().for_each(|stored| shelf.supersede(&stored.file));
    let (mut adopted, mut logs_left_out) = (Vec::new(), Vec::new());
    if settings.analyzers.contains(&apex_agent_logs::NAME) {
        unavailable.append(&mut shelf.gaps);
        match isolated(|| adopt::checked_copies(shelf, &scan, settings)) {
            Ok(copies) => adopted = copies,
            Err(Gap { reason, detail }) => unavailable.push(SourceGap { source: Source::AgentLogs, reason, detail }),
        }
    } else {
        logs_left_out.extend(shelf.reports.values().map(|report| report.metadata.scan_id.clone()));
    }

    let results: Vec<&Report> = reports.iter().chain(&adopted).map(|stored| &stored.report).collect();
    let identity = identify(&repo.location, now, &serde_json::to_vec(&(results, &unavailable))?);
    reports.iter_mut().for_each(|stored| stored.report.metadata.scan_id.clone_from(&identity.scan_id));
    team::enrol(&identity.scan_id, &reports, &mut adopted);
    reports.extend(adopted);
    Ok((
        ScanRecord { schema_version: SCHEMA_VERSION, scan: identity, unavailable, logs_left_out, baseline: None },
        reports,
    ))
}

/// The report still lacks its scan id, which is a hash of them all.
fn stored(analyzer: &dyn Analyzer, part: Contribution, scan: &Scan) -> StoredReport {
    let Contribution { contributor, tools, analysis } = part;
    let file = contributor.as_deref().map_or_else(|| format!("reports/{}.json", analyzer.name()), team::file_of);
    let metadata = ReportMetadata {
        scan_id: String::new(),
        origin_scan_id: None,
        data_source: analyzer.source(),
        analyzer: analyzer.name().to_owned(),
        repository: scan.repo.location.name(),
        generated_at: scan.now,
        contributor,
        tools,
    };
    StoredReport { file, report: Report { schema_version: SCHEMA_VERSION, metadata, analysis } }
}

/// The id is a hash, so that equal inputs and an equal clock give equal bytes.
fn identify(location: &Location, now: Timestamp, results: &[u8]) -> ScanIdentity {
    let git = location.git.as_ref().ok();
    let mut identity = ScanIdentity {
        scan_id: String::new(),
        repository: location.name(),
        generated_at: now,
        apex_version: env!("CARGO_PKG_VERSION").to_owned(),
        commit: git.and_then(|git| git.head()).map(|id| id.to_string()),
        remote: git.and_then(|git| git.remote()).map(|remote| format!("https://{}/{}", remote.host, remote.path)),
        folder: location.folder.clone(),
    };
    let hash = digest::sha256([format!("{identity:?}").as_bytes(), results].concat());
    identity.scan_id = uuid::Builder::from_custom_bytes(std::array::from_fn(|at| hash[at])).into_uuid().to_string();
    identity
}

fn absent_sources(all: &[Box<dyn Analyzer>], chosen: &[&dyn Analyzer]) -> Vec<SourceGap> {
    let absent = Source::ALL.into_iter().filter(|source| chosen.iter().all(|analyzer| analyzer.source() != *source));
    absent
        .map(|source| match all.iter().any(|analyzer| analyzer.source() == source) {
            true => SourceGap { source, reason: Reason::NotRun, detail: "left out by `only` or `skip`".to_owned() },
            false => SourceGap {
                source,
                reason: Reason::NotSupported,
                detail: "this version of apex cannot read it".to_owned(),
            },
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use apex_core::analyzer::Availability;
    use apex_core::model::Analysis;
    use apex_core::rule::RuleInfo;
    use apex_core::testing::TestRepo;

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
        fn analyze(&self, _: &Scan) -> Availability<Analysis> {
            panic!("text from the repository")
        }
    }

    #[test]
    fn an_analyzer_that_panics_is_unavailable_and_the_others_finish() {
        let repo = TestRepo::with(&[("a.py", "")]);
        let settings = Settings { analyzers: registry::names(), ..Settings::default() };
        let analyzers: Vec<Box<dyn Analyzer>> = vec![Box::new(Panics), Box::new(apex_git_history::GitHistory)];
        let location = Location::find(repo.path()).unwrap();
        let (record, reports) =
            run(&analyzers, location, &settings, &mut Shelf::default(), Timestamp::UNIX_EPOCH, &Progress::new(false))
                .unwrap();
        assert_eq!(reports.iter().map(|stored| stored.file.as_str()).collect::<Vec<_>>(), ["reports/git-history.json"]);
        let gap = record.unavailable.iter().find(|gap| gap.source == Source::SourceCode).unwrap();
        assert_eq!(gap.reason, Reason::Crashed);
        assert!(!gap.detail.contains("text from the repository"));
    }
}
