//! `apex rollup`

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use super::output;
use crate::rollup::{self, Rollup};
use crate::{render, store};

const DATA: &str = "rollup.json";
const PAGE: &str = "rollup.html";

#[derive(clap::Args)]
pub struct Arguments {
    /// Output folders of scans, or folders that hold them
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Where to write rollup.json and rollup.html
    #[arg(long, value_name = "DIR", default_value = "apex-rollup")]
    out: PathBuf,
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// A line for each repository and each shared problem
    #[default]
    Text,
    /// The content of rollup.json
    Json,
    /// For a job summary or an issue
    Markdown,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let (scans, unreadable) = rollup::read_all(&arguments.folders);
    unreadable.iter().for_each(|problem| output::warn(problem));
    ensure!(!scans.is_empty(), "there is no scan to roll up");
    let rollup = Rollup::of(scans, unreadable);
    let (json, out) = (store::to_json(&rollup)?, &arguments.out);
    [DATA, PAGE].iter().try_for_each(|name| store::refuse_foreign(&out.join(name)))?;
    for (name, content) in [(DATA, &json), (PAGE, &render::rollup::page(&rollup)?)] {
        replace(out, name, content).with_context(|| format!("cannot write to {}", out.display()))?;
    }
    match arguments.format {
        Format::Text => output::print(&render::rollup::text(&rollup, &out.join(PAGE).display().to_string()))?,
        Format::Json => output::print_exactly(&json)?,
        Format::Markdown => output::print_exactly(&render::rollup::markdown(&rollup))?,
    }
    Ok(ExitCode::SUCCESS)
}

/// A rename leaves the file whole whenever apex is killed, and does not write through a link.
fn replace(folder: &Path, name: &str, content: &str) -> std::io::Result<()> {
    std::fs::create_dir_all(folder)?;
    let mut staged = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    staged.write_all(content.as_bytes())?;
    staged.persist(folder.join(name)).map(drop).map_err(|error| error.error)
}
