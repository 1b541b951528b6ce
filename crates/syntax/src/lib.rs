//! The outline of each source and test file, the imports between them, and the syntax of those that a rule asks about.
//!
//! This crate is internal to apex. Its interface changes without notice.

mod graph;
mod language;
mod mask;
mod outline;
mod parse;
mod source_file;
mod sources;

pub use language::Language;
pub use outline::nesting;
pub use outline::{Import, Outline, outline};
pub use parse::syntax_tree;
pub use parse::{Definition, DefinitionKind, Syntax, longest_functions, parse};
pub use source_file::{SourceFile, has_module_comment};
pub use sources::Sources;
