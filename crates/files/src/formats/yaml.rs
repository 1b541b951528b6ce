//! Builds values from the YAML parser's events, within limits.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde_json::Value;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use super::error::SyntaxError;
use super::located::{Content, Node};

/// Far above any real settings file, and low enough to stop an alias bomb at once.
const MOST_NODES: usize = 200_000;
const DEEPEST: usize = 128;

pub(super) fn first_document(text: &str) -> Result<Node, SyntaxError> {
    let mut reader = Reader { parser: Parser::new_from_str(text), anchors: HashMap::new(), nodes: 0, line: 1 };
    Ok(reader.node(0)?.unwrap_or_else(|| null(1)))
}

struct Reader<'a> {
    parser: Parser<std::str::Chars<'a>>,
    /// Each anchored value, with the number of nodes in it.
    anchors: HashMap<usize, (Node, usize)>,
    nodes: usize,
    line: usize,
}

impl Reader<'_> {
    /// The next value, or `None` at the end of the collection that is being read.
    fn node(&mut self, depth: usize) -> Result<Option<Node>, SyntaxError> {
        let event = self.event()?;
        let (line, nodes_before) = (self.line, self.nodes);
        self.nodes += 1;
        if depth > DEEPEST || self.nodes > MOST_NODES {
            return Err(SyntaxError::past_limit(line));
        }
        let (node, anchor) = match event {
            Event::Alias(anchor) => {
                let (node, nodes) = self.anchors.get(&anchor).cloned().unwrap_or((null(line), 0));
                self.nodes += nodes;
                (node, 0)
            }
            Event::Scalar(text, style, anchor, _) => {
                self.nodes += text.len() / 64;
                let mut node = Node::new(line, Content::Scalar(scalar(text, style)));
                node.lines.is_line_for_line = style == TScalarStyle::Literal;
                (node, anchor)
            }
            Event::SequenceStart(anchor, _) => {
                let items = std::iter::from_fn(|| self.node(depth + 1).transpose());
                (Node::new(line, Content::List(items.collect::<Result<_, _>>()?)), anchor)
            }
            Event::MappingStart(anchor, _) => (Node::new(line, Content::Table(self.mapping(depth + 1)?)), anchor),
            _ => return Ok(None),
        };
        if anchor > 0 {
            // Anchors inside anchors are copied again at each level.
            let nodes = self.nodes - nodes_before;
            self.nodes += nodes;
            self.anchors.insert(anchor, (node.clone(), nodes));
        }
        Ok(Some(node))
    }

    fn mapping(&mut self, depth: usize) -> Result<IndexMap<String, Node>, SyntaxError> {
        let mut fields = IndexMap::new();
        while let Some(key) = self.node(depth)? {
            let node = self.node(depth)?.unwrap_or_else(|| null(self.line)).with_key_at(key.lines.value);
            match key.content {
                Content::Scalar(Value::String(name)) if name == "<<" => merge(&mut fields, node),
                Content::Scalar(Value::String(name)) => _ = fields.insert(name, node),
                Content::Scalar(other) => _ = fields.insert(other.to_string(), node),
                // A template such as `{{ name }}` reads as a table in a key's place.
                _ => _ = fields.insert(String::new(), node),
            }
        }
        Ok(fields)
    }

    fn event(&mut self) -> Result<Event, SyntaxError> {
        loop {
            let (event, mark) = self
                .parser
                .next_token()
                .map_err(|error| SyntaxError { line: error.marker().line(), cause: error.info().to_owned() })?;
            self.line = mark.line();
            if !matches!(event, Event::StreamStart | Event::DocumentStart | Event::Nothing) {
                return Ok(event);
            }
        }
    }
}

/// Adds the fields of a table, or of a list of tables, that `fields` lacks.
fn merge(fields: &mut IndexMap<String, Node>, merged: Node) {
    match merged.content {
        Content::Table(table) => table.into_iter().for_each(|(key, node)| _ = fields.entry(key).or_insert(node)),
        Content::List(tables) => tables.into_iter().for_each(|table| merge(fields, table)),
        Content::Scalar(_) => {}
    }
}

fn null(line: usize) -> Node {
    Node::new(line, Content::Scalar(Value::Null))
}

fn scalar(text: String, style: TScalarStyle) -> Value {
    match (style, text.as_str()) {
        (TScalarStyle::Plain, "true" | "True") => Value::Bool(true),
        (TScalarStyle::Plain, "false" | "False") => Value::Bool(false),
        (TScalarStyle::Plain, "" | "~" | "null") => Value::Null,
        _ => Value::String(text),
    }
}
