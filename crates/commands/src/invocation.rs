//! What a command line asks its runner to find in the repository.

use apex_model::{Runner, path};

use crate::shell::Call;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wanted {
    Task,
    /// A task, or else a program from a dependency, as in `pnpm eslint`.
    TaskOrProgram,
    Package,
    /// A Cargo binary, test, example or benchmark.
    Target,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invocation {
    pub runner: Runner,
    pub wanted: Wanted,
    pub name: String,
    /// The folder that a flag selects.
    pub folder: Option<String>,
    /// The workspace member that a flag selects; `*` for all of them.
    pub member: Option<String>,
}

/// A runner's command line: its flags that take a value, sorted by what the value means.
struct Syntax {
    programs: &'static [&'static str],
    runner: Runner,
    folder_flags: &'static [&'static str],
    package_flags: &'static [&'static str],
    task_flags: &'static [&'static str],
    other_flags: &'static [&'static str],
}

const PLAIN: Syntax = Syntax {
    programs: &[],
    runner: Runner::Make,
    folder_flags: &[],
    package_flags: &[],
    task_flags: &[],
    other_flags: &[],
};

#[rustfmt::skip]
const SYNTAXES: &[Syntax] = &[
    Syntax { programs: &["nx"], runner: Runner::Node, package_flags: &["-p", "--projects"], task_flags: &["-t", "--target", "--targets"], other_flags: &["--base", "--head", "--exclude", "-c"], ..PLAIN },
    Syntax { programs: &["npm"], runner: Runner::Node, folder_flags: &["--prefix"], package_flags: &["-w", "--workspace"], ..PLAIN },
    Syntax { programs: &["pnpm", "yarn", "bun"], runner: Runner::Node, folder_flags: &["-C", "--dir", "--cwd"], package_flags: &["-F", "--filter"], other_flags: &["--workspace-concurrency", "--reporter"], ..PLAIN },
    Syntax { programs: &["turbo", "lerna", "run-s", "run-p", "npm-run-all", "nr"], runner: Runner::Node, package_flags: &["-F", "--filter", "--scope"], other_flags: &["--concurrency"], ..PLAIN },
    Syntax { programs: &["deno"], runner: Runner::Deno, folder_flags: &["--cwd"], other_flags: &["-c", "--config", "--filter"], ..PLAIN },
    Syntax { programs: &["make", "gmake"], runner: Runner::Make, folder_flags: &["-C", "--directory", "-f", "--file"], other_flags: &["-j", "-l", "-o", "-I"], ..PLAIN },
    Syntax { programs: &["just"], runner: Runner::Just, folder_flags: &["-f", "--justfile", "-d"], other_flags: &["--show", "--completions"], ..PLAIN },
    Syntax { programs: &["task"], runner: Runner::Task, folder_flags: &["-d", "--dir", "-t", "--taskfile"], ..PLAIN },
    Syntax { programs: &["mise"], runner: Runner::Mise, folder_flags: &["-C", "--cd"], other_flags: &["-j", "-E", "--env", "-o"], ..PLAIN },
    Syntax { programs: &["cargo"], runner: Runner::Cargo, folder_flags: &["--manifest-path"], package_flags: &["-p", "--package"], task_flags: &["--bin", "--test", "--example", "--bench"], other_flags: &["--color"] },
    Syntax { programs: &["uv", "poetry", "pdm"], runner: Runner::Python, folder_flags: &["--project", "--directory"], package_flags: &["--package"], ..PLAIN },
    Syntax { programs: &["poe"], runner: Runner::Python, ..PLAIN },
    Syntax { programs: &["tox"], runner: Runner::Tox, folder_flags: &["-c"], task_flags: &["-e"], ..PLAIN },
    Syntax { programs: &["nox"], runner: Runner::Nox, folder_flags: &["-f"], task_flags: &["-s", "-e", "--session", "--sessions"], ..PLAIN },
    Syntax { programs: &["gradle", "gradlew"], runner: Runner::Gradle, folder_flags: &["-p", "--project-dir"], other_flags: &["--tests", "-x", "--args"], ..PLAIN },
    Syntax { programs: &["mvn", "mvnw"], runner: Runner::Maven, folder_flags: &["-f", "--file"], package_flags: &["-pl", "--projects"], task_flags: &["-P"], ..PLAIN },
    Syntax { programs: &["rake"], runner: Runner::Rake, folder_flags: &["-C", "-f"], ..PLAIN },
    Syntax { programs: &["composer"], runner: Runner::Composer, folder_flags: &["-d", "--working-dir"], ..PLAIN },
    Syntax { programs: &["pre-commit", "prek"], runner: Runner::PreCommit, other_flags: &["--hook-stage", "--from-ref", "--to-ref", "--files", "-c", "--color"], ..PLAIN },
];

/// The package managers' own subcommands, which a script of the same name does not replace.
const NODE_BUILT_INS: &str = "add audit bin cache ci config create dedupe deploy dlx exec fetch i import info init install licenses link \
    list login ls outdated pack patch pm prune publish rebuild remove rm setup store unlink up update upgrade version view why x";

/// The folder of an invocation that goes to the top of its workspace, wherever it is started.
const WORKSPACE_ROOT: &str = "/";

impl Invocation {
    /// Where the runner looks, when it is started in `start`.
    pub fn folder_from(&self, start: &str) -> Option<String> {
        match self.folder.as_deref() {
            Some(WORKSPACE_ROOT) => Some(String::new()),
            selected => path::join(start, selected.unwrap_or("")),
        }
    }
}

#[derive(Default)]
struct Line<'a> {
    positionals: Vec<&'a str>,
    folder: Option<&'a str>,
    packages: Vec<&'a str>,
    tasks: Vec<&'a str>,
    flags: Vec<&'a str>,
}

pub fn invocations(call: &Call) -> Vec<Invocation> {
    let mut found = read(call.program(), call.arguments());
    if let [launcher, run, options @ ..] = call.wrappers.as_slice()
        && run == "run"
    {
        found.extend(read(launcher, options));
        if matches!(launcher.as_str(), "uv" | "poetry" | "pdm") {
            let name = call.words[0].clone();
            found.push(Invocation {
                runner: Runner::Python,
                wanted: Wanted::TaskOrProgram,
                name,
                folder: None,
                member: None,
            });
        }
    }
    found
}

fn read(program: &str, arguments: &[String]) -> Vec<Invocation> {
    let Some(syntax) = SYNTAXES.iter().find(|syntax| syntax.programs.contains(&program)) else { return Vec::new() };
    let mut line = split(syntax, arguments);
    if let ("yarn", ["workspace", member, ..]) = (program, &line.positionals[..]) {
        line.packages.push(member);
        line.positionals.drain(..2);
    }
    if let ("yarn", ["workspaces", "foreach" | "run", ..]) = (program, &line.positionals[..]) {
        line.packages.push("*");
        line.positionals.drain(..2);
    }
    if program == "nx" {
        return nx_targets(&line);
    }
    if program == "mise" && !line.positionals.is_empty() {
        // `mise run a ::: b` runs both.
        line.tasks.extend(line.positionals.windows(2).filter(|pair| pair[0] == ":::").map(|pair| pair[1]));
    }
    let is_recursive = matches!(program, "turbo" | "lerna")
        || line.flags.iter().any(|flag| matches!(*flag, "-r" | "--recursive" | "--workspaces" | "-ws"));
    if line.flags.iter().any(|flag| matches!(*flag, "-w" | "--workspace-root")) && program == "pnpm" {
        line.folder = Some(WORKSPACE_ROOT);
    }
    let member = line.packages.first().copied().or(is_recursive.then_some("*"));
    let by_flag = if syntax.runner == Runner::Cargo { Wanted::Target } else { Wanted::Task };
    let is_optional = line.flags.contains(&"--if-present");
    let by_position = positional(program, &line.positionals)
        .into_iter()
        .map(|(wanted, name)| (if is_optional { Wanted::TaskOrProgram } else { wanted }, name));
    (line.packages.iter().map(|name| (Wanted::Package, *name)))
        .chain(line.tasks.iter().map(|name| (by_flag, *name)))
        .chain(by_position)
        .map(|(wanted, name)| Invocation {
            runner: syntax.runner,
            wanted,
            name: name.to_owned(),
            folder: line.folder.map(str::to_owned),
            member: member.map(str::to_owned),
        })
        .collect()
}

/// Plugins give nx more targets than any file shows, so none is a task that must be declared.
fn nx_targets(line: &Line) -> Vec<Invocation> {
    let (member, names) = match line.positionals[..] {
        ["run-many" | "affected", ref more @ ..] => (line.packages.first().copied(), [&line.tasks, more].concat()),
        ["run", target, ..] => {
            target.split_once(':').map_or((None, vec![target]), |(project, name)| (Some(project), vec![name]))
        }
        [own, ..] if ["format", "sync", "affected:"].iter().any(|built_in| own.starts_with(built_in)) => {
            (None, Vec::new())
        }
        [name, ref rest @ ..] => (rest.first().copied(), vec![name]),
        [] => (None, Vec::new()),
    };
    let target = |name: &str| Invocation {
        runner: Runner::Node,
        wanted: Wanted::TaskOrProgram,
        name: name.to_owned(),
        folder: None,
        member: Some(member.unwrap_or("*").to_owned()),
    };
    names.into_iter().map(target).collect()
}

fn split<'a>(syntax: &Syntax, arguments: &'a [String]) -> Line<'a> {
    let mut line = Line::default();
    let mut words = arguments.iter().map(String::as_str).take_while(|word| *word != "--");
    while let Some(word) = words.next() {
        let (flag, attached) = word.split_once('=').map_or((word, None), |(flag, value)| (flag, Some(value)));
        let mut value = || attached.or_else(|| words.next()).unwrap_or("");
        if syntax.folder_flags.contains(&flag) {
            line.folder = Some(value());
        } else if syntax.package_flags.contains(&flag) {
            line.packages.extend(value().split(','));
        } else if syntax.task_flags.contains(&flag) {
            line.tasks.extend(value().split(','));
        } else if syntax.other_flags.contains(&flag) {
            value();
        } else if word.starts_with(['-', '+']) {
            line.flags.push(flag);
        } else if attached.is_none() {
            line.positionals.push(word);
        }
    }
    line
}

/// What the words that are not flags name, for each program.
fn positional<'a>(program: &str, words: &[&'a str]) -> Vec<(Wanted, &'a str)> {
    let all = |wanted, names: &[&'a str]| names.iter().map(|name| (wanted, *name)).collect();
    let is_built_in = |word: &str| NODE_BUILT_INS.split_whitespace().any(|built_in| built_in == word);
    match (program, words) {
        ("npm" | "pnpm" | "composer", ["run" | "run-script", name, ..])
        | ("deno", ["task", name, ..])
        | ("mise", ["run" | "r", name, ..]) => {
            vec![(Wanted::Task, *name)]
        }
        ("npm", ["test" | "t", ..]) => vec![(Wanted::Task, "test")],
        ("npm", ["start", ..]) => vec![(Wanted::TaskOrProgram, "start")],
        ("yarn" | "bun" | "pre-commit" | "prek", ["run", name, ..]) => vec![(Wanted::TaskOrProgram, *name)],
        ("pre-commit" | "prek", ["run"]) => vec![(Wanted::TaskOrProgram, "*")],
        ("bun", ["test" | "build", ..]) => Vec::new(),
        ("pnpm" | "yarn" | "bun", [name, ..]) if is_built_in(name) || *name == "run" => Vec::new(),
        ("pnpm" | "yarn" | "bun" | "mise" | "cargo" | "composer" | "nr", [name, ..]) => {
            vec![(Wanted::TaskOrProgram, *name)]
        }
        ("turbo" | "lerna", ["run", names @ ..]) | ("turbo" | "run-s" | "run-p" | "npm-run-all", names) => {
            all(Wanted::TaskOrProgram, names)
        }
        ("just" | "poe", [name, ..]) => vec![(Wanted::Task, *name)],
        ("make" | "gmake" | "task" | "rake" | "gradle" | "gradlew", names) => all(Wanted::Task, names),
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_and_built_ins_are_not_taken_for_tasks() {
        for (line, expected) in [
            ("pnpm run --filter web build", "Package web, Task build"),
            ("pnpm install", ""),
            ("yarn workspace web lint", "Package web, TaskOrProgram lint"),
            ("make -j 4 V=1 lint test", "Task lint, Task test"),
            ("cargo test -p db --test slow -- --bin x", "Package db, Target slow, TaskOrProgram test"),
            ("uv run --package api tox -e py312,docs", "Task py312, Task docs, Package api, TaskOrProgram tox"),
        ] {
            let found = invocations(&crate::calls(line)[0]);
            let shown: Vec<_> = found.iter().map(|found| format!("{:?} {}", found.wanted, found.name)).collect();
            assert_eq!(shown.join(", "), expected, "{line}");
        }
    }
}
