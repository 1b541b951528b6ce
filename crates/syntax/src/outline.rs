//! What is read of every source file: its imports, and whether a full parse could find more.
//!
//! Parsing is some fifty times slower than this, and only a few files' syntax ever decides a finding.

use std::ops::RangeInclusive;

use std::collections::BTreeSet;
use std::sync::LazyLock;

use apex_model::{Reason, path};
use regex::bytes::{Match, Regex};
use serde::{Deserialize, Serialize};

use crate::language::{ImportStyle, Language};
use crate::mask::{Lexicon, mask};

/// The largest hand-written files in well-known projects are about a quarter of this.
const LARGEST_SOURCE: usize = 4 << 20;
const DEEPEST_BRACKETS: i64 = 1000;
/// Minifiers write lines of thousands of characters; people average about forty.
const LONGEST_AVERAGE_LINE: usize = 400;
const LONG_LINE: usize = 5000;
/// A longer module name is no import, and its copies could fill the memory.
const LONGEST_MODULE: usize = 500;
const MOST_IMPORTS: usize = 20_000;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    pub imports: Vec<Import>,
    /// The lines of each module of tests that shares the file.
    pub inline_tests: Vec<RangeInclusive<usize>>,
    /// The names at the top level that may be functions, each between spaces.
    pub callables: String,
    pub may_deprecate: bool,
    pub may_require_variables: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Import {
    pub module: String,
    /// The one name taken from the module, if the import says.
    pub name: Option<String>,
    /// Go imports a whole package; these are the names in it that the file uses.
    pub members: Vec<String>,
    pub line: usize,
    /// The repository's file or folder that it leads to.
    #[serde(skip)]
    pub target: Option<String>,
}

/// Like `regex!`, over ASCII bytes.
macro_rules! pattern {
    ($pattern:literal) => {{
        static PATTERN: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(concat!("(?m-u)", $pattern)).expect("a valid built-in pattern"));
        &*PATTERN
    }};
}

pub fn outline(text: &str, language: &Language) -> Result<Outline, Reason> {
    check_limits(text.as_bytes())?;
    let code = mask(text.as_bytes(), language.lexicon);
    let mut reader = Reader { text, code: &code, imports: Vec::new(), counted: (0, 1) };
    reader.read(language);
    if reader.imports.len() > MOST_IMPORTS {
        return Err(Reason::TooLarge);
    }
    let callable = pattern!(r"\n(?:[a-z()]+ )*(?:fn|def|func|function\*?|fun|const|let|var) (?:<[^>\n]*> )?\w+");
    let padded = [b"\n", &code[..]].concat();
    let names = callable.find_iter(&padded).filter_map(|found| found.as_bytes().rsplit(|byte| *byte == b' ').next());
    let requires = pattern!(r"os\.environ\[|ENV\.fetch\(|! *process\.env\.|env::var\([^)]*\)\s*\.(expect|unwrap)\(");
    Ok(Outline {
        imports: reader.imports,
        inline_tests: if language.lexicon == Lexicon::Rust { test_modules(text, &code) } else { Vec::new() },
        callables: names.fold(" ".to_owned(), |all, name| all + &String::from_utf8_lossy(name) + " "),
        may_deprecate: pattern!(r"@[Dd]eprecated|#\[deprecated|\[Obsolete|// Deprecated:|\*, deprecated")
            .is_match(text.as_bytes()),
        may_require_variables: requires.is_match(&code),
    })
}

/// A module at the top level ends with the first brace that opens a line.
fn test_modules(text: &str, code: &[u8]) -> Vec<RangeInclusive<usize>> {
    let (mut line, mut counted) = (1, 0);
    let mut line_at = |offset: usize| {
        line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..offset]).count();
        counted = offset;
        line
    };
    let module = pattern!(r"^#\[cfg\(test\)\]\r?\n(#.*\n)*(pub\S* )?mod \S+ \{(.*\}\r?$|(?s:.*?)(\n\}|\z))");
    module.find_iter(code).map(|found| line_at(found.start())..=line_at(found.end())).collect()
}

/// About how deep the brackets go. It is sampled every hundred bytes, which is many times faster.
pub fn nesting(bytes: &[u8]) -> i64 {
    let step = |byte: &u8| i8::from(matches!(byte, b'(' | b'[' | b'{')) - i8::from(matches!(byte, b')' | b']' | b'}'));
    let depths = bytes.chunks(100).scan(0, |depth: &mut i64, chunk| {
        *depth += i64::from(chunk.iter().map(step).fold(0, i8::wrapping_add));
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}

pub(super) fn check_limits(bytes: &[u8]) -> Result<(), Reason> {
    if bytes.len() > LARGEST_SOURCE {
        Err(Reason::TooLarge)
    } else if nesting(bytes) > DEEPEST_BRACKETS {
        Err(Reason::TooDeep)
    } else if bytes.len() > 2048 && is_minified(bytes) {
        Err(Reason::Minified)
    } else {
        Ok(())
    }
}

/// A bundle may hold thousands of short lines too, in the strings that it carries.
fn is_minified(bytes: &[u8]) -> bool {
    let (mut lines, mut start, mut in_long_lines) = (0, 0, 0);
    for end in memchr::memchr_iter(b'\n', bytes).chain([bytes.len()]) {
        in_long_lines += if end - start > LONG_LINE { end - start } else { 0 };
        (lines, start) = (lines + 1, end);
    }
    bytes.len() / lines > LONGEST_AVERAGE_LINE || in_long_lines > bytes.len() / 3
}

struct Reader<'a> {
    text: &'a str,
    code: &'a [u8],
    imports: Vec<Import>,
    /// An offset and its line, from which the next line number is counted.
    counted: (usize, usize),
}

impl<'a> Reader<'a> {
    fn read(&mut self, language: &Language) {
        match (language.lexicon, language.imports) {
            (Lexicon::Rust, _) => self.rust(),
            (Lexicon::Python, _) => self.python(),
            (Lexicon::JavaScript, _) => self.javascript(),
            (Lexicon::Go, _) => self.go(),
            (Lexicon::Ruby, _) => self.plain(pattern!(r#"\brequire(?:_relative)?[ (]+["'](_+)["']"#)),
            (Lexicon::Php, _) => self.plain(pattern!(r"^(?:<\?php +)?use (?:function |const )?(\\?\w+(?:\\\w+)+)(?: as \w+)? *[;,]")),
            (_, ImportStyle::Path) => self.plain(pattern!(r#"^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)"#)),
            _ => self.plain(pattern!(r"^[ \t]*(?:@\w+ |global )?(?:import|using) +(?:static +|\w+ *= *)?(\w+(?:\.\w+)*)(?:\.\*)?(?: as \w+)? *;? *$")),
        }
    }

    fn add(&mut self, at: usize, module: &str, name: Option<&str>) {
        let (from, line) = if at >= self.counted.0 { self.counted } else { (0, 1) };
        self.counted = (at, line + memchr::memchr_iter(b'\n', &self.text.as_bytes()[from..at]).count());
        let import = || Import {
            module: module.to_owned(),
            name: name.map(str::to_owned),
            line: self.counted.1,
            ..Import::default()
        };
        self.imports.extend((module.len() <= LONGEST_MODULE && self.imports.len() <= MOST_IMPORTS).then(import));
    }

    /// As written, which differs from the masked code only inside strings.
    fn add_written(&mut self, module: Match, name: Option<&str>) {
        self.add(module.start(), self.text.get(module.range()).unwrap_or(""), name);
    }

    fn plain(&mut self, statement: &Regex) {
        for module in statement.captures_iter(self.code).filter_map(|found| found.get(1)) {
            self.add_written(module, None);
        }
    }

    fn javascript(&mut self) {
        let statement =
            pattern!(r#"\b(?:(import|export)\b([\w\s{},*$]*?)\bfrom\s*|import\s*\(?\s*|require\s*\(\s*)["'](_+)["']"#);
        for found in statement.captures_iter(self.code) {
            let Some(module) = found.get(3).filter(|_| !self.code[..found.get_match().start()].ends_with(b".")) else {
                continue;
            };
            self.add_written(module, None);
            let clause = found.get(2).filter(|_| found[1] == *b"import").map_or("", words);
            for item in clause.split(['{', '}']).nth(1).unwrap_or("").split(',') {
                let name = item.trim().strip_prefix("type ").unwrap_or(item).split_whitespace().next();
                name.into_iter().for_each(|name| self.add_written(module, Some(name)));
            }
        }
    }

    fn python(&mut self) {
        let statement =
            pattern!(r"^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([\w\s,]*\)|(?:[\w., \t*]|\\\n)+)");
        for found in statement.captures_iter(self.code) {
            let listed = found.get(2).map_or("", words).split(',');
            for name in listed.filter_map(|item| {
                item.split(|c: char| c.is_whitespace() || "()\\".contains(c)).find(|word| !word.is_empty())
            }) {
                match found.get(1) {
                    Some(module) => self.add_written(module, Some(name).filter(|name| *name != "*")),
                    None => self.add(found.get_match().start(), name, None),
                }
            }
        }
    }

    fn go(&mut self) {
        for block in pattern!(r#"^import\s*(?:\([^)]*\)|[\w. ]*"_+")"#).find_iter(self.code) {
            for quoted in pattern!(r"\x22_+\x22").find_iter(block.as_bytes()) {
                let at = block.start() + quoted.start();
                self.add(at, self.text.get(at + 1..at + quoted.len() - 1).unwrap_or(""), None);
            }
        }
        let qualified = memchr::memchr_iter(b'.', self.code)
            .filter(|dot| self.code.get(dot + 1).is_some_and(u8::is_ascii_uppercase));
        let is_boundary = |byte: &u8| !byte.is_ascii_alphanumeric() && *byte != b'_';
        let around = |dot: usize| {
            Some((self.code[..dot].rsplit(is_boundary).next()?, self.code[dot + 1..].split(is_boundary).next()?))
        };
        let used: BTreeSet<(&[u8], &[u8])> = qualified.filter_map(around).collect();
        let mut seen = BTreeSet::new();
        for import in self.imports.iter_mut().filter(|import| seen.insert(path::name(&import.module).to_owned())) {
            let package = path::name(&import.module).as_bytes();
            let members = used.range((package, &[][..])..).take_while(|(qualifier, _)| *qualifier == package);
            import.members = members.map(|(_, name)| String::from_utf8_lossy(name).into_owned()).collect();
        }
    }

    /// `a::{b, c::D}` gives one import for `a::b` and one for `a::c::D`.
    fn rust(&mut self) {
        for found in pattern!(r"\b(?:use|mod)\s+([\w\s:{},*#]+);").captures_iter(self.code) {
            let Some(tree) =
                found.get(1).filter(|tree| found[0].starts_with(b"use") || !tree.as_bytes().contains(&b'{'))
            else {
                continue;
            };
            let (mut prefix, mut outer_lengths) = (String::new(), Vec::new());
            for piece in words(tree).split_inclusive(['{', '}', ',']) {
                let name = piece.trim_end_matches(['{', '}', ',']).split_whitespace().next().unwrap_or("");
                if piece.ends_with('{') {
                    outer_lengths.push(prefix.len());
                    prefix += name;
                    continue;
                }
                if !name.is_empty() && prefix.len() <= LONGEST_MODULE {
                    self.add(tree.start(), &format!("{prefix}{name}"), name.rsplit("::").next());
                }
                if piece.ends_with('}') {
                    prefix.truncate(outer_lengths.pop().unwrap_or(0));
                }
            }
        }
    }
}

fn words(found: Match<'_>) -> &str {
    str::from_utf8(found.as_bytes()).unwrap_or("")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn imports(path: &str, text: &str) -> String {
        let outline = outline(text, Language::of(path).unwrap()).unwrap();
        let shown = |import: &Import| {
            let names: String = import.name.iter().chain(&import.members).map(|name| format!("+{name}")).collect();
            format!("{}{names}@{}", import.module, import.line)
        };
        outline.imports.iter().map(shown).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn each_language_gives_its_imports_and_none_from_comments_or_strings() {
        for (path, text, expected) in [
            (
                "a.rs",
                "fn f<'a>(q: char) { '\"'; r#\"\" use no;\"#; }\npub use a::{b, // no\n c::D as E};\nmod m;",
                "a::b+b@2 a::c::D+D@2 m+m@4",
            ),
            (
                "a.py",
                "'''\nimport no\n'''\nimport a.b as c, d\nfrom .e import (f, # no\n g as h)\n",
                "a.b@4 d@4 .e+f@5 .e+g@5",
            ),
            (
                "a.ts",
                "const r = /[`/]/;\nimport d, { type A, b as c } from './é';\n`import 'no'`; x.require('no');\nawait import(\"z\")",
                "./é@2 ./é+A@2 ./é+b@2 z@4",
            ),
            (
                "a.js",
                "// require('no')\nexport * from 'a';\nconst b = require('b'), s = <p>it's</p>;\nimport 'c'",
                "a@2 b@3 c@4",
            ),
            (
                "a.go",
                "import (\n\t// \"no\"\n\t\"x/db\"\n)\nvar s = `\nimport \"no\" db.No`\nvar p = db.Open()",
                "x/db+Open@3",
            ),
            ("A.java", "/*\nimport no.No;\n*/\nimport static a.B.c;\nimport d.*;", "a.B.c@4 d@5"),
            ("A.kt", "import a.B as C\nval s = \"\"\"\nimport no.No\n\"\"\"", "a.B@1"),
            ("A.cs", "using A.B;\nusing var file = Open();\nusing C = D.E;", "A.B@1 D.E@3"),
            ("a.rb", "s = <<~RUBY\n  require 'no'\nRUBY\nrequire_relative \"a/b\" # require 'no'", "a/b@4"),
            ("a.php", "<?php\nuse A\\B as C;\nclass D {\n    use No\\No;\n}", "A\\B@2"),
            ("a.swift", "@testable import A", "A@1"),
            ("a.c", "#include \"a.h\"\n// #include <no.h>\n# include <b/c.h>", "a.h@1 b/c.h@3"),
        ] {
            assert_eq!(imports(path, text), expected, "{path}");
        }
    }

    #[test]
    fn input_past_a_limit_is_refused_by_name() {
        let deep = format!("x = {}1{}\n", "(\n".repeat(10_000), ")\n".repeat(10_000));
        assert_eq!(check_limits(deep.as_bytes()), Err(Reason::TooDeep));
        assert_eq!(check_limits("var a=1;".repeat(2000).as_bytes()), Err(Reason::Minified));
        assert_eq!(check_limits(("var a=1;".repeat(2000) + &"\nb;".repeat(2000)).as_bytes()), Err(Reason::Minified));
    }
}
