//! What the rules about instructions look at.

use std::collections::HashMap;

use apex_commands::{Commands, Reach};
use apex_files::Files;
use apex_guides::references::{Checker, Guide, mentions};
use apex_guides::{Catalogue, ContextFile};
use apex_history::History;
use apex_model::{Availability, path, regex};
use apex_workspace::Repo;
use rayon::prelude::*;

pub struct Facts<'a> {
    pub files: &'a Files,
    pub context: &'a Catalogue,
    pub commands: &'a Commands,
    pub history: Option<&'a History>,
    /// The files that are written for agents. A README that one links to is written for people, and an installed
    /// skill for any project.
    pub guides: Vec<Guide<'a>>,
    /// All that the commands in the guides and their linked docs would run.
    pub told_to_run: Reach,
}

impl<'a> Facts<'a> {
    pub fn collect(repo: &'a Repo) -> Availability<Self> {
        let (files, context, commands, history) = (&repo.files, repo.context()?, repo.commands()?, repo.history().ok());
        let is_for_agents = |file: &&ContextFile| {
            let is_record =
                regex!(r"(?i)(sources|lessons|post-?mortem|/plans?/|/archive|decisions)[^/]*").is_match(&file.path);
            !file.loads.is_empty()
                || !is_record && regex!(r"^\.(claude|agents|cursor|codex|gemini|ai)/").is_match(&file.path)
        };
        let (written_for_agents, linked): (Vec<&ContextFile>, Vec<&ContextFile>) =
            context.reachable().partition(is_for_agents);
        let installed = files.data("skills-lock.json");
        let is_installed = |file: &ContextFile| {
            path::ancestors(&file.path).any(|folder| !installed["skills"][path::name(folder)].is_null())
        };
        let originals: HashMap<&str, &str> =
            written_for_agents.iter().rev().map(|file| (file.text(), &*file.path)).collect();
        let read = |&file: &&'a ContextFile| Guide {
            original: originals[file.text()],
            ..Guide::read(file, &Checker { files, commands, history })
        };
        let guides: Vec<Guide> = written_for_agents.par_iter().filter(|file| !is_installed(file)).map(read).collect();

        let in_linked: Vec<_> = linked
            .par_iter()
            .flat_map_iter(|file| mentions::calls(&file.document, files))
            .map(|mention| (mention.call, String::new()))
            .collect();
        let in_guides = guides
            .iter()
            .flat_map(|guide| guide.calls.iter().map(|mention| (mention.call.clone(), guide.file.folder().to_owned())));
        let told_to_run = commands.reach(files, in_linked.into_iter().chain(in_guides));
        Ok(Self { files, context, commands, history, guides, told_to_run })
    }

    pub fn checker(&self) -> Checker<'a> {
        Checker { files: self.files, commands: self.commands, history: self.history }
    }

    pub fn eager_guides(&self) -> impl Iterator<Item = &Guide<'a>> {
        self.guides.iter().filter(|guide| guide.is_eager())
    }
}
