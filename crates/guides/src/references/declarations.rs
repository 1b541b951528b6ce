//! Whether the repository declares what a command names, and when it stopped doing so.

use apex_commands::{Invocation, Manifest, Wanted, read_manifest};
use apex_history::Commit;
use apex_model::{Runner, path, regex, text};

use super::checker::Checker;

/// Busy manifests change with every dependency update; older versions than this are not searched.
const MOST_VERSIONS: usize = 1500;

/// The change after which a manifest no longer declared a name.
#[derive(Clone)]
pub struct TaskRemoval<'a> {
    pub file: String,
    pub by: RemovedBy<'a>,
    /// The task that the same commit gave the same script.
    pub successor: Option<String>,
}

#[derive(Clone, Copy)]
pub enum RemovedBy<'a> {
    /// With its place in the history.
    Commit(&'a Commit, usize),
    /// The deletion of the whole file, with the words that say when that was.
    Uncommitted(&'static str),
}

impl<'a> TaskRemoval<'a> {
    pub fn commit(&self) -> Option<&'a Commit> {
        if let RemovedBy::Commit(commit, _) = self.by { Some(commit) } else { None }
    }
}

pub fn declares(manifest: &Manifest, wanted: &Invocation) -> bool {
    let name = wanted.name.trim_start_matches(':');
    let is_group = |task: &str| {
        task.strip_prefix(name).is_some_and(|rest| rest.starts_with("::") || matches!(rest, ":default" | ":_default"))
    };
    match (wanted.wanted, wanted.runner) {
        (Wanted::Package, _) => manifest.package.as_deref().is_some_and(|package| is_same_package(package, name)),
        (Wanted::Target, _) => manifest.targets.iter().chain(&manifest.package).any(|target| target == name),
        (_, Runner::Gradle) if name.contains(':') => {
            name.rsplit(':').skip(1).all(|project| manifest.targets.iter().any(|target| target == project))
        }
        // tox makes an environment for any Python version, and for any mix of the factors that it knows.
        (_, Runner::Tox) => name.split('-').all(|factor| {
            regex!(r"^(py|pypy)?[0-9.t]*$").is_match(factor)
                || manifest.tasks.iter().any(|task| task.name.split('-').any(|own| own == factor))
        }),
        (_, Runner::Nox) => manifest.task(regex!(r"-[0-9.]+$").replace(name, "").as_ref()).is_some(),
        _ => manifest.task(name).is_some() || manifest.tasks.iter().any(|task| is_group(&task.name)),
    }
}

/// pnpm lets the scope be left out, and Python treats `-` and `_` alike.
fn is_same_package(package: &str, name: &str) -> bool {
    [package, path::name(package)].iter().any(|own| own.replace('_', "-").eq_ignore_ascii_case(&name.replace('_', "-")))
}

fn manifests<'a>(checker: &Checker<'a>, wanted: &Invocation) -> impl Iterator<Item = &'a Manifest> + use<'a> {
    let runner = wanted.runner;
    checker
        .commands
        .manifests
        .iter()
        .filter(move |found| found.runner == runner || runner == Runner::Deno && found.runner == Runner::Node)
}

/// Whether a package or a target has this name, and so perhaps a program.
pub fn is_dependency(checker: &Checker, wanted: &Invocation) -> bool {
    let names = |manifest: &Manifest| {
        let mut names = manifest.dependencies.iter().map(|dependency| &dependency.name).chain(&manifest.targets);
        names.any(|other| is_same_package(other, wanted.name.trim_start_matches(':')))
    };
    manifests(checker, wanted).any(names)
}

/// Whether anything at all in the repository could be what the command means.
pub fn is_known(checker: &Checker, wanted: &Invocation) -> bool {
    let (files, name) = (checker.files, wanted.name.trim_start_matches(':'));
    let is_dependency = || is_dependency(checker, wanted);
    let is_file = |name: &str| !files.named(path::name(name)).is_empty();
    manifests(checker, wanted).any(|manifest| declares(manifest, wanted))
        || match (wanted.wanted, wanted.runner) {
            (Wanted::Package, Runner::Cargo) => {
                is_dependency()
                    || files.text("Cargo.lock").is_some_and(|lock| lock.contains(&format!("name = \"{name}\"")))
            }
            (Wanted::Package, Runner::Node | Runner::Maven) => is_file(name),
            (Wanted::Target, _) => is_file(name) || is_file(&format!("{name}.rs")),
            (Wanted::TaskOrProgram, _) => is_dependency() || is_file(name),
            (_, Runner::Gradle) => name.contains(':') && name.rsplit(':').skip(1).all(is_file),
            // Make's built-in rules build a file from its source.
            (_, Runner::Make) => name.contains(['.', '/']) || is_file(&format!("{name}.c")),
            _ => false,
        }
}

/// A build that is a program can load a task from any of its files, so one that left the main file may only have moved.
pub fn may_be_declared_in_code(checker: &Checker, wanted: &Invocation) -> bool {
    let build_code = match wanted.runner {
        Runner::Rake => regex!(r"Rakefile$|\.rake$|task[^/]*\.rb$"),
        Runner::Gradle => regex!(r"\.gradle(\.kts)?$|^(buildSrc|build-logic|gradle)/"),
        Runner::Make => regex!(r"(?i)makefile[^/]*$|\.(mk|make)$"),
        Runner::Nox => regex!(r"nox"),
        _ => return false,
    };
    let mut files = checker.files.all().iter().filter(|file| build_code.is_match(&file.path));
    files.any(|file| checker.files.has_word(&file.path, &wanted.name))
}

pub fn removal<'a>(
    checker: &Checker<'a>,
    manifest: Option<&Manifest>,
    wanted: &Invocation,
    folder: &str,
) -> Option<TaskRemoval<'a>> {
    let history = checker.history.filter(|_| matches!(wanted.wanted, Wanted::Task | Wanted::TaskOrProgram))?;
    let declares = |file: &str, blob| {
        // Most versions lack the word altogether, and are ruled out without parsing.
        let parse = |content: &str| {
            text::has_word(content, &wanted.name)
                && read_manifest(wanted.runner, file, content).is_ok_and(|version| version.task(&wanted.name).is_some())
        };
        history.ask(blob, ("declares", wanted.runner.prefix(), file, &wanted.name), parse)
    };
    let (usual, since) =
        (usual_files(wanted.runner).iter().map(|name| path::child(folder, name)), checker.files.since_commit());
    let was_declared = |file: &String| since.changed.get(file).is_some_and(|blob| declares(file, *blob));
    if let Some(file) = usual.clone().find(|file| since.removes(file) && was_declared(file)) {
        return Some(TaskRemoval { file, by: RemovedBy::Uncommitted(since.when()), successor: None });
    }
    let gone = || usual.clone().find(|file| history.removal(file).is_some());
    // Cargo's aliases are in its settings, and a manifest has never had any.
    let file =
        manifest.map(|manifest| manifest.file.clone()).or_else(gone).filter(|file| path::name(file) != "Cargo.toml")?;
    let declares = |blob| declares(&file, blob);
    let mut versions = history.versions(&file).take(MOST_VERSIONS);
    let (position, change) =
        versions.find(|(_, change)| change.old.is_some_and(declares) && !change.new.is_some_and(declares))?;
    let read = |blob: Option<_>| read_manifest(wanted.runner, &file, &history.reader().text(blob?)?).ok();
    let (before, after) = (read(change.old)?, read(change.new));
    let scripts = &before.task(&wanted.name)?.scripts;
    let renamed = after
        .iter()
        .flat_map(|after| &after.tasks)
        .find(|task| !scripts.is_empty() && task.scripts == *scripts && before.task(&task.name).is_none());
    let successor = renamed
        .map(|task| task.name.clone())
        .filter(|name| manifest.is_some_and(|manifest| manifest.task(name).is_some()));
    Some(TaskRemoval { by: RemovedBy::Commit(&history.all()[position], position), successor, file: file.clone() })
}

/// Where a runner's tasks were, when its file is gone altogether.
fn usual_files(runner: Runner) -> &'static [&'static str] {
    match runner {
        Runner::Make => &["Makefile"],
        Runner::Just => &["justfile", "Justfile"],
        Runner::Task => &["Taskfile.yml", "Taskfile.yaml"],
        Runner::Mise => &["mise.toml", ".mise.toml"],
        Runner::Node => &["package.json"],
        Runner::Tox => &["tox.ini"],
        Runner::Nox => &["noxfile.py"],
        Runner::Rake => &["Rakefile"],
        _ => &[],
    }
}

/// The one task whose name differs from `name` only in its separators.
pub fn respelled<'a>(manifest: &'a Manifest, name: &str) -> Option<&'a str> {
    let plain = |name: &str| name.replace([':', '.', '_', '-'], " ");
    let mut alike =
        manifest.tasks.iter().map(|task| task.name.as_str()).filter(|own| *own != name && plain(own) == plain(name));
    alike.next().filter(|_| alike.next().is_none())
}
