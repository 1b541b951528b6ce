//! One source file: its outline, and its syntax once a rule asks.

use std::sync::OnceLock;

use apex_files::{Files, Role};

use crate::language::Language;
use crate::outline::Outline;
use crate::parse::{Definition, Syntax, parse};

pub struct SourceFile {
    pub path: String,
    pub role: Role,
    pub language: &'static Language,
    pub outline: Outline,
    pub(crate) syntax: OnceLock<Option<Syntax>>,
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

    /// Whether `line` is outside the tests that share the file.
    pub fn is_product(&self, line: usize) -> bool {
        !self.outline.inline_tests.iter().any(|tests| tests.contains(&line))
    }
}

/// Whether a file opens by saying what it is for. A licence does not.
pub fn has_module_comment(content: &str) -> bool {
    let head = &content[..content.floor_char_boundary(400)];
    apex_model::regex!(r#"\A\s*(//!|"""|/\*\*|// Package)"#).is_match(head)
        && !apex_model::regex!(r"(?i)copyright|license").is_match(head)
}
