//! What a guide said in the past. That a reference was true when written is the best sign that it means this repository.

use std::sync::OnceLock;

use apex_files::git::ObjectId;
use apex_history::History;
use apex_model::{path, text};

use crate::context_file::ContextFile;
use crate::load::Category;

/// A guide has rarely had more names than this.
const MOST_NAMES: usize = 12;

pub struct Versions<'a> {
    history: Option<&'a History>,
    file: &'a ContextFile,
    /// For each name that it had, its versions with their commits' positions, newest first.
    lineage: OnceLock<Vec<Vec<(usize, ObjectId)>>>,
}

impl<'a> Versions<'a> {
    pub fn new(history: Option<&'a History>, file: &'a ContextFile) -> Self {
        Self { history, file, lineage: OnceLock::new() }
    }

    /// Whether the guide already held `needle` just before the commit at `position`.
    pub fn said_before(&self, needle: &str, position: usize) -> bool {
        let Some(history) = self.history else { return false };
        let mut then = self.lineage().iter().filter_map(|versions| versions.iter().find(|(at, _)| *at > position));
        then.any(|(_, blob)| history.ask(*blob, ("contains", needle), |content| content.contains(needle)))
    }

    /// For each of `words`, the position of the commit that first wrote it.
    pub fn first_said(&self, words: &[&str]) -> Vec<Option<usize>> {
        let mut first = vec![None; words.len()];
        let Some(history) = self.history.filter(|_| !words.is_empty()) else { return first };
        let mut versions: Vec<(usize, ObjectId)> = self.lineage().concat();
        versions.sort();
        while let Some((position, blob)) = versions.pop().filter(|_| first.contains(&None)) {
            let find = |content: &str| words.iter().map(|word| text::has_word(content, word)).collect::<Vec<_>>();
            for (is_held, first) in history.ask(blob, ("words", words), find).into_iter().zip(&mut first) {
                *first = first.or(is_held.then_some(position));
            }
        }
        first
    }

    /// The positions of the commits that wrote or edited it, newest first.
    pub fn positions(&self) -> Vec<usize> {
        let mut positions: Vec<usize> = self.lineage().iter().flatten().map(|(position, _)| *position).collect();
        positions.sort_unstable();
        positions
    }

    /// "; the guide has been edited 6 times since", or nothing.
    pub fn edits_since(&self, position: usize) -> String {
        match self
            .history
            .map_or(0, |history| history.versions(&self.file.path).filter(|(at, _)| *at < position).count())
        {
            0 => String::new(),
            1 => "; the guide has been edited once since".to_owned(),
            edits => format!("; the guide has been edited {edits} times since"),
        }
    }

    fn lineage(&self) -> &[Vec<(usize, ObjectId)>] {
        self.lineage.get_or_init(|| {
            let Some(history) = self.history else { return Vec::new() };
            let mut names: Vec<String> = std::iter::once(&self.file.path).chain(&self.file.aliases).cloned().collect();
            if self.file.category <= Category::Rule {
                // Teams move text between these without a rename.
                names.extend(["AGENTS.md", "CLAUDE.md"].map(|name| path::child(self.file.folder(), name)));
            }
            let mut next = 0;
            while let Some(name) = names.get(next).filter(|_| next < MOST_NAMES).cloned() {
                for (position, _) in history.versions(&name).filter(|(_, change)| change.old.is_none()) {
                    let removed = history.all()[position].changes.iter().filter(|change| change.new.is_none());
                    let earlier = removed
                        .filter(|change| is_likely_former_name(&change.path, &name))
                        .map(|change| change.path.to_string());
                    names.extend(earlier.filter(|earlier| !names.contains(earlier)).collect::<Vec<_>>());
                }
                next += 1;
            }
            let versions = |name: &String| {
                history.versions(name).filter_map(|(position, change)| Some((position, change.new?))).collect()
            };
            names.iter().take(MOST_NAMES).map(versions).collect()
        })
    }
}

fn is_likely_former_name(removed: &str, added: &str) -> bool {
    let tail = |file| (path::name(path::parent(file)), path::name(file));
    let is_prose = matches!(path::extension(removed), "md" | "mdc" | "");
    is_prose && (path::parent(removed) == path::parent(added) || tail(removed) == tail(added))
}
