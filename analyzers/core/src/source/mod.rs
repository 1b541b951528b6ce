//! The outline of each source and test file, the imports between them, and the syntax of those that a rule asks about.

mod graph;
mod language;
mod mask;
mod outline;
mod parse;

use std::sync::OnceLock;

use rayon::prelude::*;

pub use language::{Language, is_code};
pub(crate) use outline::nesting;
pub use outline::{Import, Outline, outline};
pub(crate) use parse::syntax_tree;
pub use parse::{Definition, DefinitionKind, Syntax, parse};

use crate::model::{Reason, Skipped};
use crate::repo::{File, Files, Kind, Role};

pub struct Sources {
    /// Sorted by path.
    outlined: Vec<SourceFile>,
    pub skipped: Vec<Skipped>,
}

pub struct SourceFile {
    pub path: String,
    pub role: Role,
    pub language: &'static Language,
    pub outline: Outline,
    syntax: OnceLock<Option<Syntax>>,
}

impl SourceFile {
    /// `None` after a syntax error, since any extent may then be wrong.
    pub fn syntax(&self, files: &Files) -> Option<&Syntax> {
        let key = ("syntax", self.language.extensions[0]);
        let parsed =
            || files.remember(files.get(&self.path)?, key, || parse(&files.read(&self.path).ok()?, self.language));
        self.syntax.get_or_init(parsed).as_ref()
    }

    pub fn definitions(&self, files: &Files) -> &[Definition] {
        self.syntax(files).map_or(&[], |syntax| &syntax.definitions)
    }

    /// The environment variables without which it fails, each with its line.
    pub fn required_variables(&self, files: &Files) -> &[(String, usize)] {
        let syntax = self.outline.may_require_variables.then(|| self.syntax(files));
        syntax.flatten().map_or(&[], |syntax| &syntax.required_variables)
    }

    /// Whether `line` comes before the tests that share the file.
    pub fn is_product(&self, line: usize) -> bool {
        self.outline.inline_tests.is_none_or(|start| line < start)
    }
}

impl Sources {
    pub fn read(files: &Files) -> Self {
        let is_wanted = |file: &&File| file.kind == Kind::Regular && matches!(file.role, Role::Source | Role::Test);
        let resolver = graph::Resolver::new(files);
        let read = |file: &File, language: &'static Language| {
            let key = ("outline", language.extensions[0]);
            let outlined: Result<Outline, Reason> =
                files.remember(file, key, || outline(&files.read(&file.path)?, language));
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

/// Whether a file opens by saying what it is for. A licence does not.
pub fn has_module_comment(content: &str) -> bool {
    let head = &content[..content.floor_char_boundary(400)];
    crate::regex!(r#"\A\s*(//!|"""|/\*\*|// Package)"#).is_match(head)
        && !crate::regex!(r"(?i)copyright|license").is_match(head)
}
