//! `apex fix`

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Error, Result, ensure};
use apex_files::Location;
use apex_model::words::count;
use apex_model::{Finding, Findings, path};

use super::{common, output};
use crate::settings::{Layer, Settings};
use crate::store::DEFAULT_OUT;
use crate::{fix, render, store};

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
    let location = scanned_repository(&out, &findings)?;
    let named: Vec<&Finding> = arguments.ids.iter().map(|id| findings.find(id)).collect::<Result<_>>()?;
    for finding in named.iter().filter(|finding| finding.edits.is_empty()) {
        output::note(&format!("{0} has no certain edit; `apex show {0} --prompt` words it for an agent", finding.id));
    }
    let chosen = if named.is_empty() { findings.findings.iter().collect() } else { named };

    let (plans, mut errors) = tried(location, &findings, &chosen, out)?;
    let mut done = 0;
    for plan in plans {
        match if arguments.apply { write(&plan) } else { show(&plan) } {
            Ok(()) => done += 1,
            Err(error) => errors.push(error),
        }
    }
    errors.iter().for_each(output::error);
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

/// Findings hold no absolute path, so it is the repository around a default output folder, or else this one.
fn scanned_repository(out: &Path, findings: &Findings) -> Result<Location> {
    let around = out
        .canonicalize()
        .ok()
        .filter(|out| out.ends_with(DEFAULT_OUT))
        .and_then(|out| out.parent().map(Path::to_owned));
    let location = common::locate(around.as_deref().unwrap_or(Path::new(".")))?;
    let scan = &findings.metadata.scan;
    let head = location.git.as_ref().ok().and_then(|git| git.head()).map(|id| id.to_string());
    let is_same = around.is_some() || location.name() == scan.repository || head.is_some() && head == scan.commit;
    ensure!(is_same, "these findings are about {}; run `apex fix` inside that repository", scan.repository);
    Ok(location)
}

fn write(plan: &fix::Plan) -> Result<()> {
    plan.write()?;
    output::print(&format!("Edited {}\n", render::one_line(&plan.path)))
}

/// A pipe gets the exact bytes, so that `git apply` takes them.
fn show(plan: &fix::Plan) -> Result<()> {
    match std::io::stdout().is_terminal() {
        true => output::print(&render::inert(&plan.diff().replace("\r\n", "\n"))),
        false => output::print_exactly(&plan.diff()),
    }
}
