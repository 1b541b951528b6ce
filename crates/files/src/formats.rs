//! Reads JSON, YAML and TOML into one kind of value, with errors that give a line.

use std::collections::HashMap;

use apex_model::limits::LARGEST_DATA;
use apex_model::{Reason, path, text};
use serde_json::{Map, Value};
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

const PAST_LIMIT: &str = "too large or too deeply nested";

/// Far above any real settings file, and low enough to stop an alias bomb at once.
const MOST_YAML_NODES: usize = 200_000;
const DEEPEST_YAML: usize = 128;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub line: usize,
    /// The parser's words. They never quote the file, which may hold secrets.
    pub cause: String,
}

impl SyntaxError {
    pub fn past_limit(line: usize) -> Self {
        Self { line, cause: PAST_LIMIT.to_owned() }
    }

    /// A file past one of apex's limits may well be valid.
    pub fn reason(&self) -> Reason {
        let is_limit =
            self.cause == PAST_LIMIT || ["recurs", "nesting depth"].iter().any(|word| self.cause.contains(word));
        if is_limit { Reason::TooLarge } else { Reason::SyntaxError }
    }
}

pub fn check_size(text: &str) -> Result<(), SyntaxError> {
    if text.len() > LARGEST_DATA { Err(SyntaxError::past_limit(1)) } else { Ok(()) }
}

pub type Parsed = Result<Value, SyntaxError>;

/// Picks the parser by extension, and is lenient about JSON.
pub fn parse(file: &str, text: &str) -> Parsed {
    match path::extension(file) {
        "toml" => toml(text),
        "yml" | "yaml" => yaml(text),
        _ => jsonc(text),
    }
}

pub fn json(text: &str) -> Parsed {
    check_size(text)?;
    serde_json::from_str(text).map_err(|error| {
        let message = error.to_string();
        SyntaxError { line: error.line().max(1), cause: message.split(" at line").next().unwrap_or("").to_owned() }
    })
}

/// JSON that may have comments and trailing commas.
pub fn jsonc(text: &str) -> Parsed {
    check_size(text)?;
    let options = jsonc_parser::ParseOptions { allow_missing_commas: false, ..Default::default() };
    jsonc_parser::parse_to_serde_value(text, &options)
        .map_err(|error| SyntaxError { line: error.line_display(), cause: error.kind().to_string() })
}

pub fn toml(source: &str) -> Parsed {
    check_size(source)?;
    toml::from_str(source).map_err(|error| SyntaxError {
        line: error.span().map_or(1, |span| text::line_at(source, span.start)),
        cause: error.message().to_owned(),
    })
}

/// The first document, with aliases and `<<` merges expanded. Scalars stay strings, except booleans and null.
pub fn yaml(text: &str) -> Parsed {
    check_size(text)?;
    let mut reader = YamlReader { parser: Parser::new_from_str(text), anchors: HashMap::new(), nodes: 0, line: 1 };
    Ok(reader.value(0)?.unwrap_or(Value::Null))
}

struct YamlReader<'a> {
    parser: Parser<std::str::Chars<'a>>,
    /// Each anchored value, with the number of nodes in it.
    anchors: HashMap<usize, (Value, usize)>,
    nodes: usize,
    line: usize,
}

impl YamlReader<'_> {
    /// The next value, or `None` at the end of the collection that is being read.
    fn value(&mut self, depth: usize) -> Result<Option<Value>, SyntaxError> {
        let event = self.event()?;
        let nodes_before = self.nodes;
        self.nodes += 1;
        if depth > DEEPEST_YAML || self.nodes > MOST_YAML_NODES {
            return Err(SyntaxError::past_limit(self.line));
        }
        let (value, anchor) = match event {
            Event::Alias(anchor) => {
                let (value, nodes) = self.anchors.get(&anchor).cloned().unwrap_or((Value::Null, 0));
                self.nodes += nodes;
                (value, 0)
            }
            Event::Scalar(text, style, anchor, _) => {
                self.nodes += text.len() / 64;
                (scalar(text, style), anchor)
            }
            Event::SequenceStart(anchor, _) => {
                let items = std::iter::from_fn(|| self.value(depth + 1).transpose());
                (Value::Array(items.collect::<Result<_, _>>()?), anchor)
            }
            Event::MappingStart(anchor, _) => (Value::Object(self.mapping(depth + 1)?), anchor),
            _ => return Ok(None),
        };
        if anchor > 0 {
            // Anchors inside anchors are copied again at each level.
            let nodes = self.nodes - nodes_before;
            self.nodes += nodes;
            self.anchors.insert(anchor, (value.clone(), nodes));
        }
        Ok(Some(value))
    }

    fn mapping(&mut self, depth: usize) -> Result<Map<String, Value>, SyntaxError> {
        let mut map = Map::new();
        while let Some(key) = self.value(depth)? {
            let value = self.value(depth)?.unwrap_or(Value::Null);
            if key == "<<" {
                for (key, value) in items(&value).iter().flat_map(entries) {
                    map.entry(key).or_insert_with(|| value.clone());
                }
            } else {
                map.insert(key.as_str().map_or_else(|| key.to_string(), str::to_owned), value);
            }
        }
        Ok(map)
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

fn scalar(text: String, style: TScalarStyle) -> Value {
    match (style, text.as_str()) {
        (TScalarStyle::Plain, "true" | "True") => Value::Bool(true),
        (TScalarStyle::Plain, "false" | "False") => Value::Bool(false),
        (TScalarStyle::Plain, "" | "~" | "null") => Value::Null,
        _ => Value::String(text),
    }
}

/// The members of an object; none for any other value.
pub fn entries(value: &Value) -> impl Iterator<Item = (&str, &Value)> {
    value.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

/// A list's items, or a lone value as a list of one.
pub fn items(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        Value::Null => &[],
        one => std::slice::from_ref(one),
    }
}

/// A string, or the strings of a list.
pub fn strings(value: &Value) -> impl Iterator<Item = &str> {
    items(value).iter().filter_map(Value::as_str)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn yaml_merges_and_aliases_are_expanded() {
        let value = yaml("base: &b {x: one, y: two}\njob:\n  <<: *b\n  y: three\n").unwrap();
        assert_eq!(value["job"], serde_json::json!({"x": "one", "y": "three"}));
    }

    #[test]
    fn an_alias_bomb_is_refused() {
        let mut text = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n".to_owned();
        for level in 1..12 {
            text += &format!("a{level}: &a{level} [{}]\n", format!("*a{},", level - 1).repeat(9));
        }
        assert!(yaml(&text).unwrap_err().cause.contains("too large"));
    }

    #[test]
    fn strict_json_names_the_line_that_lenient_json_accepts() {
        let text = "{\n  \"a\": 1,\n}";
        assert_eq!(json(text).unwrap_err().line, 3);
        assert_eq!(jsonc(text).unwrap()["a"], 1);
    }
}
