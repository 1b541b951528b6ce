//! The languages that apex parses.

use std::sync::OnceLock;

use apex_model::path;
use tree_sitter::Query;

use crate::mask::Lexicon;

/// How a language's imports name files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImportStyle {
    Rust,
    Python,
    /// A relative or partial path, perhaps without its extension.
    Path,
    /// A folder, below a module's address.
    GoPackage,
    /// A qualified name whose last segments mirror folders.
    Namespace,
}

pub struct Language {
    pub name: &'static str,
    pub extensions: &'static [&'static str],
    pub imports: ImportStyle,
    pub(super) lexicon: Lexicon,
    grammar: fn() -> tree_sitter::Language,
    queries: &'static [&'static str],
    compiled: OnceLock<Query>,
}

macro_rules! language {
    ($name:literal, $extensions:expr, $imports:ident, $lexicon:ident, $grammar:expr, $($folder:literal),+) => {
        Language {
            name: $name,
            extensions: &$extensions,
            imports: ImportStyle::$imports,
            lexicon: Lexicon::$lexicon,
            grammar: || $grammar.into(),
            queries: &[$(include_str!(concat!("../queries/", $folder, "/facts.scm"))),+],
            compiled: OnceLock::new(),
        }
    };
}

static LANGUAGES: [Language; 14] = [
    language!("Rust", ["rs"], Rust, Rust, tree_sitter_rust::LANGUAGE, "rust"),
    language!("Python", ["py"], Python, Python, tree_sitter_python::LANGUAGE, "python"),
    language!(
        "JavaScript",
        ["js", "jsx", "mjs", "cjs"],
        Path,
        JavaScript,
        tree_sitter_javascript::LANGUAGE,
        "javascript"
    ),
    language!(
        "TypeScript",
        ["ts", "mts", "cts"],
        Path,
        JavaScript,
        tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
        "javascript",
        "typescript"
    ),
    language!(
        "TypeScript",
        ["tsx"],
        Path,
        JavaScript,
        tree_sitter_typescript::LANGUAGE_TSX,
        "javascript",
        "typescript"
    ),
    language!("Go", ["go"], GoPackage, Go, tree_sitter_go::LANGUAGE, "go"),
    language!("Java", ["java"], Namespace, C, tree_sitter_java::LANGUAGE, "java"),
    language!("Kotlin", ["kt"], Namespace, C, tree_sitter_kotlin_ng::LANGUAGE, "kotlin"),
    language!("C#", ["cs"], Namespace, C, tree_sitter_c_sharp::LANGUAGE, "csharp"),
    language!("Ruby", ["rb"], Path, Ruby, tree_sitter_ruby::LANGUAGE, "ruby"),
    language!("PHP", ["php"], Namespace, Php, tree_sitter_php::LANGUAGE_PHP, "php"),
    language!("Swift", ["swift"], Namespace, C, tree_sitter_swift::LANGUAGE, "swift"),
    language!("C", ["c"], Path, C, tree_sitter_c::LANGUAGE, "c"),
    // A `.h` may be either language, and the C++ grammar reads both.
    language!("C++", ["cc", "cpp", "cxx", "h", "hh", "hpp", "hxx"], Path, C, tree_sitter_cpp::LANGUAGE, "c", "cpp"),
];

impl Language {
    pub fn of(file: &str) -> Option<&'static Self> {
        let extension = path::extension(file);
        LANGUAGES.iter().find(|language| language.extensions.contains(&extension))
    }

    pub fn is_named(name: &str) -> bool {
        LANGUAGES.iter().any(|language| language.name.eq_ignore_ascii_case(name))
    }

    pub(super) fn grammar(&self) -> tree_sitter::Language {
        (self.grammar)()
    }

    /// Compiling takes tens of milliseconds, so only the languages in use pay for it.
    pub(super) fn query(&self) -> &Query {
        self.compiled
            .get_or_init(|| Query::new(&self.grammar(), &self.queries.concat()).expect("a valid built-in query"))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_parsed_file_counts_as_code() {
        for ending in super::LANGUAGES.iter().flat_map(|language| language.extensions) {
            assert!(apex_files::is_code(&format!("a.{ending}")), "{ending}");
        }
    }
}
