//! The checks that the guides lead agents to run.

use apex_commands::{Call, Commands, Gate, Purpose, Reach, Reached, Tool};
use apex_files::{Files, Role, is_lockfile};
use apex_model::{Runner, path, regex, text};
use rayon::prelude::*;

use crate::catalogue::Catalogue;
use crate::context_file::ContextFile;
use crate::load::Category;
use crate::references::mentions::{self, CallMention};

/// An agent that is sent to a folder of more docs than this does not read them all.
const MOST_DOCS_IN_FOLDER: usize = 25;

pub struct Told {
    /// All that the commands in the guides would run.
    pub reach: Reach,
    /// The text of each guide in lower case, with the folder that it is about.
    texts: Vec<(String, String)>,
    /// The scripts of the tasks that they reach. A task that runs something unknown may well run a tool that it names.
    task_scripts: String,
    /// The folders with a lockfile of their own, which a tool that is run above them does not cover.
    projects: Vec<String>,
    /// The tools for packages of JavaScript that CI runs, each with its folder.
    run_by_ci: Vec<(&'static Tool, String)>,
    /// A guide gives a build program's task for all checks, and apex cannot see into it.
    has_unread_umbrella: bool,
}

impl Told {
    pub fn read(context: &Catalogue, commands: &Commands, files: &Files) -> Self {
        let guides: Vec<&ContextFile> = context.about_this_repository(files).collect();
        let in_folders = docs_in_named_folders(context, files);
        Self::by(&guides.into_iter().chain(&in_folders).collect::<Vec<_>>(), commands, files)
    }

    /// What these guides alone lead to.
    pub fn by(guides: &[&ContextFile], commands: &Commands, files: &Files) -> Self {
        let given: Vec<CallMention> = guides.par_iter().flat_map_iter(|guide| mentions::calls(guide, files)).collect();
        let (reach, texts) = rayon::join(
            || commands.reach(files, given.iter().flat_map(CallMention::starts)),
            || guides.iter().map(|guide| (guide.lower_case().to_owned(), guide.folder().to_owned())).collect(),
        );
        let mut task_scripts = String::new();
        for manifest in commands.own().filter(|manifest| manifest.runner != Runner::PreCommit) {
            task_scripts.extend(reach.tasks_of(manifest).map(|task| task.scripts.concat() + "\n"));
        }
        let lockfiles = files.all().iter().filter(|file| is_lockfile(&file.path));
        let is_umbrella = |call: &Call| {
            regex!(r"^(dotnet run|cargo xtask|cargo run|go run|mage|invoke|\./build\.\w+) (.* )?(?i:ci|verify|check-?all|pre-?commit)$").is_match(&call.text)
        };
        Self {
            has_unread_umbrella: reach.calls.iter().any(is_umbrella),
            reach,
            texts,
            task_scripts,
            run_by_ci: commands
                .gates
                .iter()
                .filter_map(|gate| {
                    Some((
                        gate.tool.filter(|tool| matches!(tool.command, "tsc" | "vitest" | "jest"))?,
                        gate.area.clone(),
                    ))
                })
                .collect(),
            projects: lockfiles.map(|file| path::parent(&file.path).to_owned()).collect(),
        }
    }

    /// Whether a guide gives a command that runs `gate`, or names it in words.
    pub fn covers(&self, gate: &Gate) -> bool {
        let project = self.project_of(&gate.area);
        // A project of its own is spoken of only by a guide that lies in it or names it.
        let is_about_it = |(text, folder): &&(String, String)| {
            path::is_within(folder, project) || text::has_word(text, &project.to_lowercase())
        };
        let mut texts = self.texts.iter().filter(is_about_it).map(|(text, _)| text);
        self.is_reached(gate, &self.reach)
            || self.has_unread_umbrella
            || self.gives(&gate.command) && (gate.folder.is_empty() || !self.runs_namesake_of(gate))
            || match gate.tool {
                // The guides run it in other packages, so its name says nothing of this one.
                Some(tool)
                    if project.is_empty()
                        && !gate.area.is_empty()
                        && self.reach.runs(&Reach::default(), Some(tool)) =>
                {
                    false
                }
                Some(tool) if tool.name() == "ruff" && self.reach.calls.iter().any(|call| call.program() == "ruff") => {
                    self.gives(tool.command)
                }
                Some(tool) if tool.name() == "reuse" => {
                    self.names("reuse") && self.gives("licen") || self.gives("spdx")
                }
                Some(tool) if project.is_empty() => {
                    self.names(tool.name()) || self.task_scripts.contains(&tool.name().to_lowercase())
                }
                Some(tool) => texts.any(|text| gives_command_for(text, project, tool.name())),
                None if gate.purpose == Purpose::Format && self.runs_any(Purpose::Format) => true,
                None => self.names_task_of(gate) || gate.command.contains("changelog") && self.gives("changelog"),
            }
    }

    /// Whether `commands` run `gate`, in the project that it checks.
    pub fn is_reached(&self, gate: &Gate, commands: &Reach) -> bool {
        let project = self.project_of(&gate.area);
        let in_project = commands.calls.iter().filter(|call| {
            let folder = call.folder.as_deref().unwrap_or("");
            // Where CI runs the tool both above and here, the run above leaves this package out.
            let is_apart = self.run_by_ci.iter().any(|(tool, area)| Some(*tool) == gate.tool && area == folder);
            let is_above = path::is_within(&gate.area, folder) && path::is_within(folder, project) && !is_apart;
            is_above
                || path::is_within(folder, &gate.area)
                || !gate.area.is_empty() && text::has_word(&call.text, &gate.area)
        });
        let runs = |tool| in_project.filter_map(Tool::of).any(|own| own.stands_in_for(tool));
        commands.runs(&gate.reach, None) || gate.tool.is_some_and(runs)
    }

    /// The nearest folder with a lockfile of its own, or the root.
    pub fn project_of<'a>(&self, folder: &'a str) -> &'a str {
        path::upwards(folder).find(|folder| self.projects.iter().any(|project| project == folder)).unwrap_or("")
    }

    /// Whether a guide's commands run some tool for `purpose`.
    pub fn runs_any(&self, purpose: Purpose) -> bool {
        self.reach.runs_any(purpose)
    }

    /// Whether a guide has these very words, in any case.
    pub fn gives(&self, words: &str) -> bool {
        let words = words.to_lowercase();
        self.texts.iter().any(|(text, _)| text.contains(&words))
    }

    /// Whether a guide has this as a whole word, in any case.
    pub fn names(&self, word: &str) -> bool {
        let word = word.to_lowercase();
        self.texts.iter().any(|(text, _)| text::has_word(text, &word))
    }

    pub fn says(&self, pattern: &apex_model::Regex) -> bool {
        self.texts.iter().any(|(text, _)| pattern.is_match(text))
    }

    /// Whether the same words run a task of another folder.
    fn runs_namesake_of(&self, gate: &Gate) -> bool {
        gate.reach.through.iter().any(|own| self.reach.through.iter().any(|reached| reached.name() == own.name()))
    }

    /// For a gate that runs no tool that apex knows.
    fn names_task_of(&self, gate: &Gate) -> bool {
        let own = &gate.reach.through;
        let is_named = |name: &str| name.contains([':', '-', '.', '_']) && self.gives(name);
        let first = gate.reach.calls.first();
        // To run the task that writes is to pass its twin that checks.
        let has_twin = |name: &str| {
            let plain = regex!(r"[:_-](check|verify)$|^(check|verify)[:_-]").replace(name, "");
            self.reach.through.iter().any(|reached| reached.name() == plain)
        };
        !own.is_disjoint(&self.reach.through)
            || own.iter().map(Reached::name).any(has_twin)
            || own.iter().map(Reached::name).any(is_named)
            || self.reach.calls.iter().any(|call| first.is_some_and(|first| first.words == call.words))
            || own.is_empty()
                && first.is_some_and(|first| {
                    let plain = first.arguments().iter().filter(|word| !word.starts_with('-')).take(1);
                    plain.map(String::as_str).chain([first.program()]).all(|word| self.gives(word))
                })
    }
}

/// Whether one paragraph or item names the project with the tool, or with any command to check it by.
fn gives_command_for(text: &str, project: &str, tool: &str) -> bool {
    let (project, tool) = (project.to_lowercase(), tool.to_lowercase());
    let checks = regex!(r"`(npm|pnpm|yarn|bun|make|just|cargo|go|uv|flutter) [^`]*(test|lint|check|build)");
    regex!(r"\n(\n|[-*] )").split(text).any(|passage| {
        text::has_word(passage, &project) && (text::has_word(passage, &tool) || checks.is_match(passage))
    })
}

/// The docs of a small folder that an instruction sends agents to.
fn docs_in_named_folders(context: &Catalogue, files: &Files) -> Vec<ContextFile> {
    let pointer = regex!(
        r"(?i)\b(?:see|read|refer|consult|check|follow|documented|docs|guides?|rules|conventions|information|instructions)\b[^\n.]{0,60}?(?:[`(](?:\./)?([\w.-]+(?:/[\w.-]+)*)/?[`)]| ([\w.-]+(?:/[\w.-]*\w)+))"
    );
    let named = context.instructions().flat_map(|guide| files.cache().found(pointer, guide.text()));
    let mut docs: Vec<&str> = Vec::new();
    for folder in named.filter(|folder| *folder != "." && files.is_folder(folder)) {
        let inside: Vec<_> =
            files.under(folder).iter().filter(|file| file.role == Role::Doc).take(MOST_DOCS_IN_FOLDER + 1).collect();
        if inside.len() <= MOST_DOCS_IN_FOLDER && inside.len() * 2 > files.under(folder).len() {
            docs.extend(inside.iter().map(|file| file.path.as_str()));
        }
    }
    docs.sort_unstable();
    docs.dedup();
    let read = |file: &str| Some(ContextFile::new(file, Category::LinkedDoc, files.read(file).ok()?, files));
    docs.into_iter().filter_map(read).collect()
}
