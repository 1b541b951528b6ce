//! What commands write to the terminal and to the output folder.

use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result};
use apex_model::Findings;
use clap::ValueEnum;

use super::common;
use crate::registry;
use crate::render::terminal::{self, OutputPaths};
use crate::render::{annotations, markdown, one_line, page, sarif};
use crate::store::{self, Folder};

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Format {
    /// A summary that fits one screen
    #[default]
    Text,
    /// For programs
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// For a job summary, an issue or a comment
    Markdown,
    /// Annotations, as GitHub Actions' workflow commands
    Github,
}

/// Colours are dropped where stdout is no terminal.
pub fn print(text: &str) -> Result<()> {
    write_to(anstream::stdout().lock(), text)
}

pub fn print_exactly(text: &str) -> Result<()> {
    write_to(std::io::stdout().lock(), text)
}

/// A reader that has gone away, such as `head`, is no error.
fn write_to(mut stream: impl Write, text: &str) -> Result<()> {
    match stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to stdout"),
    }
}

pub fn note(message: &str) {
    let _ = writeln!(std::io::stderr(), "{}", one_line(message));
}

pub fn warn(message: &str) {
    note(&format!("warning: {message}"));
}

pub fn error(error: &anyhow::Error) {
    note(&format!("error: {error:#}"));
}

/// The terminal's width. Text for a pipe is never cut.
pub fn width() -> usize {
    terminal_size::terminal_size_of(std::io::stdout()).map_or(usize::MAX, |(width, _)| usize::from(width.0))
}

pub fn lock(out: &Path, is_default: bool) -> Result<Folder> {
    let folder =
        Folder::open(out, is_default, || note(&format!("waiting for another apex to finish with {}", out.display())))?;
    store::refuse_newer(out)?;
    Ok(folder)
}

/// Publishes the findings and their page together with `files`, which are made and written while the page is.
pub fn publish(
    folder: &Folder,
    findings: &Findings,
    files: impl FnOnce() -> Result<Vec<(String, String)>> + Send,
    outdated: &[String],
) -> Result<()> {
    let staging = folder.staging()?;
    let stage = |name: &str, content: Result<String>| staging.add(&[(name.to_owned(), content?)], &[]);
    let (page, (rest, json)) = rayon::join(
        || stage(store::PAGE, page::render(findings)),
        || rayon::join(|| staging.add(&files()?, outdated), || stage(store::FINDINGS, findings.to_json())),
    );
    rest.and(json).and(page)?;
    staging.publish()
}

pub fn print_findings(findings: &Findings, format: Format, out: &Path) -> Result<()> {
    print_as(format, &printed(findings, format, out)?)
}

pub fn printed(findings: &Findings, format: Format, out: &Path) -> Result<String> {
    match format {
        Format::Text => {
            terminal::details(findings).iter().for_each(|detail| tracing::info!("{detail}"));
            Ok(terminal::summary(findings, &output_paths(out), width()))
        }
        Format::Json => findings.to_json(),
        Format::Sarif => {
            let rules: Vec<_> = registry::rules().into_iter().map(|(_, rule)| rule).collect();
            store::to_json(&sarif::log(findings, &rules))
        }
        Format::Markdown => Ok(markdown::summary(findings)),
        Format::Github => Ok(annotations::commands(findings)),
    }
}

pub fn print_as(format: Format, text: &str) -> Result<()> {
    if matches!(format, Format::Text) { print(text) } else { print_exactly(text) }
}

fn output_paths(out: &Path) -> OutputPaths {
    let here = std::env::current_dir().and_then(|here| here.canonicalize()).unwrap_or_default();
    let shown = out.strip_prefix(here).ok().filter(|rest| !rest.as_os_str().is_empty()).unwrap_or(out);
    let is_found_from_here =
        common::results_folder(None).is_ok_and(|usual| usual.canonicalize().ok() == out.canonicalize().ok());
    let text = shown.display().to_string();
    let quoted = if text.contains(' ') { format!("\"{text}\"") } else { text };
    OutputPaths {
        page: shown.join(store::PAGE).display().to_string(),
        flag: if is_found_from_here { String::new() } else { format!(" --out {quoted}") },
    }
}
