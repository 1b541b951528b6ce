//! One function for each format.

use apex_model::{path, text};
use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use serde_json::Value;
use toml::de::{DeTable, DeValue};

use super::error::{SyntaxError, check_size};
use super::located::{Content, Located, Node};

pub type Parsed = Result<Located, SyntaxError>;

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
    serde_json::from_str::<Value>(text).map_err(|error| {
        let message = error.to_string();
        SyntaxError { line: error.line().max(1), cause: message.split(" at line").next().unwrap_or("").to_owned() }
    })?;
    jsonc(text)
}

/// JSON that may have comments and trailing commas.
pub fn jsonc(text: &str) -> Parsed {
    check_size(text)?;
    let options = jsonc_parser::ParseOptions { allow_missing_commas: false, ..Default::default() };
    let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &options)
        .map_err(|error| SyntaxError { line: error.line_display(), cause: error.kind().to_string() })?;
    Ok(parsed.value.map(|root| Located::new(json_node(root, &line_finder(text)))).unwrap_or_default())
}

pub fn toml(source: &str) -> Parsed {
    check_size(source)?;
    let root = DeTable::parse(source).map_err(|error| SyntaxError {
        line: error.span().map_or(1, |span| text::line_at(source, span.start)),
        cause: error.message().to_owned(),
    })?;
    Ok(Located::new(toml_node(&DeValue::Table(root.into_inner()), 0, &line_finder(source))))
}

/// The first document, with aliases and `<<` merges expanded. Scalars stay strings, except booleans and null.
pub fn yaml(text: &str) -> Parsed {
    check_size(text)?;
    super::yaml::first_document(text).map(Located::new)
}

/// Gives the line of a byte offset.
fn line_finder(text: &str) -> impl Fn(usize) -> usize {
    let ends: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
    move |offset| ends.partition_point(|end| *end < offset) + 1
}

fn json_node(value: ast::Value, line_at: &impl Fn(usize) -> usize) -> Node {
    let line = line_at(value.start());
    let field = |field: ast::ObjectProp| {
        let node = json_node(field.value, line_at).with_key_at(line_at(field.range.start));
        (field.name.into_string(), node)
    };
    let content = match value {
        ast::Value::Object(object) => Content::Table(object.properties.into_iter().map(field).collect()),
        ast::Value::Array(list) => {
            Content::List(list.elements.into_iter().map(|item| json_node(item, line_at)).collect())
        }
        scalar => Content::Scalar(scalar.into()),
    };
    Node::new(line, content)
}

fn toml_node(value: &DeValue, offset: usize, line_at: &impl Fn(usize) -> usize) -> Node {
    let node = |value: &toml::Spanned<DeValue>| toml_node(value.get_ref(), value.span().start, line_at);
    let content = match value {
        DeValue::Table(table) => Content::Table(
            table
                .iter()
                .map(|(key, value)| (key.to_string(), node(value).with_key_at(line_at(key.span().start))))
                .collect(),
        ),
        DeValue::Array(items) => Content::List(items.iter().map(node).collect()),
        DeValue::String(text) => Content::Scalar(text.as_ref().into()),
        DeValue::Boolean(is_on) => Content::Scalar((*is_on).into()),
        DeValue::Integer(number) => Content::Scalar(i64::from_str_radix(number.as_str(), number.radix()).ok().into()),
        DeValue::Float(number) => Content::Scalar(number.as_str().parse::<f64>().ok().into()),
        DeValue::Datetime(time) => Content::Scalar(time.to_string().into()),
    };
    Node::new(line_at(offset), content)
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

    #[test]
    fn a_value_knows_its_own_line_though_an_earlier_one_has_the_same_words() {
        for (file, text, line) in [
            ("a.json", "{\"b\": {\"lint\": \"x\"},\n\"a\": {\n\"lint\":\n\"x\"}}", 3),
            ("a.toml", "# lint = 'x'\nb.lint = 'x'\n[a]\n\nlint = 'x'\n", 5),
            ("a.yml", "b: {lint: x}\na:\n  lint:\n    x\n", 3),
        ] {
            let data = parse(file, text).unwrap();
            assert_eq!((data["a"]["lint"].as_str(), data.line(&data["a"]["lint"])), (Some("x"), line), "{file}");
        }
    }
}
