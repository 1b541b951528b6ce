//! `apex fix`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Error, Result};
use apex_files::Location;
use apex_model::words::count;
use apex_model::{Finding, Findings, path};

use super::{changes, common, output};
use crate::settings::{Layer, Settings};

use crate::{fix, store};

#[derive(clap::Args)]
pub struct Arguments {
    /// The findings to fix [default: all that have certain edits]
    ids: Vec<String>,
    /// Write the edits instead of printing them
    #[arg(long)]
    apply: bool,
    /// The output folder of the scan [default: .apex at the git root]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let out = common::results_folder(arguments.out.as_ref())?;
    let findings = store::read_findings(&out)?;
    let location = changes::scanned_repository(&out, &findings)?;
    let named: Vec<&Finding> = arguments.ids.iter().map(|id| findings.find(id)).collect::<Result<_>>()?;
    for finding in named.iter().filter(|finding| finding.edits.is_empty()) {
        output::note(&format!("{0} has no certain edit; `apex show {0} --prompt` words it for an agent", finding.id));
    }
    let chosen = if named.is_empty() { findings.findings.iter().collect() } else { named };

    let (plans, mut errors) = tried(location, &findings, &chosen, out)?;
    let done = changes::carry_out(&plans, arguments.apply, &mut errors);
    let refused = errors.len();
    match (done, arguments.apply) {
        (0, _) if refused > 0 => {}
        (0, _) => output::note("Nothing to change."),
        (_, true) => output::note("Run `apex scan` to see what is left."),
        (_, false) => output::note(&format!("{} would change; add --apply to write.", count(done, "file"))),
    }
    Ok(if refused > 0 { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// The plans that hold against the tree as it is now, and why the other edits do not.
fn tried(
    mut location: Location,
    findings: &Findings,
    chosen: &[&Finding],
    out: PathBuf,
) -> Result<(Vec<fix::Plan>, Vec<Error>)> {
    let (mut wanted, mut errors) = (Vec::new(), Vec::new());
    for edits in fix::pending(&location.root, chosen.iter().flat_map(|finding| &finding.edits)) {
        match edits {
            Ok(edits) => wanted.extend(edits),
            Err(error) => errors.push(error),
        }
    }
    if wanted.is_empty() {
        return Ok((Vec::new(), errors));
    }
    location.folder = path::join("", &findings.metadata.scan.folder).unwrap_or_default();
    let settings = Settings::resolve(Layer { out: Some(out), ..Layer::default() }, &location)?;
    let (plans, refused) = fix::Trial::open(location, settings, common::clock())?.run(&wanted)?;
    errors.extend(refused);
    Ok((plans, errors))
}
