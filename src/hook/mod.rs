//! Answers an agent's hook events: a warning at an edit to a generated file, and a check before it stops.

mod event;
mod said;

use std::path::Path;

use anyhow::Result;
use apex_commands::Generators;
use apex_files::Location;
use apex_model::words::{clip, code};
use apex_model::{Confidence, Finding};
use apex_workspace::Needs;
use jiff::Timestamp;

use crate::check::{self, Span};
use crate::render::check::{DATA_NOTE, first, for_agent};
use crate::render::one_line;
use crate::scan;
use crate::settings::{Layer, Settings};
pub use event::{Event, Host, Moment};
use said::Said;

const MOST_WARNINGS: usize = 5;
const LONGEST_WARNING: usize = 500;

/// What to tell the agent, if there is anything that it has not heard.
pub fn answer(event: &Event, now: Timestamp) -> Result<Option<String>> {
    if event.moment == Moment::Other {
        return Ok(None);
    }
    let mut location = Location::find(&event.folder)?;
    location.folder.clear();
    let settings = Settings::resolve(Layer::default(), &location)?;
    let said = Said::open(settings.cache.clone(), &location.root, &event.session);
    match &event.moment {
        Moment::Edit(files) => {
            let inside = files.iter().filter_map(|file| location.path_of(&event.folder.join(Path::new(file))));
            warning(&inside.collect::<Vec<_>>(), location.clone(), &settings, &said)
        }
        _ if location.git.is_err() => Ok(None),
        _ => {
            let checked = check::run(location, &settings, &Span::default(), now)?;
            let is_new = |finding: &&Finding| {
                let problems = finding
                    .problems
                    .iter()
                    .filter(|problem| said.is_first((&problem.rule, &problem.key, &problem.group)));
                finding.confidence != Confidence::Low && problems.count() > 0
            };
            let new: Vec<&Finding> = checked.findings.findings.iter().filter(is_new).collect();
            Ok((!new.is_empty()).then(|| for_agent(&checked, &new)))
        }
    }
}

/// The cache is not saved: a run that uses so little of it would take the rest for idle.
fn warning(files: &[String], location: Location, settings: &Settings, said: &Said) -> Result<Option<String>> {
    if !files.iter().any(|file| location.root.join(file).is_file()) {
        return Ok(None);
    }
    let workspace = scan::open(location, settings, Needs { commands: true, ..Needs::default() })?;
    let Ok(commands) = workspace.commands() else { return Ok(None) };
    let generators = Generators::read(&workspace.files, commands);
    let sentence = |file: &String| {
        let generated = generators.of(file).filter(|_| said.is_first(("generated", file)))?;
        let (name, origin, remedy) = (code(file), generated.origin(), generated.remedy());
        Some(clip(
            &one_line(&format!("- {name} is generated{origin}, so an edit to it will be lost: {remedy}.")),
            LONGEST_WARNING,
        ))
    };
    let lines = first(files.iter().filter_map(sentence), MOST_WARNINGS, "- ");
    Ok((!lines.is_empty()).then(|| format!("A warning from apex. {DATA_NOTE}\n{}", lines.join("\n"))))
}
