//! Resolves what a scan depends on, runs the analyzers side by side, and turns what they found into reports.

mod accept;
mod adopt;
mod finish;
mod harvest;
mod progress;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use apex_files::cache::Cache;
use apex_files::{ListOptions, Location};
use apex_model::scan::ScanIdentity;
use apex_model::trend::Past;
use apex_model::{SCHEMA_VERSION, ScanRecord, StoredReport, isolated};
use apex_workspace::{Analyzer, Needs, Repo, Scan, ViewOptions};
use jiff::Timestamp;
use rayon::prelude::*;

use crate::external::{Checkout, Outcome, Program};
use crate::settings::Settings;
use crate::snapshot::{Ingredients, Snapshot};
use crate::store;
use crate::store::team::{self, Shelf};
use harvest::Harvest;

pub use harvest::left_out;
pub use progress::Progress;

pub struct Scanned {
    pub record: ScanRecord,
    pub reports: Vec<StoredReport>,
    /// The content of `snapshot.json`.
    pub snapshot: String,
    pub warnings: Vec<String>,
}

/// The parts of the repository that `needs` names, under these settings.
pub fn view(location: Location, settings: &Settings, needs: Needs) -> Result<Repo> {
    let output = settings.out_folder(&location).canonicalize().ok().and_then(|out| location.relative(&out));
    let cache = settings.cache.as_ref().map(|folder| Cache::open(folder, &location.root, &crate::build::hash()));
    let cache = Arc::new(cache.unwrap_or_default());
    let options = ViewOptions {
        window: settings.since.clone(),
        files: ListOptions { exclude: settings.exclude.clone(), output, cache },
    };
    let root = location.root.display().to_string();
    Repo::build(location, &options, needs).with_context(|| format!("cannot read {root}"))
}

pub fn run(
    analyzers: &[Box<dyn Analyzer>],
    location: Location,
    settings: &Settings,
    shelf: &mut Shelf,
    now: Timestamp,
    progress: &Progress,
) -> Result<Scanned> {
    let (chosen, unchosen): (Vec<&dyn Analyzer>, Vec<_>) =
        analyzers.iter().map(Box::as_ref).partition(|found| settings.analyzers.contains(&found.name()));
    let needs = chosen.iter().map(|analyzer| analyzer.needs()).fold(Needs::default(), Needs::union);
    let repo = progress.during("repository", || view(location, settings, needs))?;
    let scan = Scan { repo: &repo, now, offline: settings.offline };

    let mut outside = progress.during("logs", || resolve(&chosen, &scan));
    let logs = chosen.iter().find(|analyzer| analyzer.name() == apex_agent_logs::NAME);
    outside.extend(logs.map(|logs| adopt::resolve(shelf, *logs, &scan)).transpose()?.flatten());
    let programs: Vec<Program> =
        settings.external.iter().map(|named| Program::find(named, &repo.location.root)).collect();
    let external = programs.iter().map(|program| (program.name(), program.hash())).collect();
    let ingredients = Ingredients { built_in: &settings.analyzers, external, settings: settings.revision(), outside };
    let snapshot = Snapshot::take(&repo, ingredients, now)?;
    let document = store::to_json(&snapshot.document)?;

    let mut harvest = Harvest::new(&scan, settings, &snapshot.scan_id);
    let (built_in, external) = std::thread::scope(|scope| {
        let external = scope.spawn(|| run_programs(&programs, &scan, &document, progress));
        let analyze = |analyzer: &&dyn Analyzer| progress.during(analyzer.name(), || harvest.analyze(*analyzer));
        (chosen.par_iter().with_max_len(1).map(analyze).collect::<Vec<_>>(), external.join().unwrap_or_default())
    });
    unchosen.iter().for_each(|analyzer| harvest.leave_out(*analyzer));
    chosen
        .iter()
        .zip(built_in)
        .for_each(|(analyzer, outcome)| harvest.add(analyzer.name(), analyzer.source(), outcome));
    programs.iter().zip(external).for_each(|(program, outcome)| harvest.add_external(program, outcome));

    let Harvest { mut reports, mut unavailable, silent, warnings, .. } = harvest;
    let mut logs_left_out = Vec::new();
    if logs.is_some() {
        let mut adopted = adopt::checked_copies(shelf, &scan, settings, &mut unavailable);
        team::enrol(&snapshot.scan_id, &reports, &mut adopted);
        reports.extend(adopted);
    } else {
        logs_left_out.extend(shelf.reports.values().map(|report| report.metadata.scan_id.clone()));
    }
    let scan = identify(&repo.location, now, snapshot);
    repo.files.cache().save();
    // Freeing it piece by piece would take a tenth of a rescan, and the process is about to end.
    std::mem::forget(repo);
    let disabled = settings.rules.iter().filter(|(_, rule)| rule.enabled == Some(false));
    let rules_disabled = disabled.map(|(id, _)| id.clone()).collect();
    let (baseline, past) = (None, Past::default());
    let record = ScanRecord {
        schema_version: SCHEMA_VERSION,
        scan,
        unavailable,
        silent,
        rules_disabled,
        logs_left_out,
        baseline,
        past,
    };
    Ok(Scanned { record, reports, snapshot: document, warnings })
}

/// The revision of all that the analyzers read outside the repository, each under its analyzer's name.
fn resolve(chosen: &[&dyn Analyzer], scan: &Scan) -> BTreeMap<String, String> {
    let mut outside = BTreeMap::new();
    for analyzer in chosen {
        for input in isolated(|| Ok(analyzer.resolve(scan))).unwrap_or_default() {
            let id = if input.id == analyzer.name() {
                input.id.to_owned()
            } else {
                format!("{}/{}", analyzer.name(), input.id)
            };
            outside.insert(id, input.revision);
        }
    }
    outside
}

/// Each waits on a thread of its own, so that none takes a core from the built-in analyzers.
fn run_programs(programs: &[Program], scan: &Scan, snapshot: &str, progress: &Progress) -> Vec<Outcome> {
    if programs.is_empty() {
        return Vec::new();
    }
    let checkout = &Checkout::of(scan.repo);
    std::thread::scope(|scope| {
        let start = |program| {
            scope.spawn(move || progress.during(&Program::name(program), || program.run(scan, checkout, snapshot)))
        };
        let running: Vec<_> = programs.iter().map(start).collect();
        running
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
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
    use apex_model::Availability;
    use apex_model::Reason;
    use apex_model::rule::RuleInfo;
    use apex_model::{Analysis, Source};
    use apex_workspace::testing::TestRepo;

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
        let Scanned { record, reports, .. } =
            run(&analyzers, location, &settings, &mut Shelf::default(), Timestamp::UNIX_EPOCH, &Progress::new(false))
                .unwrap();
        assert_eq!(reports.iter().map(|stored| stored.file.as_str()).collect::<Vec<_>>(), ["reports/git-history.json"]);
        let gap = record.unavailable.iter().find(|gap| gap.source == Source::SourceCode).unwrap();
        assert_eq!(gap.reason, Reason::Crashed);
        assert!(!gap.detail.contains("text from the repository"));
    }
}
