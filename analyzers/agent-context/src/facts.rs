//! What the rules about instructions look at.

use apex_core::analyzer::Availability;
use apex_core::commands::{Commands, Reach};
use apex_core::context::{Catalogue, Category, ContextFile, Trigger};
use apex_core::git::History;
use apex_core::repo::{Files, Repo};
use apex_core::{path, regex};
use rayon::prelude::*;

use crate::mentions::{self, CallMention, PathMention};
use crate::past::Past;
use crate::resolve;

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

pub struct Guide<'a> {
    pub file: &'a ContextFile,
    /// The first guide with the same text. Copies share one finding.
    pub original: &'a str,
    /// Each path that it names, with what that is today.
    pub paths: Vec<(PathMention<'a>, Option<String>)>,
    pub calls: Vec<CallMention<'a>>,
    pub past: Past<'a>,
}

impl<'a> Facts<'a> {
    pub fn collect(repo: &'a Repo) -> Availability<Self> {
        let (files, context, commands, history) = (&repo.files, repo.context()?, repo.commands()?, repo.history().ok());
        let is_for_agents = |file: &&ContextFile| {
            !file.loads.is_empty() || regex!(r"^\.(claude|agents|cursor|codex|gemini|ai)/").is_match(&file.path)
        };
        let (written_for_agents, linked): (Vec<&ContextFile>, Vec<&ContextFile>) =
            context.reachable().partition(is_for_agents);
        let installed = files.data("skills-lock.json");
        let is_installed = |file: &ContextFile| {
            path::ancestors(&file.path).any(|folder| !installed["skills"][path::name(folder)].is_null())
        };
        let read = |&file: &&'a ContextFile| {
            let calls = mentions::calls(&file.document);
            let paths = mentions::paths(&file.document, &calls, files);
            Guide {
                file,
                original: written_for_agents
                    .iter()
                    .find(|other| other.text() == file.text())
                    .map_or(&file.path, |other| &other.path),
                paths: resolve::all(file, paths, files),
                calls,
                past: Past::new(history, file),
            }
        };
        let guides: Vec<Guide> = written_for_agents.par_iter().filter(|file| !is_installed(file)).map(read).collect();

        let in_linked: Vec<_> = linked
            .par_iter()
            .flat_map_iter(|file| mentions::calls(&file.document))
            .map(|mention| (mention.call, String::new()))
            .collect();
        let in_guides = guides
            .iter()
            .flat_map(|guide| guide.calls.iter().map(|mention| (mention.call.clone(), guide.file.folder().to_owned())));
        let told_to_run = commands.reach(files, in_linked.into_iter().chain(in_guides));
        Ok(Self { files, context, commands, history, guides, told_to_run })
    }

    /// The guides that load without being asked for, and so speak about this very repository.
    pub fn eager_guides(&self) -> impl Iterator<Item = &Guide<'a>> {
        self.guides.iter().filter(|guide| guide.is_eager())
    }
}

impl Guide<'_> {
    pub fn is_eager(&self) -> bool {
        self.file.trigger().is_some_and(|trigger| trigger <= Trigger::Glob)
    }

    /// Its name in a title: skills all share one file name, so theirs includes the folder.
    pub fn name(&self) -> &str {
        let is_plain = self.file.category == Category::EntryPoint || self.file.path.len() < 50;
        if is_plain {
            &self.file.path
        } else {
            path::ancestors(&self.file.path)
                .nth(1)
                .and_then(|above| path::below(&self.file.path, above))
                .unwrap_or(&self.file.path)
        }
    }

    /// The impact of one false statement in it.
    pub fn stakes(&self) -> u8 {
        match self.file.trigger() {
            Some(Trigger::Always) => 7,
            Some(Trigger::Directory | Trigger::Glob) => 5,
            _ => 3,
        }
    }
}
