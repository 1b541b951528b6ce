//! Follows a command through tasks, workspaces and the repository's own scripts, to all that it would run.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use apex_files::formats::strings;
use apex_files::{Files, Target, is_code};
use apex_model::{Runner, path, regex};

use crate::commands::Commands;
use crate::declared::manifest::{Manifest, Task};
use crate::invocation::{Invocation, Wanted, invocations};
use crate::reach::{Reach, Reached};
use crate::shell::{Call, calls_in};
use crate::tools::Tool;

/// Real task graphs reach a few hundred commands.
const MOST_CALLS: usize = 5000;

/// Programs that check nothing and start nothing that does.
const PLAIN_PROGRAMS: &str = "[ [[ : cat cd chmod cp dirname echo exit export false find grep head local ls mkdir mv popd printf pushd \
    pwd read return rimraf rm sed set shift sleep sort tail tee test touch tr trap true wc which";

impl Commands {
    /// Everything that these calls run, each from its own folder.
    pub fn reach(&self, files: &Files, start: impl IntoIterator<Item = (Call, String)>) -> Reach {
        let mut reach = Reach::default();
        let mut pending: Vec<(Call, String)> = start.into_iter().collect();
        while let Some((mut call, base)) = pending.pop().filter(|_| reach.calls.len() < MOST_CALLS) {
            let folder = call.folder.as_ref().and_then(|moved| path::join(&base, moved)).unwrap_or(base);
            let mut add = |inner: Vec<Call>, folder: &str| {
                let from_here =
                    |inner: Call| (Call { may_fail: inner.may_fail || call.may_fail, ..inner }, folder.to_owned());
                pending.extend(inner.into_iter().map(from_here))
            };
            let mut tasks = self.tasks_run_by(files, &call, &folder);
            let is_task = !tasks.is_empty();
            let mut is_understood = is_task || Tool::of(&call).is_some();
            while let Some((manifest, task)) = tasks.pop() {
                if reach.through.insert(Reached::Task(manifest.task_id(&task.name))) {
                    is_understood &=
                        !matches!(manifest.runner, Runner::Rake | Runner::Gradle | Runner::Nox | Runner::Python);
                    task.scripts.iter().for_each(|script| add(calls_in(files, script), &manifest.folder));
                    tasks.extend(
                        task.needs.iter().flat_map(|name| manifest.matching(name)).map(|task| (manifest, task)),
                    );
                }
            }
            if let Some(program) = own_program(files, &call, &folder) {
                let read = |content: &str| is_shell_script(&program, content).then(|| calls_in(files, content));
                let script = files.ask(&program, ("script", path::extension(&program)), read).flatten();
                is_understood |= script.is_some();
                if reach.through.insert(Reached::Script(program)) {
                    add(script.unwrap_or_default(), &folder);
                }
            }
            for nested in nested_scripts(&call, is_task) {
                is_understood = true;
                add(calls_in(files, &nested), &folder);
            }
            reach.is_open |= !is_understood && !is_plain(&call);
            // Such a tool works on the project that its flag names.
            let project = call
                .values(&["--manifest-path"])
                .next()
                .and_then(|manifest| path::join(&folder, path::parent(manifest)));
            call.folder = Some(project.unwrap_or(folder));
            reach.calls.push(call);
        }
        reach.is_open |= !pending.is_empty();
        reach
    }

    fn tasks_run_by<'a>(&'a self, files: &Files, call: &Call, folder: &str) -> Vec<(&'a Manifest, &'a Task)> {
        let mut wanted = invocations(call);
        if call.program() == "turbo" {
            add_turbo_dependencies(files, &mut wanted);
        }
        wanted.iter().flat_map(|wanted| self.tasks_for(wanted, folder)).collect()
    }

    pub fn tasks_for<'a>(&'a self, wanted: &Invocation, folder: &str) -> Vec<(&'a Manifest, &'a Task)> {
        if !matches!(wanted.wanted, Wanted::Task | Wanted::TaskOrProgram) {
            return Vec::new();
        }
        let folder = wanted.folder_from(folder).unwrap_or_default();
        let manifests: Vec<&Manifest> = match wanted.member.as_deref().filter(|_| wanted.runner == Runner::Node) {
            Some(member) => self.members(member, &folder),
            None => self.nearest(wanted.runner, &folder).into_iter().collect(),
        };
        manifests
            .into_iter()
            .flat_map(|manifest| manifest.matching(&wanted.name).map(move |task| (manifest, task)).collect::<Vec<_>>())
            .collect()
    }

    /// The packages that a workspace filter selects, by name or folder. One that is not understood selects them all.
    pub fn members(&self, filter: &str, folder: &str) -> Vec<&Manifest> {
        let pattern = filter.trim_matches(['{', '}', '^']).trim_end_matches("...").trim_start_matches("./");
        let is_glob = pattern.contains(['*', '?', '[', '{', '\\']) && pattern != "*";
        let glob = is_glob.then(|| path::glob(pattern)).flatten();
        let is_selected = |manifest: &&Manifest| {
            let names = manifest.package.iter().flat_map(|package| [package.as_str(), path::name(package)]);
            let mut names = names.chain(path::below(&manifest.folder, folder));
            names.any(|name| glob.as_ref().map_or(name == pattern, |glob| glob.is_match(name)))
        };
        let selected: Vec<&Manifest> = self.of(Runner::Node).filter(is_selected).collect();
        if selected.is_empty() { self.of(Runner::Node).filter(|found| found.is_own).collect() } else { selected }
    }
}

/// turbo first runs what a task depends on.
fn add_turbo_dependencies(files: &Files, wanted: &mut Vec<Invocation>) {
    let settings = files.data(if files.exists("turbo.jsonc") { "turbo.jsonc" } else { "turbo.json" });
    let mut next = 0;
    while let Some(task) = wanted.get(next).filter(|_| next < MOST_CALLS).cloned() {
        for earlier in ["tasks", "pipeline"].iter().flat_map(|key| strings(&settings[key][&task.name]["dependsOn"])) {
            let name = earlier.rsplit(['^', '#']).next().unwrap_or(earlier);
            if wanted.iter().all(|known| known.name != name) {
                wanted.push(Invocation { name: name.to_owned(), member: Some("*".to_owned()), ..task.clone() });
            }
        }
        next += 1;
    }
}

pub fn is_plain(call: &Call) -> bool {
    static PLAIN: LazyLock<BTreeSet<&str>> = LazyLock::new(|| PLAIN_PROGRAMS.split_whitespace().collect());
    PLAIN.contains(call.program())
}

/// The word of `call` that names the file to run, if it runs one.
pub fn program_file(call: &Call) -> Option<&str> {
    let mut plain = call.arguments().iter().map(String::as_str).filter(|word| !word.starts_with('-') && *word != "run");
    match call.program() {
        "bash" | "sh" | "zsh" | "source" | "." => plain.next().filter(|_| !call.has_flag(&["-c"])),
        "python" | "python3" | "node" | "tsx" | "ts-node" | "ruby" | "php" | "bun" | "deno" | "perl" | "pwsh" => {
            plain.next().filter(|word| is_code(word) || word.ends_with(".ps1"))
        }
        "go" if call.arguments().first().is_some_and(|word| word == "run") => {
            plain.next().filter(|word| !word.contains('@'))
        }
        "gradlew" | "mvnw" | "rails" | "rake" | "bundle" => None,
        _ if Tool::of(call).is_some() => None,
        _ => call.words.first().map(String::as_str).filter(|word| word.contains('/') || is_code(word)),
    }
}

/// The repository's own script or program that `call` starts.
pub fn own_program(files: &Files, call: &Call, folder: &str) -> Option<String> {
    match files.resolve(&path::join(folder, program_file(call)?)?) {
        Target::File(real) => Some(real),
        Target::Folder(real) if call.program() == "go" && !real.is_empty() => Some(real),
        _ => None,
    }
}

fn is_shell_script(file: &str, content: &str) -> bool {
    // A shell itself runs a file that names no interpreter.
    let is_bare = path::extension(file).is_empty() && !content.starts_with("#!");
    is_bare || matches!(path::extension(file), "sh" | "bash") || regex!(r"\A#!.*sh(?-u:\b)").is_match(content)
}

/// Command lines that a program takes as its arguments.
fn nested_scripts(call: &Call, is_task: bool) -> Vec<String> {
    let arguments = call.arguments();
    let after = |word: &str| arguments.iter().position(|own| own == word).map(|at| arguments[at + 1..].join(" "));
    let after_flags = |words: &[String], more: usize| {
        let plain = words.iter().skip_while(|word| word.starts_with('-') || word.contains('='));
        plain.skip(more).cloned().collect::<Vec<_>>().join(" ")
    };
    match call.program() {
        "concurrently" => arguments
            .iter()
            .filter(|script| script.contains([' ', ':']))
            .map(|script| regex!(r"^(npm|pnpm|yarn):").replace(script, "$1 run ").into_owned())
            .collect(),
        "bash" | "sh" => after("-c").into_iter().collect(),
        "xargs" => vec![after_flags(arguments, 0)],
        "go" => after("run").into_iter().collect(),
        "node" if let Some(at) = arguments.iter().position(|word| word.contains("node_modules/")) => {
            vec![format!("{} {}", path::stem(&arguments[at]), arguments[at + 1..].join(" "))]
        }
        "node" => after("--run").map(|task| format!("npm run {task}")).into_iter().collect(),
        // The command comes after the name of the container.
        "docker" | "docker-compose" => {
            let verb = arguments.iter().position(|word| word == "exec" || word == "run");
            verb.map(|at| after_flags(&arguments[at + 1..], 1)).into_iter().filter(|inner| !inner.is_empty()).collect()
        }
        "pnpm" | "yarn" | "bun" if !is_task => {
            vec![after("exec").or_else(|| after("run")).unwrap_or_else(|| arguments.join(" "))]
        }
        _ => Vec::new(),
    }
}
