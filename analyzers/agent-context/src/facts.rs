//! What the rules about instructions look at.

use std::collections::HashMap;

use apex_commands::{Commands, Gate};
use apex_files::Files;
use apex_guides::references::{Checker, Guide};
use apex_guides::{Catalogue, ContextFile, Told};
use apex_history::History;
use apex_model::{Availability, regex};
use apex_workspace::Workspace;
use rayon::prelude::*;

pub struct Facts<'a> {
    pub files: &'a Files,
    pub context: &'a Catalogue,
    pub commands: &'a Commands,
    pub history: Option<&'a History>,
    /// The files that are written for agents. A README that one links to is written for people, and an installed
    /// skill for any project.
    pub guides: Vec<Guide<'a>>,
    pub told: &'a Told,
}

impl<'a> Facts<'a> {
    pub fn collect(workspace: &'a Workspace) -> Availability<Self> {
        let (files, context, commands, history) =
            (&workspace.files, workspace.context()?, workspace.commands()?, workspace.history().ok());
        let is_for_agents = |file: &&ContextFile| {
            let is_record =
                regex!(r"(?i)(sources|lessons|post-?mortem|/plans?/|/archive|decisions)[^/]*").is_match(&file.path);
            !file.loads.is_empty()
                || !is_record && regex!(r"^\.(claude|agents|cursor|codex|gemini|ai)/").is_match(&file.path)
        };
        let written_for_agents: Vec<&ContextFile> =
            context.about_this_repository(files).filter(is_for_agents).collect();
        let originals: HashMap<&str, &str> =
            written_for_agents.iter().rev().map(|file| (file.text(), &*file.path)).collect();
        let read = |&file: &&'a ContextFile| Guide {
            original: originals[file.text()],
            ..Guide::read(file, &Checker { files, commands, history })
        };
        let guides: Vec<Guide> = written_for_agents.par_iter().map(read).collect();

        Ok(Self { files, context, commands, history, guides, told: workspace.told()? })
    }

    /// The gates that every change meets, and that can be run outside CI.
    pub fn local_gates(&self) -> impl Iterator<Item = &'a Gate> {
        let commands = self.commands;
        commands.gates.iter().filter(|gate| {
            gate.is_portable() && !gate.is_narrow && gate.folder.is_empty() && !commands.jobs[gate.job].is_conditional
        })
    }

    pub fn checker(&self) -> Checker<'a> {
        Checker { files: self.files, commands: self.commands, history: self.history }
    }

    pub fn eager_guides(&self) -> impl Iterator<Item = &Guide<'a>> {
        self.guides.iter().filter(|guide| guide.is_eager())
    }
}
