//! The checks that the guides lead agents to run.

use apex_commands::{Commands, Gate, Purpose, Reach, Reached, Tool};
use apex_files::Files;
use apex_model::{Runner, text};
use rayon::prelude::*;

use crate::catalogue::Catalogue;
use crate::context_file::ContextFile;
use crate::references::mentions;

/// Programs that run checks from a file of their own, which apex searches but does not interpret.
const HOOK_MANAGERS: [(&str, &str); 6] = [
    ("pre-commit", ".pre-commit-config.yaml"),
    ("prek", ".pre-commit-config.yaml"),
    ("lefthook", "lefthook.yml"),
    ("lefthook", ".lefthook.yml"),
    ("hk", "hk.pkl"),
    ("husky", ".husky/pre-commit"),
];

pub struct Told {
    /// All that the commands in the guides and their linked docs would run.
    pub reach: Reach,
    /// The text of those files, in lower case.
    text: String,
    /// The scripts of the tasks that they reach. A task that runs something unknown may well run a tool that it names.
    task_scripts: String,
    /// The settings of the hook managers that they name.
    hooks: Vec<String>,
}

impl Told {
    pub fn read(context: &Catalogue, commands: &Commands, files: &Files) -> Self {
        let guides: Vec<&ContextFile> = context.about_this_repository(files).collect();
        let calls = guides.par_iter().flat_map_iter(|guide| {
            mentions::calls(&guide.document, files).into_iter().map(|mention| (mention.call, guide.folder().to_owned()))
        });
        let reach = commands.reach(files, calls.collect::<Vec<_>>());
        let text = context.reachable().map(ContextFile::lower_case).collect::<Vec<_>>().join("\n");
        let mut task_scripts = String::new();
        for manifest in commands.own().filter(|manifest| manifest.runner != Runner::PreCommit) {
            let reached = manifest
                .tasks
                .iter()
                .filter(|task| reach.through.contains(&Reached::Task(manifest.task_id(&task.name))));
            task_scripts.extend(reached.map(|task| task.scripts.concat() + "\n"));
        }
        let named = HOOK_MANAGERS.iter().filter(|(manager, _)| text::has_word(&text, manager));
        let hooks = named.filter_map(|(_, file)| files.text(file)).collect();
        Self { reach, text, task_scripts, hooks }
    }

    /// Whether a guide gives a command that runs `gate`, or names it in words.
    pub fn covers(&self, gate: &Gate) -> bool {
        gate.is_run_by(&self.reach)
            || self.gives(&gate.command)
            || gate.tool.map_or_else(|| self.names_task_of(gate), |tool| self.names_tool(tool))
    }

    /// Whether a guide's commands run some tool for `purpose`.
    pub fn runs_any(&self, purpose: Purpose) -> bool {
        self.reach.runs_any(purpose)
    }

    /// Whether a guide has these very words, in any case.
    pub fn gives(&self, command: &str) -> bool {
        self.text.contains(&command.to_lowercase())
    }

    fn names_tool(&self, tool: &Tool) -> bool {
        let name = tool.name().to_lowercase();
        let is_hook_manager = matches!(&*name, "pre-commit" | "prek");
        text::has_word(&self.text, &name)
            || self.hooks.iter().any(|hooks| is_hook_manager || hooks.contains(&name))
            || self.task_scripts.contains(&name)
    }

    /// For a gate that runs no tool that apex knows.
    fn names_task_of(&self, gate: &Gate) -> bool {
        let own = &gate.reach.through;
        let is_named = |name: &str| name.contains([':', '-', '.', '_']) && self.gives(name);
        !own.is_disjoint(&self.reach.through)
            || own.iter().map(Reached::name).any(is_named)
            || own.is_empty() && gate.command.split(' ').take(2).all(|word| self.text.contains(word))
    }
}
