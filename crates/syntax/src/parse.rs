//! Runs a language's query over one file and collects its facts.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};

use apex_model::regex;
use serde::{Deserialize, Serialize};
use tree_sitter::{Node, ParseOptions, Parser, QueryCursor, StreamingIterator, Tree};

use crate::language::Language;
use crate::outline::check_limits;

/// Only a chain of thousands of operators is deeper, and a query slows down with each level.
const DEEPEST_NODE: u32 = 1000;
/// Of comments and annotations above a definition.
const LONGEST_PREAMBLE: usize = 20_000;
/// Ends runaway error recovery by counting the parser's steps, since a clock would make results vary.
const PROGRESS_CALLS_PER_KILOBYTE: usize = 400;

#[derive(Debug, Serialize, Deserialize)]
pub struct Syntax {
    pub definitions: Vec<Definition>,
    /// The environment variables without which it fails, each with its line.
    pub required_variables: Vec<(String, usize)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum DefinitionKind {
    Function,
    Type,
    Value,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Definition {
    pub name: String,
    pub kind: DefinitionKind,
    /// The line of its name.
    pub line: usize,
    pub last_line: usize,
    /// Inside no other definition.
    pub is_top_level: bool,
    pub is_documented: bool,
    /// Whether a function's signature states any type.
    pub is_annotated: bool,
    pub is_deprecated: bool,
    pub branches: usize,
    pub deepest_branch: usize,
    /// Each branch counts once, and once more for every branch around it.
    pub complexity: usize,
}

/// `None` after a syntax error, or past a limit.
pub fn parse(text: &str, language: &Language) -> Option<Syntax> {
    check_limits(text.as_bytes()).ok()?;
    let tree = syntax_tree(text.as_bytes(), &language.grammar()).filter(|tree| !tree.root_node().has_error())?;
    let query = language.query();
    let source = |node: Node| &text[node.byte_range()];
    let unquoted = |node: Node| source(node).trim_matches(['"', '\'', '`', '<', '>']).to_owned();
    let mut reads = Vec::new();
    let mut outline: BTreeMap<(usize, Option<DefinitionKind>), (Node, Option<Node>)> = BTreeMap::new();

    let mut cursor = QueryCursor::new();
    cursor.set_max_start_depth(Some(DEEPEST_NODE));
    let mut matches = cursor.matches(query, tree.root_node(), text.as_bytes());
    while let Some(found) = matches.next() {
        let label = |index: u32| query.capture_names()[index as usize];
        let named =
            |wanted: &str| found.captures().iter().find(|capture| label(capture.index) == wanted).map(|c| c.node);
        for capture in found.captures() {
            let node = capture.node;
            let mut add = |kind| _ = outline.insert((node.start_byte(), kind), (node, named("name")));
            match label(capture.index) {
                "function" => add(Some(DefinitionKind::Function)),
                "type" => add(Some(DefinitionKind::Type)),
                "value" => add(Some(DefinitionKind::Value)),
                "branch" => add(None),
                "env" => reads.push((named("check").unwrap_or(node).start_byte(), node)),
                _ => {}
            }
        }
    }

    // A variable that is read in one branch is needed only by those who take it.
    let branches = outline.iter().filter(|((_, kind), _)| kind.is_none()).map(|(_, (node, _))| node.byte_range());
    let mut outermost: Vec<Range<usize>> = branches.collect();
    outermost.dedup_by(|next, outer| next.start < outer.end);
    reads.retain(|(at, _)| {
        let before = &outermost[..outermost.partition_point(|branch| branch.start < *at)];
        before.last().is_none_or(|branch| branch.end <= *at)
    });
    let required_variables = reads.into_iter().map(|(_, name)| (unquoted(name), line_of(name))).collect();

    let definitions = definitions(text, outline.into_iter().map(|((_, kind), (node, name))| (node, kind.zip(name))));
    Some(Syntax { definitions, required_variables })
}

pub fn syntax_tree(bytes: &[u8], grammar: &tree_sitter::Language) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(grammar).ok()?;
    let mut budget = (bytes.len() / 1024 + 10) * PROGRESS_CALLS_PER_KILOBYTE;
    let mut spend = |_: &tree_sitter::ParseState| {
        budget = budget.saturating_sub(1);
        if budget == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut spend);
    parser.parse_with_options(&mut |at, _| bytes.get(at..).unwrap_or(&[]), None, Some(options))
}

/// Walks definitions and branches in order of position, and charges each branch to the function around it.
fn definitions<'t>(
    text: &str,
    outline: impl Iterator<Item = (Node<'t>, Option<(DefinitionKind, Node<'t>)>)>,
) -> Vec<Definition> {
    struct Open {
        start: usize,
        end: usize,
        function: Option<usize>,
        depth: usize,
    }
    let mut found: Vec<Definition> = Vec::new();
    let mut open: Vec<Open> = Vec::new();
    for (node, definition) in outline {
        let (start, end) = (node.start_byte(), node.end_byte());
        while open.last().is_some_and(|outer| outer.end <= start) {
            open.pop();
        }
        let (mut function, mut depth) = open.last().map_or((None, 0), |outer| (outer.function, outer.depth));
        match definition {
            // An exported arrow function matches as a function and as a value.
            Some((DefinitionKind::Value, _)) if open.last().is_some_and(|outer| outer.start == start) => continue,
            Some((kind, name)) => {
                (function, depth) = ((kind == DefinitionKind::Function).then_some(found.len()), 0);
                found.push(describe(text, node, name, kind, open.is_empty()));
            }
            None => {
                let continues_chain = text[..start].trim_end().ends_with("else") || text[start..].starts_with("el");
                depth += usize::from(!continues_chain);
                if let Some(function) = function.map(|index| &mut found[index]) {
                    function.branches += 1;
                    function.complexity += if continues_chain { 1 } else { depth };
                    function.deepest_branch = function.deepest_branch.max(depth);
                }
            }
        }
        open.push(Open { start, end, function, depth });
    }
    found
}

fn describe(text: &str, node: Node, name: Node, kind: DefinitionKind, is_top_level: bool) -> Definition {
    let body = node.child_by_field_name("body");
    let signature = &text[name.end_byte()..body.map_or(name.end_byte(), |body| body.start_byte().max(name.end_byte()))];
    let preamble = preamble(text, node.start_byte(), name.start_byte());
    let has_docstring =
        body.is_some_and(|body| text[body.byte_range()].trim_start_matches('r').starts_with(['"', '\'']));
    let deprecation =
        regex!(r"@[Dd]eprecated(?-u:\b)|#\[deprecated|\[Obsolete|// Deprecated:|@available\(\*, deprecated");
    Definition {
        name: text[name.byte_range()].rsplit("::").next().unwrap_or("").to_owned(),
        kind,
        line: line_of(name),
        last_line: node.end_position().row + 1,
        is_top_level,
        is_documented: has_docstring || regex!(r"(?m)^\s*(//|/\*|# )").is_match(preamble),
        is_annotated: signature.trim_end().trim_end_matches(':').contains(':') || signature.contains("->"),
        is_deprecated: deprecation.is_match(preamble),
        branches: 0,
        deepest_branch: 0,
        complexity: 0,
    }
}

/// The comments and annotations directly above a definition, with its own words up to its name.
fn preamble(text: &str, start: usize, name: usize) -> &str {
    let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |newline| newline + 1);
    let mut first = line_start(start);
    while first > 0 && start - first < LONGEST_PREAMBLE {
        let previous = line_start(first - 1);
        if !text[previous..first].trim_start().starts_with(['/', '*', '#', '@', '[']) {
            break;
        }
        first = previous;
    }
    &text[first..name.max(first)]
}

fn line_of(node: Node) -> usize {
    node.start_position().row + 1
}

/// Where a split of a file would start: its three longest functions, without those inside another.
pub fn longest_functions<'a>(definitions: impl Iterator<Item = &'a Definition>) -> Vec<&'a Definition> {
    let mut functions: Vec<&Definition> = definitions.filter(|found| found.kind == DefinitionKind::Function).collect();
    functions.dedup_by(|inner, outer| inner.last_line <= outer.last_line);
    functions.sort_by_key(|found| std::cmp::Reverse(found.last_line - found.line));
    functions.truncate(3);
    functions
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(path: &str, text: &str) -> Option<Syntax> {
        parse(text, Language::of(path).unwrap())
    }

    #[test]
    fn every_language_yields_a_function_and_its_branches() {
        let braces = "{ if (a) { while (b) { g(); } } }";
        for (path, text) in [
            ("a.rs", "use x::y;\nfn f() { if a { while b { g(); } } }".to_owned()),
            ("a.py", "import x\ndef f():\n    if a:\n        while b:\n            g()\n".to_owned()),
            ("a.js", format!("import 'x';\nconst f = () => {braces};")),
            ("a.ts", format!("import 'x';\nexport const f = (): void => {braces};")),
            ("a.tsx", format!("import 'x';\nfunction f() {braces}")),
            ("a.go", "package p\nimport \"x\"\nfunc f() { if a { for b { g() } } }\n".to_owned()),
            ("A.java", format!("import x.Y;\nclass A {{ void f() {braces} }}")),
            ("A.kt", "import x.Y\nfun f() {\n if (a) {\n while (b) {\n g()\n }\n }\n}\n".to_owned()),
            ("A.cs", format!("using X.Y;\nclass A {{ void f() {braces} }}")),
            ("a.rb", "require 'x'\ndef f\n if a\n while b\n g\n end\n end\nend\n".to_owned()),
            ("a.php", format!("<?php\nuse X\\Y;\nfunction f() {braces}")),
            ("a.swift", "import X\nfunc f() {\n if a {\n while b {\n g()\n }\n }\n}\n".to_owned()),
            ("a.c", format!("#include \"x.h\"\nvoid f() {braces}")),
            ("a.cpp", format!("#include \"x.h\"\nvoid A::f() {braces}")),
        ] {
            let file = parsed(path, &text).unwrap();
            let found: Vec<_> = file.definitions.iter().filter(|found| found.name == "f").collect();
            assert_eq!(found.iter().map(|f| (f.branches, f.complexity)).collect::<Vec<_>>(), [(2, 3)], "{path}");
        }
    }

    #[test]
    fn an_else_if_chain_is_not_nesting() {
        let file = parsed("a.rs", "fn f() { if a {} else if b {} else if c {} }").unwrap();
        assert_eq!((file.definitions[0].complexity, file.definitions[0].deepest_branch), (3, 1));
    }
}
