//! A guide with the paths and commands that it names.

use std::collections::BTreeSet;

use apex_commands::invocations;
use apex_model::{path, regex};

use super::checker::Checker;
use super::declarations;
use super::mentions::{self, CallMention, PathMention};
use super::resolve;
use super::versions::Versions;
use crate::context_file::ContextFile;
use crate::load::{Category, Trigger};
use crate::markdown::Block;
use crate::seen_paths::is_in_agent_folder;

/// Fewer true paths than this may be chance.
const FEWEST_SIGNS: usize = 3;

pub struct Guide<'a> {
    pub file: &'a ContextFile,
    /// The first guide with the same text. Copies share one finding.
    pub original: &'a str,
    /// Each path that it names, with what that is today.
    pub paths: Vec<(PathMention<'a>, Option<String>)>,
    pub calls: Vec<CallMention<'a>>,
    pub versions: Versions<'a>,
    /// It describes this very repository, and not any project of its kind.
    pub is_about_here: bool,
}

impl<'a> Guide<'a> {
    pub fn read(file: &'a ContextFile, checker: &Checker<'a>) -> Self {
        let calls = mentions::calls(file, checker.files);
        let paths = resolve::all(file, mentions::paths(&file.document, &calls, checker.files), checker.files);
        let is_about_here = is_eager(file)
            || file.loads.is_empty() && regex!(r"(?i)develop|contribut|architect|internals").is_match(&file.path)
            || names_what_is_here(&paths, &calls, checker);
        Self { file, original: &file.path, paths, calls, versions: Versions::new(checker.history, file), is_about_here }
    }

    /// Whether most of the paths in `block` exist, so that it shows what is there.
    pub fn is_mostly_true_in(&self, block: &Block) -> bool {
        let inside = self.paths.iter().filter(|(mention, _)| std::ptr::eq(mention.place.block, block));
        let (found, all) =
            inside.fold((0, 0), |(found, all), (_, path)| (found + usize::from(path.is_some()), all + 1));
        found >= FEWEST_SIGNS && found * 5 >= all * 3
    }

    /// Whether agents come to it only by a link.
    pub fn is_linked_doc(&self) -> bool {
        self.file.loads.is_empty() && !is_in_agent_folder(&self.file.path)
    }

    /// Whether it loads without being asked for, and so speaks about this very repository.
    pub fn is_eager(&self) -> bool {
        is_eager(self.file)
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

    /// What one finding covers: this guide and its copies, or all the files that load on demand.
    pub fn scope(&self) -> &str {
        match (self.is_eager(), self.is_linked_doc()) {
            (true, _) => self.original,
            (_, true) => "linked docs",
            _ => "on-demand files",
        }
    }

    /// How a title that gathers several references starts.
    pub fn scope_name(&self) -> String {
        match (self.is_eager(), self.is_linked_doc()) {
            (true, _) => apex_model::words::code(self.name()),
            (_, true) => "The documentation that guides link to".to_owned(),
            _ => "The on-demand guidance".to_owned(),
        }
    }

    /// The impact of one false statement in it. Only what an agent acts on, or many of them, weigh more.
    pub fn impact(&self) -> u8 {
        match self.file.trigger() {
            Some(Trigger::Always) => 5,
            Some(Trigger::Directory | Trigger::Glob) => 4,
            _ if self.is_linked_doc() => 2,
            _ => 3,
        }
    }
}

fn is_eager(file: &ContextFile) -> bool {
    file.trigger().is_some_and(|trigger| trigger <= Trigger::Glob)
}

/// A skill for any project names paths and tasks that are mostly not here.
fn names_what_is_here(paths: &[(PathMention, Option<String>)], calls: &[CallMention], checker: &Checker) -> bool {
    let specific = paths.iter().filter(|(mention, _)| mention.path.contains('/') && !mention.path.starts_with('.'));
    let paths = specific.map(|(mention, found)| (mention.path.clone(), found.is_some()));
    let tasks =
        calls.iter().flat_map(|mention| invocations(mention.call)).filter(|wanted| wanted.name.contains([':', '-']));
    let tasks = tasks.map(|wanted| (wanted.name.clone(), declarations::is_known(checker, &wanted)));
    let named: BTreeSet<(String, bool)> = paths.chain(tasks).collect();
    let here = named.iter().filter(|(_, is_here)| *is_here).count();
    here >= FEWEST_SIGNS && here * 2 >= named.len()
}
