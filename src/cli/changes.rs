//! What the commands share that change a user's files.

use std::io::IsTerminal;
use std::path::Path;

use anyhow::{Error, Result, ensure};
use apex_files::Location;
use apex_model::Findings;

use super::{common, output};
use crate::fix::Plan;
use crate::render;
use crate::store::DEFAULT_OUT;

/// Writes each plan or shows it, and then prints all `errors`. Gives the number that went well.
pub fn carry_out(plans: &[Plan], apply: bool, errors: &mut Vec<Error>) -> usize {
    let known = errors.len();
    errors.extend(plans.iter().filter_map(|plan| if apply { write(plan) } else { show(plan) }.err()));
    errors.iter().for_each(output::error);
    plans.len() - (errors.len() - known)
}

/// Findings hold no absolute path, so it is the repository around a default output folder, or else this one.
pub fn scanned_repository(out: &Path, findings: &Findings) -> Result<Location> {
    let around = out.canonicalize().ok().filter(|out| out.ends_with(DEFAULT_OUT));
    let around = around.as_deref().and_then(Path::parent);
    let location = common::locate(around.unwrap_or(Path::new(".")))?;
    let scan = &findings.metadata.scan;
    let head = location.git.as_ref().ok().and_then(|git| git.head()).map(|id| id.to_string());
    let is_same = around.is_some() || location.name() == scan.repository || head.is_some() && head == scan.commit;
    ensure!(is_same, "these findings are about {}; run the command inside that repository", scan.repository);
    Ok(location)
}

pub fn write(plan: &Plan) -> Result<()> {
    plan.write()?;
    let done = if plan.makes_file() { "Created" } else { "Edited" };
    output::print(&format!("{done} {}\n", render::one_line(&plan.path)))
}

/// A pipe gets the exact bytes, so that `git apply` takes them.
fn show(plan: &Plan) -> Result<()> {
    match std::io::stdout().is_terminal() {
        true => output::print(&render::inert(&plan.diff().replace("\r\n", "\n"))),
        false => output::print_exactly(&plan.diff()),
    }
}
