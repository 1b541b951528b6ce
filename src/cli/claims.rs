//! `apex claims`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use apex_guides::{Category, ContextFile};
use apex_model::SCHEMA_VERSION;
use apex_model::claim::{ClaimCounts, ClaimList};
use apex_workspace::{Needs, Workspace};

use super::{common, output};
use crate::settings::{Layer, Settings};
use crate::{render, scan, store};

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// One line for each claim
    #[default]
    Text,
    /// As in schemas/claims.schema.json
    Json,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// A guide or any other Markdown file, or a folder of guides [default: all guides of this repository]
    file: Option<PathBuf>,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let named = arguments.file.as_deref().unwrap_or(Path::new("."));
    let real = named.canonicalize().with_context(|| format!("cannot read {}", named.display()))?;
    // A link must not lead the search for the repository out of it.
    let near =
        if named.is_dir() { named } else { named.parent().filter(|parent| parent.is_dir()).unwrap_or(Path::new(".")) };
    let mut location = common::locate(near)?;
    let wanted = location.relative(&real).with_context(|| format!("{} is outside the repository", named.display()))?;
    location.folder.clear();
    let settings = Settings::resolve(Layer::default(), &location)?;
    settings.warnings.iter().for_each(|warning| output::warn(warning));
    let workspace = scan::open(location, &settings, Needs { sources: false, ..Needs::ALL })?;
    let file = (!real.is_dir()).then(|| read(&workspace, &wanted)).transpose()?;
    let known = workspace.context().ok().and_then(|context| context.get(&wanted)).filter(|known| known.is_prose());
    let mut claims =
        apex_agent_context::claims(&workspace, known.or(file.as_ref())).map_err(|gap| anyhow!(gap.detail))?;
    claims.retain(|claim| arguments.file.is_none() || apex_model::path::is_within(&claim.file, &wanted));
    let list = ClaimList { schema_version: SCHEMA_VERSION, counts: ClaimCounts::of(&claims), claims };
    match arguments.format {
        Format::Text => output::print(&render::claims::text(&list))?,
        Format::Json => output::print_exactly(&store::to_json(&list)?)?,
    }
    workspace.files.cache().save();
    Ok(ExitCode::SUCCESS)
}

fn read(workspace: &Workspace, file: &str) -> Result<ContextFile> {
    let cause = |reason| match reason {
        apex_model::Reason::MissingFile => "git ignores it, or it is no plain file".to_owned(),
        reason => apex_model::words::slug(reason).replace('_', " "),
    };
    let text = workspace.files.read(file).map_err(|reason| anyhow!("cannot read {file}: {}", cause(reason)))?;
    let file = ContextFile::new(file, Category::LinkedDoc, text, &workspace.files);
    anyhow::ensure!(!file.document.is_refused, "cannot read {}: it is past the limits on a guide's size", file.path);
    Ok(file)
}
