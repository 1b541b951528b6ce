//! Tries each source, and says what would make it readable.

use std::path::Path;

use anyhow::Result;
use apex_files::Location;
use apex_model::{Availability, Gap, Reason, Source, isolated};
use apex_workspace::{Analyzer, Needs, Remedy, Scan};
use jiff::Timestamp;
use serde::Serialize;

use crate::external::Program;
use crate::remedy::remedy;
use crate::settings::Settings;
use crate::{scan, store};

#[derive(Serialize)]
pub struct Check {
    /// An analyzer, or `output`.
    pub name: String,
    pub state: State,
    pub problems: Vec<Obstacle>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Ok,
    Partial,
    Unavailable,
    /// Optional evidence that this repository does not have.
    Absent,
}

#[derive(Serialize)]
pub struct Obstacle {
    #[serde(flatten)]
    pub gap: Gap,
    pub fix: Option<Remedy>,
}

pub fn examine(location: Location, settings: &Settings, now: Timestamp) -> Result<Vec<Check>> {
    let output = writable(&settings.out_folder(&location), settings.out.is_none());
    let workspace = scan::open(location, settings, Needs::ALL)?;
    let scan = Scan { workspace: &workspace, now, offline: settings.offline };
    let probe = |analyzer: &dyn Analyzer| match settings.analyzers.contains(&analyzer.name()) {
        true => isolated(|| analyzer.probe(&scan)),
        false => Err(scan::left_out()),
    };
    let analyzers = settings.built_in_analyzers();
    let mut checks: Vec<Check> = analyzers
        .iter()
        .map(|analyzer| check(analyzer.name(), Some(analyzer.source()), probe(analyzer.as_ref())))
        .collect();
    for program in settings.external.iter().map(|named| Program::find(named, &workspace.location.root)) {
        checks.push(check(&program.name(), Some(program.source()), program.path.clone().map(|_| Some(Vec::new()))));
    }
    checks.push(check("output", None, output.map(|()| Some(Vec::new()))));
    Ok(checks)
}

fn check(name: &str, source: Option<Source>, outcome: Availability<Option<Vec<Gap>>>) -> Check {
    let (state, gaps) = match outcome {
        Ok(None) => (State::Absent, Vec::new()),
        Ok(Some(gaps)) => (if gaps.is_empty() { State::Ok } else { State::Partial }, gaps),
        Err(gap) => (State::Unavailable, vec![gap]),
    };
    let elsewhere = Remedy { advice: "Choose another folder.", command: Some("apex scan --out DIR") };
    let problem =
        |gap: Gap| Obstacle { fix: if source.is_some() { remedy(name, gap.reason) } else { Some(elsewhere) }, gap };
    Check { name: name.to_owned(), state, problems: gaps.into_iter().map(problem).collect() }
}

/// It leaves nothing behind, not even the folder.
fn writable(out: &Path, is_default: bool) -> Availability<()> {
    let refuse = |cause: String| Gap::new(Reason::NoPermission, cause);
    if is_default && out.is_symlink() {
        return Err(refuse(format!("{} is a symlink, which apex does not follow", out.display())));
    }
    store::refuse_newer(out).map_err(|error| refuse(error.to_string()))?;
    let nearest = out.ancestors().find(|folder| folder.exists()).unwrap_or(Path::new("."));
    tempfile::tempfile_in(nearest)
        .map(drop)
        .map_err(|error| refuse(format!("cannot write to {}: {}", nearest.display(), error.kind())))
}
