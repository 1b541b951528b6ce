//! The outlines of all source and test files.

use std::sync::OnceLock;

use apex_files::{File, Files, Kind, Role};
use apex_model::{Reason, Skipped};
use rayon::prelude::*;

use crate::graph;
use crate::language::Language;
use crate::outline::{Outline, outline};
use crate::source_file::SourceFile;

pub struct Sources {
    /// Sorted by path.
    outlined: Vec<SourceFile>,
    pub skipped: Vec<Skipped>,
}

impl Sources {
    pub fn read(files: &Files) -> Self {
        let is_wanted = |file: &&File| file.kind == Kind::Regular && matches!(file.role, Role::Source | Role::Test);
        let resolver = graph::Resolver::new(files);
        let read = |file: &File, language: &'static Language| {
            let key = ("outline", language.extensions[0]);
            let outlined: Result<Outline, Reason> = files.remember(file, key, || {
                let outline = outline(&files.read(&file.path)?, language)?;
                let addresses = outline.imports.iter().filter(|import| import.module.contains("://"));
                addresses.for_each(|import| apex_files::cache::keep_out_if_secret(&import.module));
                Ok(outline)
            });
            let outline = outlined.map_err(|reason| Skipped { path: file.path.clone(), reason })?;
            let mut source =
                SourceFile { path: file.path.clone(), role: file.role, language, outline, syntax: OnceLock::new() };
            resolver.resolve_all(&mut source);
            Ok(source)
        };
        let (outlined, skipped) = (files.under(files.scanned_folder()).par_iter().filter(is_wanted))
            .filter_map(|file| Some(read(file, Language::of(&file.path)?)))
            .partition_map(|result| result.map_or_else(rayon::iter::Either::Right, rayon::iter::Either::Left));
        Self { outlined, skipped }
    }

    pub fn all(&self) -> &[SourceFile] {
        &self.outlined
    }

    pub fn get(&self, path: &str) -> Option<&SourceFile> {
        self.outlined.binary_search_by(|source| source.path.as_str().cmp(path)).ok().map(|at| &self.outlined[at])
    }
}
