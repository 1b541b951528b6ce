//! Reads each ecosystem's files into the tasks and packages that they declare.

mod jvm;
mod make;
mod packages;
mod python;
mod runner;
mod scripted;
mod task_files;

use rayon::prelude::*;

pub use runner::Runner;

use crate::formats::SyntaxError;
use crate::model::{Reason, Skipped};
use crate::repo::{Files, Kind};
use crate::{path, regex, text};

/// Includes nest a level or two in practice; the limit also ends a cycle.
const MOST_INCLUDED_FILES: usize = 200;
/// Of one manifest with all that it includes. Lists of tox environments reach about a thousand.
const MOST_TASKS: usize = 3000;
/// Variables and shared recipes multiply a manifest's text.
const MOST_SCRIPT_BYTES: usize = 8 << 20;

#[derive(Clone, Debug, Default)]
pub struct Task {
    pub name: String,
    /// Where it is declared, which may be a file that the manifest includes.
    pub file: String,
    pub line: usize,
    pub scripts: Vec<String>,
    /// The tasks of the same manifest that it also runs.
    pub needs: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Manifest {
    pub runner: Runner,
    pub file: String,
    /// Where its tasks run.
    pub folder: String,
    pub is_own: bool,
    /// It may declare tasks that cannot be seen without running it.
    pub is_open: bool,
    pub package: Option<String>,
    pub tasks: Vec<Task>,
    /// Cargo targets, and the modules of a Gradle or Maven build.
    pub targets: Vec<String>,
    pub dependencies: Vec<String>,
    includes: Vec<Include>,
    script_bytes: usize,
}

#[derive(Clone, Debug)]
struct Include {
    /// Files or globs, from the including file. Every one that exists is read.
    patterns: Vec<String>,
    /// What goes before the names of its tasks.
    prefix: String,
    is_optional: bool,
}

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
    crate::formats::check_size(content)?;
    reader(runner)(&mut manifest, content)?;
    if manifest.is_full() { Err(SyntaxError::past_limit(1)) } else { Ok(manifest) }
}

/// One manifest for each runner and folder.
pub fn read_all(files: &Files, skipped: &mut Vec<Skipped>) -> Vec<Manifest> {
    let read_one = |runner, file: &str, folder: &str| {
        let parsed = files
            .text(file)
            .ok_or(Reason::Unreadable)
            .and_then(|content| read_manifest(runner, file, &content).map_err(|error| error.reason()));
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
            Runner::of_file(&file.path).into_iter().map(|(runner, folder)| read_one(runner, &file.path, folder))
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

impl Manifest {
    fn empty(runner: Runner, file: &str) -> Self {
        Self {
            runner,
            file: file.to_owned(),
            folder: path::parent(file).to_owned(),
            is_own: true,
            is_open: false,
            package: None,
            tasks: Vec::new(),
            targets: Vec::new(),
            dependencies: Vec::new(),
            includes: Vec::new(),
            script_bytes: 0,
        }
    }

    /// The task of this name, or the pattern that covers it.
    pub fn task(&self, name: &str) -> Option<&Task> {
        let exact = self.tasks.iter().find(|task| task.name == name);
        exact.or_else(|| self.tasks.iter().find(|task| matches_wildcard(&task.name, name)))
    }

    /// The tasks that a name or a pattern such as `lint:*` selects.
    pub fn matching<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Task> {
        self.tasks.iter().filter(move |task| task.name == name || matches_wildcard(name, &task.name))
    }

    /// Whether it is past a limit, so that a reader need not go on.
    fn is_full(&self) -> bool {
        self.tasks.len() > MOST_TASKS || self.script_bytes > MOST_SCRIPT_BYTES
    }

    /// Adds a task, and finds its line by looking for its name as a key.
    fn declare(&mut self, content: &str, name: &str, scripts: Vec<String>, needs: Vec<String>) {
        if self.is_full() {
            return;
        }
        let is_key = |at: &usize| {
            regex!(r#"^["']?\s*[:=\]]"#).is_match(&content[at + name.len()..]) && !content[..*at].ends_with([':', '-'])
        };
        let line = text::find_word(content, name).find(is_key).map_or(1, |at| text::line_at(content, at));
        self.declare_at(line, name, scripts, needs);
    }

    fn declare_at(&mut self, line: usize, name: &str, scripts: Vec<String>, needs: Vec<String>) {
        self.script_bytes += scripts.iter().chain(&needs).map(|text| text.len() + size_of::<String>()).sum::<usize>();
        self.tasks.push(Task { name: name.to_owned(), file: self.file.clone(), line, scripts, needs });
    }

    fn absorb(&mut self, other: Self, prefix: &str) {
        self.script_bytes += other.script_bytes;
        self.is_open |= other.is_open;
        self.package = self.package.take().or(other.package);
        self.targets.extend(other.targets);
        self.dependencies.extend(other.dependencies);
        for mut task in other.tasks {
            task.name.insert_str(0, prefix);
            task.needs.iter_mut().for_each(|need| need.insert_str(0, prefix));
            self.tasks.push(task);
        }
    }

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

fn expand(files: &Files, pattern: String) -> Vec<String> {
    let Some((fixed, _)) = pattern.split_once('*') else {
        return files.get(&pattern).map(|_| pattern.clone()).into_iter().collect();
    };
    let Some(glob) = path::glob(&pattern) else { return Vec::new() };
    files.under(path::parent(fixed)).iter().map(|file| file.path.clone()).filter(|file| glob.is_match(file)).collect()
}

/// Make writes its wildcard as `%`, and the other runners as `*`.
fn matches_wildcard(pattern: &str, name: &str) -> bool {
    pattern
        .split_once(['*', '%'])
        .is_some_and(|(start, end)| name.starts_with(start) && name.ends_with(end.rsplit('*').next().unwrap_or(end)))
}

fn owned<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    texts.into_iter().map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use crate::testing::TestRepo;

    #[test]
    fn every_ecosystem_gives_its_tasks_through_includes_and_task_files() {
        let repo = TestRepo::with(&[
            ("Makefile", "include mk/*.mk\nall: lint\n\tgo build\n"),
            ("mk/lint.mk", "ifdef CI\nlint:\n\tgo vet\nendif\n"),
            ("justfile", "set shell := ['sh']\nmod db\nalias t := test\n@test filter='a:b': build\n  pytest\n"),
            ("db/mod.just", "reset:\n  dropdb\n"),
            ("Taskfile.yml", "includes:\n  web: ./web\ntasks:\n  gen: {aliases: [g], cmds: [buf generate]}\n"),
            ("web/Taskfile.yml", "tasks:\n  dev: vite\n"),
            (".config/mise.toml", "[tasks.fmt]\nrun = 'gofmt'\n"),
            ("mise-tasks/test/ci.sh", "#!/bin/sh\ngo test\n"),
            ("package.json", r#"{"scripts": {"check": "tsc"}}"#),
            ("deno.jsonc", "// tasks\n{\"tasks\": {\"serve\": {\"command\": \"deno run a.ts\"}}}"),
            ("composer.json", r#"{"scripts": {"stan": ["phpstan"]}}"#),
            ("pyproject.toml", "[project.scripts]\nshop = 'shop:main'\n[tool.poe.tasks]\ntypes = 'mypy'\n"),
            ("tox.ini", "[tox]\nenvlist = py3{11,12}\n[testenv:docs]\ncommands = sphinx-build\n"),
            ("noxfile.py", "@nox.session(name='e2e')\ndef end_to_end(s):\n    pass\n"),
            ("Rakefile", "namespace :db do\n  task :seed do\n  end\nend\ntask default: :spec\n"),
            (".cargo/config.toml", "[alias]\nxtask = 'run -p xtask --'\n"),
            ("build.gradle.kts", "tasks.register<Zip>(\"bundle\") {}\n"),
            ("pom.xml", "<project><profiles><profile><id>fast</id></profile></profiles></project>"),
        ]);
        let view = repo.view();
        let at_root = view.commands().unwrap().own().filter(|manifest| manifest.folder.is_empty());
        let names: Vec<&str> = at_root.flat_map(|manifest| &manifest.tasks).map(|task| task.name.as_str()).collect();
        assert_eq!(
            names.join(" "),
            "all lint t test db::reset gen g web:dev fmt test:ci check serve stan db:seed default py311 py312 docs e2e shop types xtask bundle fast"
        );
    }
}
