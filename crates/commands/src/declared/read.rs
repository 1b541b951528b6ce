//! Finds the manifests, and follows their includes.

use apex_files::formats::SyntaxError;
use apex_files::{Files, Kind};
use apex_model::{Reason, Runner, Skipped, path};
use rayon::prelude::*;

use super::manifest::{Include, Manifest};
use super::{jvm, make, packages, python, scripted, task_files};
use crate::runner::runners_of;

/// Includes nest a level or two in practice; the limit also ends a cycle.
const MOST_INCLUDED_FILES: usize = 200;

type Reader = fn(&mut Manifest, &str) -> Result<(), SyntaxError>;

fn reader(runner: Runner) -> Reader {
    match runner {
        Runner::Node => packages::node,
        Runner::Deno => packages::deno,
        Runner::Composer => packages::composer,
        Runner::Cargo => packages::cargo,
        Runner::Make => make::read,
        Runner::Just => task_files::just,
        Runner::Task => task_files::taskfile,
        Runner::Mise => task_files::mise,
        Runner::PreCommit => task_files::pre_commit,
        Runner::Python => python::project,
        Runner::Tox => python::tox,
        Runner::Nox => scripted::nox,
        Runner::Rake => scripted::rake,
        Runner::Gradle => jvm::gradle,
        Runner::Maven => jvm::maven,
    }
}

/// What one file declares by itself. It also serves for old versions of a file.
pub fn read_manifest(runner: Runner, file: &str, content: &str) -> Result<Manifest, SyntaxError> {
    let mut manifest = Manifest::empty(runner, file);
    apex_files::formats::check_size(content)?;
    reader(runner)(&mut manifest, content)?;
    if manifest.is_full() { Err(SyntaxError::past_limit(1)) } else { Ok(manifest) }
}

/// One manifest for each runner and folder.
pub fn read_all(files: &Files, skipped: &mut Vec<Skipped>) -> Vec<Manifest> {
    let read_one = |runner, file: &str, folder: &str| {
        let read = |content: &str| read_manifest(runner, file, content).map_err(|error| error.reason());
        let parsed = files.ask_for_quotes(file, ("manifest", runner, file), read).unwrap_or(Err(Reason::Unreadable));
        let failure = parsed.as_ref().err().map(|reason| Skipped { path: file.to_owned(), reason: *reason });
        // What a broken file declares is unknown, so nothing may be called missing from it.
        let mut manifest = parsed.unwrap_or_else(|_| Manifest { is_open: true, ..Manifest::empty(runner, file) });
        manifest.folder = folder.to_owned();
        manifest.is_own = files.role(file).is_some_and(|role| role.is_own());
        manifest.add_included(files);
        let too_large = manifest.is_full().then(|| Skipped { path: file.to_owned(), reason: Reason::TooLarge });
        let failure = failure.or(too_large).filter(|_| manifest.is_own);
        (manifest, failure)
    };
    let read: Vec<_> = (files.all().par_iter().filter(|file| file.kind != Kind::Submodule))
        .flat_map_iter(|file| {
            runners_of(&file.path).into_iter().map(|(runner, folder)| read_one(runner, &file.path, folder))
        })
        .collect();

    let mut manifests: Vec<Manifest> = Vec::new();
    for (manifest, failure) in
        read.into_iter().chain(task_files::mise_scripts(files).into_iter().map(|manifest| (manifest, None)))
    {
        skipped.extend(failure);
        manifests.push(manifest);
    }
    skipped.dedup();
    manifests.retain(|manifest| manifest.runner != Runner::Tox || !manifest.tasks.is_empty());
    manifests.sort_by_cached_key(|manifest| (manifest.runner, manifest.folder.clone(), manifest.file.len()));
    manifests.dedup_by(|later, first| {
        let is_same = (later.runner, &later.folder) == (first.runner, &first.folder);
        if is_same {
            first.absorb(later.clone(), "");
        }
        is_same
    });
    manifests
}

fn expand(files: &Files, pattern: String) -> Vec<String> {
    let Some((fixed, _)) = pattern.split_once('*') else {
        return files.get(&pattern).map(|_| pattern.clone()).into_iter().collect();
    };
    let Some(glob) = path::glob(&pattern) else { return Vec::new() };
    files.under(path::parent(fixed)).iter().map(|file| file.path.clone()).filter(|file| glob.is_match(file)).collect()
}

impl Manifest {
    fn add_included(&mut self, files: &Files) {
        let mut pending: Vec<(String, Include)> =
            self.includes.drain(..).map(|include| (self.folder.clone(), include)).collect();
        let mut budget = MOST_INCLUDED_FILES;
        while let Some((base, include)) = pending.pop() {
            let found: Vec<String> = include
                .patterns
                .iter()
                .filter_map(|pattern| path::join(&base, pattern))
                .flat_map(|pattern| expand(files, pattern))
                .collect();
            self.is_open |= found.is_empty() && !include.is_optional || found.len() > budget;
            for file in found.iter().take(budget) {
                budget -= 1;
                if self.is_full() {
                    self.is_open = true;
                    return;
                }
                let Some(Ok(mut included)) = files.text(file).map(|content| read_manifest(self.runner, file, &content))
                else {
                    self.is_open = true;
                    continue;
                };
                let base = if self.runner == Runner::Make { self.folder.as_str() } else { path::parent(file) };
                let nested = included
                    .includes
                    .drain(..)
                    .map(|nested| Include { prefix: format!("{}{}", include.prefix, nested.prefix), ..nested });
                pending.extend(nested.map(|nested| (base.to_owned(), nested)));
                self.absorb(included, &include.prefix);
            }
        }
    }
}
