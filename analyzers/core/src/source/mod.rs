//! One parse of each source and test file, and the imports between them.

mod graph;
mod language;
mod parse;

use rayon::prelude::*;

pub use language::{Language, is_code};
pub use parse::{Definition, DefinitionKind, Import, SourceFile, parse};

use crate::model::{Reason, Skipped};
use crate::repo::{File, Files, Kind, Role};

pub struct Sources {
    /// Sorted by path.
    parsed: Vec<SourceFile>,
    pub skipped: Vec<Skipped>,
}

impl Sources {
    pub fn parse(files: &Files) -> Self {
        let is_wanted = |file: &&File| file.kind == Kind::Regular && matches!(file.role, Role::Source | Role::Test);
        let wanted: Vec<(&File, &Language)> = (files.under(files.scanned_folder()).iter().filter(is_wanted))
            .filter_map(|file| Some((file, Language::of(&file.path)?)))
            .collect();
        let results: Vec<Result<SourceFile, Reason>> = wanted
            .par_iter()
            .with_max_len(8)
            .map(|(file, language)| parse(&file.path, &files.read(&file.path)?, language))
            .collect();

        let (mut parsed, mut skipped) = (Vec::new(), Vec::new());
        for ((file, _), result) in wanted.iter().zip(results) {
            let reason = result
                .as_ref()
                .map_or_else(|reason| Some(*reason), |source| source.has_errors.then_some(Reason::SyntaxError));
            skipped.extend(reason.map(|reason| Skipped { path: file.path.clone(), reason }));
            parsed.extend(result);
        }
        let resolver = graph::Resolver::new(files);
        parsed.par_iter_mut().for_each(|source| resolver.resolve_all(source));
        Self { parsed, skipped }
    }

    pub fn all(&self) -> &[SourceFile] {
        &self.parsed
    }

    pub fn get(&self, path: &str) -> Option<&SourceFile> {
        self.parsed.binary_search_by(|source| source.path.as_str().cmp(path)).ok().map(|at| &self.parsed[at])
    }
}

/// Whether a file opens by saying what it is for. A licence does not.
pub fn has_module_comment(content: &str) -> bool {
    let head = &content[..content.floor_char_boundary(400)];
    crate::regex!(r#"\A\s*(//!|"""|/\*\*|// Package)"#).is_match(head)
        && !crate::regex!(r"(?i)copyright|license").is_match(head)
}
