//! Adds apex's entries to the text of an agent's settings. All else stays, comments and layout included.

use anyhow::{Context, Result};
use apex_files::formats::{entries, items};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use serde_json::Value;
use toml_edit::{Array, DocumentMut, Item, Table, value};

use crate::settings::accepting::with_line_endings_of;

/// An event that already runs `apex hook`, in whatever form, is left as it is.
pub fn hooks(content: &str, wanted: &Value) -> Result<String> {
    with_object(content, |top| {
        for (key, value) in entries(wanted).filter(|(key, _)| *key != "hooks" && top.get(key).is_none()) {
            top.append(key, input(value));
        }
        let events = top.object_value_or_create("hooks").context("`hooks` is not an object")?;
        for (event, handlers) in entries(&wanted["hooks"]) {
            let list = events.array_value_or_create(event).with_context(|| format!("`hooks.{event}` is not a list"))?;
            let runs_apex = apex_model::regex!(r#"\bapex(\.exe)?(\\")? hook\b"#);
            if !list.to_serde_value().is_some_and(|known| runs_apex.is_match(&known.to_string())) {
                items(handlers).iter().for_each(|handler| _ = list.append(input(handler)));
            }
        }
        Ok(())
    })
}

pub fn server(content: &str, wanted: &Value) -> Result<String> {
    with_object(content, |top| {
        let servers = top.object_value_or_create("mcpServers").context("`mcpServers` is not an object")?;
        for (name, server) in entries(&wanted["mcpServers"]).filter(|(name, _)| servers.get(name).is_none()) {
            servers.append(name, input(server));
        }
        Ok(())
    })
}

pub fn codex_server(content: &str) -> Result<String> {
    let place =
        |error: &toml_edit::TomlError| error.span().map_or(1, |span| apex_model::text::line_at(content, span.start));
    // The library's own message quotes the line, which may hold a token.
    let mut document: DocumentMut =
        content.parse().map_err(|error| anyhow::anyhow!("line {}: {}", place(&error), error.message()))?;
    let mut heading = Table::new();
    heading.set_implicit(true);
    let servers = document.entry("mcp_servers").or_insert(Item::Table(heading));
    let servers = servers.as_table_like_mut().context("`mcp_servers` is not a table")?;
    if servers.contains_key("apex") {
        return Ok(content.to_owned());
    }
    let server = Table::from_iter([("command", value("apex")), ("args", value(Array::from_iter(["mcp"])))]);
    servers.insert("apex", Item::Table(server));
    Ok(with_line_endings_of(content, document.to_string()))
}

fn with_object(content: &str, change: impl FnOnce(&CstObject) -> Result<()>) -> Result<String> {
    let content = if content.trim().is_empty() { "{}\n" } else { content };
    // This one refuses what no agent would read, and what is too deep.
    apex_files::formats::parse("settings.json", content)
        .map_err(|error| anyhow::anyhow!("line {}: {}", error.line, error.cause))?;
    let root = CstRootNode::parse(content, &ParseOptions::default())?;
    change(&root.object_value_or_create().context("it holds no JSON object")?)?;
    Ok(root.to_string())
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(value) => CstInputValue::Bool(*value),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(key, value)| (key.clone(), input(value))).collect())
        }
    }
}
