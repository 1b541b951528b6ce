//! A guide with the paths and commands that it names.

use apex_model::path;

use super::checker::Checker;
use super::mentions::{self, CallMention, PathMention};
use super::resolve;
use super::versions::Versions;
use crate::context_file::ContextFile;
use crate::load::{Category, Trigger};

pub struct Guide<'a> {
    pub file: &'a ContextFile,
    /// The first guide with the same text. Copies share one finding.
    pub original: &'a str,
    /// Each path that it names, with what that is today.
    pub paths: Vec<(PathMention<'a>, Option<String>)>,
    pub calls: Vec<CallMention<'a>>,
    pub versions: Versions<'a>,
}

impl<'a> Guide<'a> {
    pub fn read(file: &'a ContextFile, checker: &Checker<'a>) -> Self {
        let calls = mentions::calls(&file.document, checker.files);
        let paths = resolve::all(file, mentions::paths(&file.document, &calls, checker.files), checker.files);
        Self { file, original: &file.path, paths, calls, versions: Versions::new(checker.history, file) }
    }

    /// Whether it loads without being asked for, and so speaks about this very repository.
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

    /// What one finding covers: this guide and its copies, or all the files that load on demand.
    pub fn scope(&self) -> &str {
        if self.is_eager() { self.original } else { "on-demand files" }
    }

    /// How a title that gathers several references starts.
    pub fn scope_name(&self) -> String {
        if self.is_eager() { apex_model::words::code(self.name()) } else { "The on-demand guidance".to_owned() }
    }

    /// The impact of one false statement in it.
    pub fn impact(&self) -> u8 {
        match self.file.trigger() {
            Some(Trigger::Always) => 7,
            Some(Trigger::Directory | Trigger::Glob) => 5,
            _ => 3,
        }
    }
}
