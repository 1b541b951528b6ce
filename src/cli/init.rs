//! `apex init`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use apex_model::words::code;
use apex_workspace::Needs;

use super::{common, output};
use crate::fix::Plan;
use crate::settings::{Layer, Settings};
use crate::{render, scan};

const GUIDE: &str = "AGENTS.md";

#[derive(clap::Args)]
pub struct Arguments {
    /// The repository, or a folder in it
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Write AGENTS.md at the git root, unless there is a guide already
    #[arg(long)]
    apply: bool,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let location = common::whole_repository(&arguments.path)?;
    let settings = Settings::resolve(Layer::default(), &location)?;
    settings.warnings.iter().for_each(|warning| output::warn(warning));
    let workspace = scan::open(location, &settings, Needs { sources: false, ..Needs::ALL })?;
    let text = render::inert(&apex_agent_context::missing_guide(&workspace).map_err(|gap| anyhow!(gap.detail))?);
    for unread in workspace.view().unread_inputs() {
        output::warn(&format!("{} was not read, so lines may be missing or needless", code(unread)));
    }
    let root = &workspace.location.root;
    // An ignored or empty file is no guide to apex, and is still somebody's.
    let in_the_way = root.join(GUIDE).symlink_metadata().is_ok().then_some(GUIDE);
    match workspace.context().ok().and_then(|context| context.main_guide()).map(|guide| &*guide.path).or(in_the_way) {
        Some(guide) if text.is_empty() => output::note(&format!("{} lacks nothing that apex can show.", code(guide))),
        None if text.is_empty() => output::note("apex found no task, lockfile or CI to write a guide from."),
        Some(guide) => {
            output::print_exactly(&text)?;
            let refusal = if arguments.apply { " Nothing was written." } else { "" };
            output::note(&format!("These lines are missing from {}.{refusal}", code(guide)));
        }
        None if arguments.apply => {
            Plan::of(root, GUIDE, |_| Ok(text))?.iter().try_for_each(Plan::write)?;
            output::print(&format!("Wrote {GUIDE}\n"))?;
        }
        None => {
            output::print_exactly(&text)?;
            output::note(&format!("Add --apply to write this to {GUIDE}."));
        }
    }
    Ok(ExitCode::SUCCESS)
}
