//! Follows a command through tasks and the repository's own scripts, to all that it would run.

use apex_files::{Files, Target};
use apex_model::{Runner, path, regex};

use crate::commands::Commands;
use crate::declared::manifest::{Manifest, Task};
use crate::invocation::{Invocation, Wanted, invocations};
use crate::reach::{Reach, Reached};
use crate::shell::{Call, calls_in};

/// Real task graphs reach a few hundred commands.
const MOST_CALLS: usize = 5000;

impl Commands {
    /// Everything that these calls run, each from its own folder.
    pub fn reach(&self, files: &Files, start: impl IntoIterator<Item = (Call, String)>) -> Reach {
        let mut reach = Reach::default();
        let mut pending: Vec<(Call, String)> = start.into_iter().collect();
        while let Some((call, base)) = pending.pop().filter(|_| reach.calls.len() < MOST_CALLS) {
            let folder = call.folder.as_ref().and_then(|moved| path::join(&base, moved)).unwrap_or(base);
            let mut run = |script: &str, folder: &str| {
                pending.extend(calls_in(files, script).into_iter().map(|call| (call, folder.to_owned())))
            };
            let mut tasks: Vec<_> =
                invocations(&call).iter().flat_map(|wanted| self.tasks_for(wanted, &folder)).collect();
            let is_task = !tasks.is_empty();
            while let Some((manifest, task)) = tasks.pop() {
                if reach.through.insert(Reached::Task(manifest.task_id(&task.name))) {
                    task.scripts.iter().for_each(|script| run(script, &manifest.folder));
                    tasks.extend(
                        task.needs.iter().flat_map(|name| manifest.matching(name)).map(|task| (manifest, task)),
                    );
                }
            }
            if let Some((script, content)) = own_script(files, &call, &folder)
                && reach.through.insert(Reached::Script(script))
            {
                run(&content, &folder);
            }
            for nested in nested_scripts(&call, is_task) {
                run(&nested, &folder);
            }
            reach.calls.push(call);
        }
        reach
    }

    pub fn tasks_for<'a>(&'a self, wanted: &Invocation, folder: &str) -> Vec<(&'a Manifest, &'a Task)> {
        if !matches!(wanted.wanted, Wanted::Task | Wanted::TaskOrProgram) {
            return Vec::new();
        }
        let folder = path::join(folder, wanted.folder.as_deref().unwrap_or("")).unwrap_or_default();
        let named = |member: &str| self.of(wanted.runner).find(|manifest| manifest.package.as_deref() == Some(member));
        let manifests: Vec<&Manifest> = match wanted.member.as_deref().filter(|_| wanted.runner == Runner::Node) {
            Some(member) => named(member)
                .map_or_else(|| self.of(wanted.runner).filter(|found| found.is_own).collect(), |found| vec![found]),
            None => self.nearest(wanted.runner, &folder).into_iter().collect(),
        };
        manifests
            .into_iter()
            .flat_map(|manifest| manifest.matching(&wanted.name).map(move |task| (manifest, task)).collect::<Vec<_>>())
            .collect()
    }
}

/// The path and text of the shell script in the repository that `call` starts.
fn own_script(files: &Files, call: &Call, folder: &str) -> Option<(String, String)> {
    let script = match call.program() {
        "bash" | "sh" | "zsh" | "source" | "." => call.arguments().iter().find(|word| !word.starts_with('-'))?,
        "gradlew" | "mvnw" => return None,
        _ => call.words.first().filter(|word| word.contains('/'))?,
    };
    let Target::File(real) = files.resolve(&path::join(folder, script)?) else { return None };
    let content = files.text(&real)?;
    (real.ends_with(".sh") || regex!(r"\A#!.*sh(?-u:\b)").is_match(&content)).then_some((real, content))
}

/// Command lines that a program takes as its arguments.
fn nested_scripts(call: &Call, is_task: bool) -> Vec<String> {
    let arguments = call.arguments();
    let after = |word: &str| arguments.iter().position(|own| own == word).map(|at| arguments[at + 1..].join(" "));
    match call.program() {
        "concurrently" => arguments
            .iter()
            .map(|script| regex!(r"^(npm|pnpm|yarn):").replace(script, "$1 run ").into_owned())
            .collect(),
        "bash" | "sh" => after("-c").into_iter().collect(),
        "xargs" => {
            vec![arguments.iter().skip_while(|word| word.starts_with('-')).cloned().collect::<Vec<_>>().join(" ")]
        }
        "go" => after("run").into_iter().collect(),
        "node" => after("--run").map(|task| format!("npm run {task}")).into_iter().collect(),
        "pnpm" | "yarn" | "bun" if !is_task => {
            let program = after("exec").or_else(|| after("run")).unwrap_or_else(|| arguments.join(" "));
            vec![program]
        }
        _ => Vec::new(),
    }
}
